#pragma once

#include "device/launch/Launch.h"
#include "support/Output.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace lanesmith {

/// Writes files into a folder, which is made if need be. If one is there already and holds
/// something else, nothing is written.
llvm::Error addFiles(llvm::StringRef Folder, llvm::ArrayRef<NamedFile> Files);

/// The `.mlir` files in and below a folder, in order of path. Having none is an error.
llvm::Expected<std::vector<std::string>> casesIn(llvm::StringRef Folder);

} // namespace lanesmith
