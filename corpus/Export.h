#pragma once

#include "store/Records.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace lanesmith {

/// Writes case.mlir, original.mlir, report.md and the finding's files.
llvm::Error exportFinding(const Finding &F, std::vector<NamedFile> Files, llvm::StringRef Folder);

struct Promoted {
  std::string Path;
  /// The corpus had a case of this finding already, which stays as it is.
  bool WasThere = false;
};

/// Adds the finding's case to a corpus. Unless the finding is fixed, the case expects its verdict
/// and its signature of its compiler.
llvm::Expected<Promoted> promoteFinding(const Finding &F, llvm::StringRef Folder);

} // namespace lanesmith
