#pragma once

#include "compiler/Faults.h"
#include "ir/dialect/Lane.h"

// The passes of the reference compiler, in the order in which they run. Each needs the earlier
// ones.

namespace lanesmith::compiler {

/// Turns each private temporary into a local buffer.
mlir::LogicalResult placeTemporaries(lane::ProgramOp Program, const FaultSet &Faults);

/// Turns markers into records in a circular buffer for each warp.
mlir::LogicalResult instrument(lane::ProgramOp Program, const FaultSet &Faults);

/// Turns scans, sorts, flips, products and changes of shape into layout conversions and arithmetic.
mlir::LogicalResult expandToConversions(lane::ProgramOp Program, const FaultSet &Faults);

/// Turns reductions into arithmetic on registers, shuffles and layout conversions.
mlir::LogicalResult lowerReduce(lane::ProgramOp Program, const FaultSet &Faults);

/// Turns layout conversions into renaming, shuffles, or accesses to swizzled scratch.
mlir::LogicalResult lowerConvert(lane::ProgramOp Program, const FaultSet &Faults);

/// Turns the ops that access memory, and those that index a tensor, into what each thread accesses.
mlir::LogicalResult lowerAccesses(lane::ProgramOp Program, const FaultSet &Faults);

/// Gives each shared buffer and each call an offset in its function's frame, by live range.
mlir::LogicalResult allocate(lane::ProgramOp Program, const FaultSet &Faults);

/// Puts the narrowest barrier that will do between accesses that would race.
mlir::LogicalResult insertBarriers(lane::ProgramOp Program, const FaultSet &Faults);

/// Turns buffers into pointers, and the ops on them into those of LLVM and NVVM.
mlir::LogicalResult lowerMemory(lane::ProgramOp Program, const FaultSet &Faults);

/// Turns each tensor that is left into the registers of one thread.
mlir::LogicalResult distribute(lane::ProgramOp Program, const FaultSet &Faults);

} // namespace lanesmith::compiler
