#include "campaign/ProgramSource.h"

namespace lanesmith {

Job StreamOptions::jobAt(uint64_t Position) const {
  // Tracing the passes makes a compiler slower, so later programs are sampled.
  constexpr uint64_t AllTraced = 1000, TraceEvery = 53, VisitEvery = 100 / VisitPercentage;
  const uint64_t Index = indexAt(Position);
  Job Work{.Extra = {.Assemble = AssembleEvery && Index % AssembleEvery == 0}};
  if (TracesAll || (CountsPasses && (Position < AllTraced || Position % TraceEvery == 0)))
    Work.Extra.Passes.Trace = Tracing::Changes;
  if (Position % VisitEvery)
    Work.Detours = Detours;
  return Work;
}

} // namespace lanesmith
