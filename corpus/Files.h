#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace lanesmith {

/// Replaces a regular file whole, or leaves it as it was. "-" is the standard output.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// The `.mlir` files in and below a folder, in order of path. Having none is an error.
llvm::Expected<std::vector<std::string>> casesIn(llvm::StringRef Folder);

} // namespace lanesmith
