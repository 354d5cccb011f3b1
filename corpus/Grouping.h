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
  /// A finding that the failure looks like: it has the same verdict, and every feature that the
  /// finding's reduced cases share. The second, fourth, eighth and so on get none, so that another
  /// bug cannot hide behind the first.
  std::optional<int64_t> match(Verdict Kind, const FeatureSet &Features);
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
