#pragma once

#include "ir/dialect/Case.h"
#include "ir/dialect/Feature.h"

namespace lanesmith {

struct Reduction {
  std::string Text;
  lane::CaseSize Size;
  unsigned Candidates = 0;
};

/// Says which candidates are still interesting. An error means that it cannot tell, never that the
/// bug is gone.
struct Predicate {
  /// The first of `Cases` that is still interesting, if any.
  std::function<llvm::Expected<std::optional<size_t>>(llvm::ArrayRef<std::string> Cases)>
      FirstInteresting;
  /// How many it can try at once. The result of a reduction does not depend on it.
  unsigned Batch = 1;
  /// Ends the reduction early, with the best case so far.
  std::function<bool()> ShouldStop = [] { return false; };
  /// Hears of each case that is kept, and of the pass that made it. Its error ends the reduction.
  using Listener = std::function<llvm::Error(const Reduction &, llvm::StringRef Pass)>;
  Listener Improved;
  /// Whether to try a candidate that has gained some features, given those of the best case so far.
  std::function<bool(const FeatureSet &Had, const FeatureSet &Gained)> AllowsGain;
  /// The reduction ends once the candidates that were tried have so many ops together.
  uint64_t MostOps = UINT64_MAX;
  /// Cases that differ only in their layouts get one answer, so it is asked of one of them.
  bool IgnoresLayouts = false;
};

enum class Goal {
  FewestOps,
  /// More ops are a fair price for one feature fewer.
  FewestFeatures,
};

/// Shrinks a case, for which the predicate holds, until no pass can. Every candidate is verified
/// and has a single defined result.
llvm::Expected<Reduction> reduceCase(llvm::StringRef Text, const Predicate &Test,
                                     Goal Aim = Goal::FewestOps);

} // namespace lanesmith
