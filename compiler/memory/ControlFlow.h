#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::compiler {

/// Fails on control flow that the allocator and the barrier analysis cannot follow.
mlir::LogicalResult verifyControlFlow(lane::ProgramOp Program);

} // namespace lanesmith::compiler
