#pragma once

#include "llvm/Support/Error.h"

namespace lanesmith::lane {

/// Refuses text that is empty, binary, too long or too deep, or that would exhaust or crash MLIR's
/// parser, which sets no limits of its own.
llvm::Error checkCaseText(llvm::StringRef Text, llvm::StringRef Name);

} // namespace lanesmith::lane
