#pragma once

#include "device/launch/Verdict.h"
#include "ir/features/Feature.h"

#include <map>

namespace lanesmith {

/// Names a reduced failure by its verdict and the constructs that it could not do without.
/// Failures of one target with one title are one finding.
std::string titleOf(Verdict Kind, const FeatureSet &Reduced);

/// Decides which of a campaign's failures need no reduction of their own.
class Grouping {
public:
  struct Match {
    int64_t Finding = 0;
    /// Reduce it all the same, so that another bug cannot hide behind this one.
    bool IsSample = false;
  };

  /// A finding that the failure looks like: it has the same verdict, and every feature that the
  /// finding's reduced cases share. A verdict's matches 1, 3, 7, 15 and so on are samples.
  std::optional<Match> match(Verdict Kind, const FeatureSet &Features);
  void addReduced(int64_t Finding, Verdict Kind, const FeatureSet &Features);

private:
  struct Group {
    Verdict Kind;
    FeatureSet Shared;
  };
  std::map<int64_t, Group> Groups;
  std::map<Verdict, uint64_t> Matches;
};

} // namespace lanesmith
