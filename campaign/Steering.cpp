#include "campaign/Steering.h"

namespace lanesmith {

bool isWorthAvoiding(const FeatureSet &Traits, uint64_t Hits, uint64_t Strays,
                     const Tally &Counts) {
  constexpr uint64_t MostProgramsPerHit = 16, LeastContrast = 2;
  // The tally has only pairs, so this is an upper bound.
  uint64_t With = Counts.Programs;
  for (Feature A : Traits.members())
    for (Feature B : Traits.members())
      With = std::min(With, Counts.count(A, B));
  // A finding whose own case was replayed has no hits yet.
  const uint64_t Foretold = std::max(Hits, Strays + 1) - Strays, Without = Counts.Programs - With;
  return !Traits.empty() && With <= MostProgramsPerHit * Foretold &&
         Foretold * Without >= LeastContrast * Strays * With;
}

} // namespace lanesmith
