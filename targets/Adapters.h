#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace lanesmith {

/// Writes the Python of targets/adapters, which this binary carries, into `Folder`.
llvm::Error unpackAdapters(llvm::StringRef Folder);

} // namespace lanesmith
