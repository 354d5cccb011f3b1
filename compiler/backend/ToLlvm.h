#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::compiler {

/// A function's name in the PTX, where the case's own could be a keyword.
std::string symbolOf(llvm::StringRef Function);

/// Replaces a distributed program by its functions in the LLVM and NVVM dialects.
mlir::LogicalResult convertToLlvm(lane::ProgramOp Program);

} // namespace lanesmith::compiler
