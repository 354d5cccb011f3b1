#pragma once

#include "device/launch/Launch.h"
#include "support/Output.h"

namespace lanesmith {

/// Writes files into a folder, which is made if need be. If one is there already and holds
/// something else, or cannot be written, none is.
llvm::Error addFiles(llvm::StringRef Folder, llvm::ArrayRef<NamedFile> Files);

/// Gives each file a name that it can have in one folder with those before it. Their names come
/// from a compiler's adapter, which may say `a` and `a/b`, or `../a`.
void makeNamesDistinct(std::vector<NamedFile> &Files);

/// The `.mlir` files in and below a folder, in order of path. Having none is an error.
llvm::Expected<std::vector<std::string>> casesIn(llvm::StringRef Folder);

} // namespace lanesmith
