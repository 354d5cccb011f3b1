#pragma once

#include "store/Records.h"

#include "llvm/ADT/ArrayRef.h"

namespace lanesmith {

/// The command that fails on the finding's `case.mlir`, on the machine that found it.
std::string reproductionCommand(const Finding &F);

/// A command of lanesmith's with no path of the machine that ran it.
std::string withoutLocalPaths(llvm::StringRef Command);

enum class ReportStyle { Markdown, Terminal };

/// A finding as a bug report, in the sections of its compiler's template. `Files` are those that
/// its export holds.
std::string reportOf(const Finding &F, llvm::ArrayRef<NamedFile> Files = {},
                     ReportStyle Style = ReportStyle::Markdown);

} // namespace lanesmith
