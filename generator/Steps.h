#pragma once

#include "generator/Draft.h"

// Each step adds a few ops at the draft's insertion point, or returns false.

namespace lanesmith {

/// No loop counts from less.
inline constexpr int64_t LeastCounter = -3;

/// Gives an op, before it is committed, some of the hints that the program's mix has.
void addHints(Draft &D, mlir::Operation *Op);

/// These three give a scalar of i32.
mlir::Value addNumber(Draft &D, int64_t Number);
mlir::Value addArgument(Draft &D, int64_t Number);
mlir::Value addProgramId(Draft &D, unsigned Axis);
/// A loop's counter, a program id, an argument, or the element of a tensor of rank 0.
mlir::Value addScalar(Draft &D);

bool addReduction(Draft &D);
bool addScan(Draft &D);
bool addSort(Draft &D);
bool addFlip(Draft &D);
bool addGather(Draft &D);
bool addHistogram(Draft &D);
/// One that the program's mix has, and that commutes.
std::optional<lane::Combiner> pickCombiner(Draft &D, mlir::Type Element);
unsigned pickAxis(Draft &D, mlir::RankedTensorType T);

bool addBroadcast(Draft &D);
bool addConversion(Draft &D);
bool addTranspose(Draft &D);
bool addSplat(Draft &D);
/// Stores a tensor that later ops may use too.
bool addOutput(Draft &D);
/// A tensor of this type, which is often made from an earlier value of another.
mlir::Value operandFor(Draft &D, mlir::RankedTensorType T);

bool addProduct(Draft &D);
bool addProductLoop(Draft &D);

bool addReshape(Draft &D);
bool addJoin(Draft &D);
bool addSplit(Draft &D);

bool addLoadAt(Draft &D);
bool addStoreAt(Draft &D);
bool storeAt(Draft &D, mlir::Value Stored);
bool addAtomic(Draft &D);
bool addHandover(Draft &D);

bool addElementwise(Draft &D);
bool addIndexArithmetic(Draft &D);
bool addCast(Draft &D);
/// These two give null if no such op is defined on the values.
mlir::Value combineElementwise(Draft &D, mlir::Value Left, mlir::Value Right);
mlir::Value castTo(Draft &D, mlir::Value Input, mlir::Type Element);

bool addMaths(Draft &D);
bool addApproximation(Draft &D);
bool addFp8Cast(Draft &D);

bool addBuffer(Draft &D);
bool addSlice(Draft &D);
bool addTemporary(Draft &D);
/// Reads some of what earlier kernels left in temporaries.
void readTemporaries(Draft &D);
/// Reads or overwrites a visible buffer, or a view of it.
bool addBufferAccess(Draft &D);
/// Reads the buffers, from the `First` visible one on, that were last written and not read.
void readUnreadBuffers(Draft &D, size_t First);

bool addCall(Draft &D);
bool addLoop(Draft &D);
/// A loop with an empty body, which is yet to be committed. Null if none can start here.
mlir::scf::ForOp startLoop(Draft &D, mlir::ValueRange Initial);
/// Makes the arguments of its first trip visible.
void enterLoop(Draft &D, mlir::scf::ForOp Loop);
bool addBranch(Draft &D);
bool addMarkers(Draft &D);
llvm::SmallVector<mlir::Value> someOperands(Draft &D, int64_t Most);
/// A value of the type of `Earlier` for a region to yield, made in that region if that can be done.
mlir::Value successorOf(Draft &D, mlir::Value Earlier);

/// Takes up to `Count` steps, drawn by the program's mix.
void addSteps(Draft &D, unsigned Count);
/// Takes the steps of a block, and then reads the buffers that they made.
void fillBlock(Draft &D, unsigned Count);

} // namespace lanesmith
