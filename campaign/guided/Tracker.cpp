#include "campaign/guided/Tracker.h"

#include "ir/features/Detect.h"

#include <cmath>

namespace lanesmith::guided {

void Rarity::count(const Trace &Judged) {
  for (uint32_t Counter : Judged.Reached) {
    Visits.resize(std::max<size_t>(Visits.size(), Counter + 1));
    ++Visits[Counter];
  }
}

double Rarity::of(const Trace &Lowered) const {
  // What any program costs to judge, in lowered ops.
  constexpr double Overhead = 500;
  if (Lowered.Failed)
    return INFINITY;
  double Sum = 0;
  for (uint32_t Counter : Lowered.Reached) {
    double Next = Counter < Visits.size() ? Visits[Counter] + 1 : 1;
    Sum += 1 / (Next * Next);
  }
  return Sum / (Overhead + Lowered.Ops);
}

/// Together they cost about half of what judging one does.
static constexpr unsigned LoweredPerRequest = 3;

Tracker::Tracker(const Brief &Told) : Feeder(Told, LoweredPerRequest) {}

bool Tracker::study(llvm::StringRef Text, lane::ProgramOp Program, bool IsNew) {
  const FeatureSet Features = featuresOf(Program);
  recordSuspect(Text);
  Trace Result = trace(Program);
  recordSuspect("");
  // Unless it is new, the campaign has begun with it, or another guide has had it.
  if (IsNew)
    Candidates.add({Text.str(), Features, std::move(Result)});
  else
    Worth.count(Result);
  return true;
}

std::string Tracker::takeBest(llvm::ArrayRef<FeatureSet> Avoided) {
  auto Best = Candidates.take(Avoided, [&](const Trace &Lowered) { return Worth.of(Lowered); });
  Worth.count(Best.Known);
  return std::move(Best.Text);
}

} // namespace lanesmith::guided
