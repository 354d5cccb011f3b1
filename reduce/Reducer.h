#pragma once

#include "ir/dialect/Case.h"
#include "reduce/Cause.h"

namespace lanesmith {

struct Reduction {
  std::string Text;
  lane::CaseSize Size;
  unsigned Candidates = 0;
  /// What no pass could take away.
  Cause Needs;
};

/// Says which candidates still fail. An error means that it cannot tell, never that the bug is
/// gone.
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
};

enum class Goal {
  /// The predicate alone says what is interesting.
  FewestOps,
  /// The predicate cannot tell two bugs apart, so no candidate may have a trait that could bring in
  /// another one. Traits go first, and ops second.
  FewestTraits,
};

/// Shrinks a case, for which the predicate holds, until no pass can. Every candidate is verified
/// and has a single defined result, and none that still has a call loses a trait among `Kept`.
llvm::Expected<Reduction> reduceCase(llvm::StringRef Text, const Predicate &Test,
                                     Goal Aim = Goal::FewestOps, const FeatureSet &Kept = {});

} // namespace lanesmith
