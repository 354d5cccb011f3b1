#pragma once

#include "campaign/Reasons.h"
#include "campaign/Steering.h"
#include "store/Records.h"

namespace lanesmith {

/// The counts of a campaign.
class Tally {
public:
  /// As `storeIn` left them. What the record lacks is zero.
  static Tally of(const CampaignRecord &Record);
  void storeIn(CampaignRecord &Record) const;

  void add(const JobResult &R, uint64_t Index = 0);
  void compare(Verdict OnBaseline, const Judgement &Seen, uint64_t Index);
  /// Sets the wall time, and now and then adds a moment to the timeline.
  void advanceTo(double Wall);

  uint64_t count(Verdict V) const { return Verdicts[static_cast<unsigned>(V)]; }
  uint64_t failures() const;
  uint64_t judged() const {
    return Programs - count(Verdict::Refused) - count(Verdict::Unsupported);
  }
  /// The programs that have both features. With one feature twice, those that have it.
  uint64_t count(Feature A, Feature B) const;
  /// The pairs of `Among` that a valid program can have, and those of them that no program has.
  static std::vector<std::pair<Feature, Feature>> possiblePairs(const FeatureSet &Among);
  std::vector<std::pair<Feature, Feature>> missingPairs(const FeatureSet &Among) const;

  struct Moment {
    double Second = 0;
    uint64_t Programs = 0, Failures = 0;
  };

  uint64_t Programs = 0, Assembled = 0, RanOnGpu = 0;
  std::array<uint64_t, NumVerdicts> Verdicts = {};
  StageSeconds Seconds;
  double WallSeconds = 0;
  /// The wall time at which the present `--time` began to count.
  double TimeLimitStart = 0;
  uint64_t WarpInstructions = 0;
  /// Failures that are no worse than the baseline's, and repeats that found no room to wait.
  uint64_t FailedOnBaseline = 0, Unkept = 0;
  Reasons Refusals, Unsupported;
  /// The programs that the baseline passes and this compiler refuses.
  Reasons NewlyRefused;
  /// Programs by the names of the baseline's verdict, and then of this compiler's.
  std::map<std::string, std::map<std::string, uint64_t>> AgainstBaseline;
  /// Programs by the text of a note on their verdict.
  std::map<std::string, uint64_t> Notes;
  /// At most a few hundred, however long the campaign.
  std::vector<Moment> Timeline;
  /// The features that its programs could have.
  FeatureSet Allowed;
  /// The last that it chose.
  Steering Steered;
  /// By a variant's key, its hits in programs that have all its traits.
  std::map<std::string, uint64_t> HitsWithTraits;
  /// The programs whose passes were traced and, for each pass that ran, those that it changed.
  uint64_t Traced = 0;
  std::map<std::string, uint64_t> ChangedBy;
  /// By pass, the programs that a detour compiled without it.
  std::map<std::string, uint64_t> CompiledWithout;
  /// The signals of the traced programs, by kind. They are not stored, so a resumed campaign counts
  /// anew.
  std::array<llvm::DenseSet<uint32_t>, Reach::KindNames.size()> Reached;

private:
  std::vector<uint64_t> Pairs = std::vector<uint64_t>(NumFeatures * NumFeatures);
};

template <typename T>
llvm::json::Value jsonOf(const T &Leaf) {
  return Leaf;
}
/// LLVM's own conversion of a map does not compile.
template <typename T>
llvm::json::Value jsonOf(const std::map<std::string, T> &ByName) {
  llvm::json::Object Fields;
  for (const auto &[Name, Member] : ByName)
    Fields[Name] = jsonOf(Member);
  return Fields;
}

} // namespace lanesmith
