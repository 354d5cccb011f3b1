#pragma once

#include "compiler/Faults.h"
#include "compiler/emit/Emitter.h"

namespace lanesmith::compiler {

/// Does an elementwise op on one register of each operand, with ops that LLVM compiles correctly.
mlir::Value scalarOp(Emitter &E, mlir::Operation *Op, mlir::ValueRange Operands,
                     const FaultSet &Faults);

} // namespace lanesmith::compiler
