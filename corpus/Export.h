#pragma once

#include "store/Records.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace lanesmith {

/// The command that fails on the finding's `case.mlir`.
std::string reproductionCommand(const Finding &F);

/// A finding in Markdown, ready for a bug tracker. `Files` are those that its export holds.
std::string reportOf(const Finding &F, llvm::ArrayRef<NamedFile> Files = {});

/// Writes case.mlir, original.mlir, report.md and the finding's files.
llvm::Error exportFinding(const Finding &F, std::vector<NamedFile> Files, llvm::StringRef Folder);

struct Promoted {
  std::string Path;
  /// The corpus had a case of this finding already, which stays as it is.
  bool WasThere = false;
};

/// Adds the finding's case to a corpus. Unless the finding is fixed, the case expects its verdict
/// of its compiler.
llvm::Expected<Promoted> promoteFinding(const Finding &F, llvm::StringRef Folder);

} // namespace lanesmith
