#pragma once

#include "llvm/Support/Error.h"

namespace lanesmith::lane {

/// Refuses text that is empty, binary, too long or too deep. MLIR's parser recurses without a
/// limit, so this runs before it.
llvm::Error checkCaseText(llvm::StringRef Text, llvm::StringRef Name);

} // namespace lanesmith::lane
