#pragma once

#include "compiler/emit/Emitter.h"

// The instructions that only the LLVM and NVVM dialects have. Their headers are slow to compile, so
// the passes reach them through these functions.

namespace lanesmith::compiler {

inline constexpr uint32_t AllLanes = ~0U;

void registerHardwareDialects(mlir::DialectRegistry &Registry);

mlir::Value threadInCta(Emitter &E);
mlir::Value ctaInCluster(Emitter &E);
mlir::Value programId(Emitter &E, unsigned Axis);
mlir::Value numPrograms(Emitter &E, unsigned Axis);
/// Among all the programs of the grid, whose first axis counts fastest.
mlir::Value programIndex(Emitter &E);
mlir::Value readClock(Emitter &E);
void synchronize(Emitter &E, simt::Scope Among);
/// The threads that an op of `synchronize` waits for. None for any other op.
std::optional<simt::Scope> scopeOfBarrier(mlir::Operation *Op);

enum class Shuffle { Xor, Down, Index };
/// Shuffles a value of any element type.
mlir::Value shuffle(Emitter &E, Shuffle Kind, mlir::Value V, mlir::Value Lane,
                    uint32_t Members = AllLanes);
/// Combines an i32 or an f32 over the warp.
mlir::Value redux(Emitter &E, lane::Combiner C, mlir::Value V);
/// The and, or or xor of three i32 values, as one instruction.
mlir::Value logic3(Emitter &E, lane::Combiner C, mlir::ValueRange Operands);

/// One instruction that LLVM has no op for. An `h` in `Constraints` is 16 bits, and an `f` an f32.
mlir::Value instruction(Emitter &E, const llvm::Twine &Text, llvm::StringRef Constraints,
                        mlir::Type Result, mlir::ValueRange Operands);

/// One `mma.sync` of 16 rows, 8 columns and the depth that four words hold. The operands are this
/// thread's elements, in the order of the ISA's fragments.
Registers multiplyTiles(Emitter &E, mlir::ValueRange Left, mlir::ValueRange Right,
                        mlir::ValueRange Sums);

mlir::Value makeVector(Emitter &E, mlir::ValueRange Elements);
Registers splitVector(Emitter &E, mlir::Value Vector);

mlir::Type pointerType(mlir::MLIRContext *Context, lane::Space Where);
/// The start of dynamic shared memory, whose symbol `declareSharedMemory` adds.
mlir::Value sharedMemory(Emitter &E);
void declareSharedMemory(lane::ProgramOp Program);
mlir::Value localMemory(Emitter &E, mlir::Type Element);
/// The same shared address in another CTA of the cluster.
mlir::Value inCta(Emitter &E, mlir::Value Pointer, mlir::Value Rank);
mlir::Value advance(Emitter &E, mlir::Value Pointer, mlir::Value Bytes);
mlir::Value advance(Emitter &E, mlir::Value Pointer, uint32_t Bytes);
/// The bytes by which that has advanced a pointer, or 0 if it is no result of it.
uint64_t constantAdvance(mlir::Value Pointer);

/// Accesses consecutive elements as one vector, aligned to its size. An i1 takes a byte.
Registers loadVector(Emitter &E, mlir::Value Pointer, mlir::Type Element, unsigned Count,
                     bool Volatile = false);
void storeVector(Emitter &E, mlir::Value Pointer, mlir::ValueRange Values, bool Volatile = false);
/// Atomic among all the threads of the GPU. Returns the old value.
mlir::Value atomic(Emitter &E, lane::Combiner C, lane::Ordering Order, mlir::Value Pointer,
                   mlir::Value Operand);

} // namespace lanesmith::compiler
