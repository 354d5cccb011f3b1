#pragma once

#include "ir/dialect/Lane.h"

// The checks that several ops share.

namespace lanesmith::lane {

mlir::LogicalResult verifyAxis(mlir::Operation *Op, uint32_t Axis, mlir::RankedTensorType Tensor);
mlir::LogicalResult verifyOneLayout(mlir::Operation *Op, mlir::TypeRange Types);
mlir::LogicalResult verifyType(mlir::Operation *Op, llvm::StringRef Role, mlir::Type Wanted,
                               mlir::Type Found);
mlir::LogicalResult verifyResultPerInput(mlir::Operation *Op);
/// Whether it names each of so many dimensions once.
bool isOrderOf(llvm::ArrayRef<int32_t> Order, unsigned Rank);

} // namespace lanesmith::lane
