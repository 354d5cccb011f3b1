#pragma once

#include "llvm/Support/Error.h"

#include <vector>

namespace lanesmith {

/// The files in and below a folder that have this extension, in capitals or not, in order of path.
/// It follows links, and enters each folder once. What has the extension and is no regular file,
/// and a link that leads nowhere, are errors: either may stand for files that were meant.
llvm::Expected<std::vector<std::string>> filesBelow(llvm::StringRef Folder,
                                                    llvm::StringRef Extension);

} // namespace lanesmith
