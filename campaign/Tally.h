#pragma once

#include "corpus/Records.h"
#include "oracle/JudgePool.h"

namespace lanesmith {

/// The counts of a campaign.
class Tally {
public:
  /// As `storeIn` left them. What the record lacks is zero.
  static Tally of(const CampaignRecord &Record);
  void storeIn(CampaignRecord &Record) const;

  void add(const Ruling &R);
  /// Sets the wall time, and now and then adds a moment to the timeline.
  void advanceTo(double Wall);

  uint64_t count(Verdict V) const { return Verdicts[static_cast<unsigned>(V)]; }
  uint64_t failures() const;
  /// The programs that have both features. With one feature twice, those that have it.
  uint64_t count(Feature A, Feature B) const;
  /// The pairs of `Among` that no program has.
  std::vector<std::pair<Feature, Feature>> missingPairs(const FeatureSet &Among) const;

  struct Moment {
    double Second = 0;
    uint64_t Programs = 0, Failures = 0;
  };

  uint64_t Programs = 0, Assembled = 0;
  std::array<uint64_t, NumVerdicts> Verdicts = {};
  StageSeconds Seconds;
  double WallSeconds = 0;
  /// The wall time at which the present `--time` began to count.
  double TimeLimitStart = 0;
  uint64_t WarpInstructions = 0;
  /// Failures that the baseline has too, and those for which there was no room to wait.
  uint64_t FailedOnBaseline = 0, Unkept = 0;
  /// At most a few hundred, however long the campaign.
  std::vector<Moment> Timeline;
  /// The features that its programs could have, and the sets that it last steered away from.
  FeatureSet Allowed;
  std::vector<FeatureSet> Avoided;
  /// By a finding's key, its hits in programs that lack some of its traits.
  std::map<std::string, uint64_t> HitsWithoutTraits;

private:
  std::vector<uint64_t> Pairs = std::vector<uint64_t>(NumFeatures * NumFeatures);
};

} // namespace lanesmith
