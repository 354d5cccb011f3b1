#include "campaign/Tally.h"

namespace lanesmith {

static size_t pairIndex(Feature A, Feature B) {
  return static_cast<size_t>(A) * NumFeatures + static_cast<size_t>(B);
}

void Tally::add(const Ruling &R) {
  ++Programs;
  ++Verdicts[static_cast<unsigned>(R.Result.verdict())];
  Assembled += R.Result.Assembled;
  Seconds += R.Result.Seconds;
  WarpInstructions += R.Result.Counts.WarpInstructions;
  llvm::SmallVector<Feature> Present = R.Features.members();
  for (Feature A : Present)
    for (Feature B : Present)
      ++Pairs[pairIndex(A, B)];
}

uint64_t Tally::count(Feature A, Feature B) const { return Pairs[pairIndex(A, B)]; }

std::vector<std::pair<Feature, Feature>> Tally::missingPairs(const FeatureSet &Among) const {
  std::vector<std::pair<Feature, Feature>> Missing;
  llvm::SmallVector<Feature> Members = Among.members();
  for (Feature A : Members)
    for (Feature B : Members)
      if (A < B && !count(A, B))
        Missing.emplace_back(A, B);
  return Missing;
}

} // namespace lanesmith
