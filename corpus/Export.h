#pragma once

#include "corpus/Store.h"

namespace lanesmith {

/// The command that fails on the finding's `case.mlir`.
std::string reproductionCommand(const Finding &F);

/// A finding in Markdown, ready for a bug tracker.
std::string reportOf(const Finding &F);

/// Writes case.mlir, original.mlir, report.md and, if the compiler gave any, kernel.ptx. The folder
/// is made if need be; a file in it that holds something else is never replaced.
llvm::Error exportFinding(const Finding &F, llvm::StringRef Folder);

} // namespace lanesmith
