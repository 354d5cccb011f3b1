#pragma once

#include "compiler/Faults.h"
#include "compiler/emit/Emitter.h"

namespace lanesmith::compiler {

/// Converts the operands to the layouts of `mma.sync`, and runs that on each warp's tiles.
mlir::Value expandDot(Emitter &E, lane::DotOp Dot, const FaultSet &Faults);

/// The offsets and the mask, by arithmetic on each register.
llvm::SmallVector<mlir::Value> expandWindow(Emitter &E, lane::WindowOp Window);

} // namespace lanesmith::compiler
