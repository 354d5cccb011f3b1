#pragma once

#include "oracle/JudgePool.h"

namespace lanesmith {

/// The counts of a campaign.
class Tally {
public:
  void add(const Ruling &R);

  uint64_t count(Verdict V) const { return Verdicts[static_cast<unsigned>(V)]; }
  /// The programs that have both features. With one feature twice, those that have it.
  uint64_t count(Feature A, Feature B) const;
  /// The pairs of `Among` that no program has.
  std::vector<std::pair<Feature, Feature>> missingPairs(const FeatureSet &Among) const;

  uint64_t Programs = 0, Assembled = 0;
  std::array<uint64_t, NumVerdicts> Verdicts = {};
  StageSeconds Seconds;
  uint64_t WarpInstructions = 0;

private:
  std::vector<uint64_t> Pairs = std::vector<uint64_t>(NumFeatures * NumFeatures);
};

} // namespace lanesmith
