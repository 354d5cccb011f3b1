#pragma once

#include "campaign/ProgramStream.h"

namespace lanesmith {

struct FaultTrial {
  /// The verdict of the first failing program; none if the fault was not caught.
  std::optional<Verdict> Kind;
  /// How many were tried, that one included.
  uint64_t Programs = 0;
  /// The size of its reduced case.
  unsigned Ops = 0;
};

/// Runs an ordinary stream of programs against the reference compiler with one fault planted, up to
/// the first failure. An error if its reduced case does not pass without the fault.
llvm::Expected<FaultTrial> tryFault(llvm::StringRef Name, const StreamOptions &Options);

} // namespace lanesmith
