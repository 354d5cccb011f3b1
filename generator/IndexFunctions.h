#pragma once

#include "generator/Draft.h"

// Arithmetic on an element's coordinates. A compiler reasons about these values, where it can only
// pass on those that it loads: it proves them aligned, contiguous or constant over a run.

namespace lanesmith {

/// The scalar in every element, widened if need be. Null for a tensor of rank 0.
mlir::Value addSplatOf(Draft &D, mlir::RankedTensorType T, mlir::Value Scalar);
/// A tensor of integers that all are `Number`: a constant, or an argument of the kernel.
mlir::Value addUniform(Draft &D, mlir::RankedTensorType T, int64_t Number);
/// The op of that name on `Left` and such a tensor. Null if `Left` is, or if that is not defined.
mlir::Value addWithUniform(Draft &D, llvm::StringRef Name, mlir::Value Left, int64_t Right);

/// A short expression in a tensor of integers. It is `Coordinate` itself if no op was defined.
mlir::Value addIndexFunction(Draft &D, mlir::Value Coordinate);
/// The same, moved to lie from 0 to about `Most`.
mlir::Value addBoundedIndexFunction(Draft &D, mlir::Value Coordinate, int64_t Most);
/// One that permutes the coordinates from 0 to below `Extent`.
mlir::Value addIndexPermutation(Draft &D, mlir::Value Coordinate, int64_t Extent);
/// A comparison of a tensor of integers with a number near one of its own.
mlir::Value addIndexTest(Draft &D, mlir::Value Index);

} // namespace lanesmith
