#pragma once

#include "llvm/ADT/StringRef.h"

namespace lanesmith {

/// The release, the commit and the LLVM.
llvm::StringRef versionText();

} // namespace lanesmith
