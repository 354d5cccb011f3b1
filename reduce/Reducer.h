#pragma once

#include "ir/dialect/Case.h"

namespace lanesmith {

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
};

struct Reduction {
  std::string Text;
  lane::CaseSize Size;
  unsigned Candidates = 0;
};

/// Shrinks a case, for which the predicate holds, until no pass can. Every candidate is verified
/// and has a single defined result.
llvm::Expected<Reduction> reduceCase(llvm::StringRef Text, const Predicate &Test);

} // namespace lanesmith
