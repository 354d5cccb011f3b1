#pragma once

#include "ir/interpreter/Tensor.h"

// The ops that keep a tensor's size, and move or accumulate its elements.

namespace lanesmith {

/// Shown to hold for every grouping of the elements.
llvm::Expected<std::vector<Tensor>> evaluateScan(lane::ScanOp Scan,
                                                 llvm::ArrayRef<const Tensor *> Operands);
llvm::Expected<Tensor> evaluateSort(lane::SortOp Sort, const Tensor &Operand);
Tensor evaluateFlip(lane::FlipOp Flip, const Tensor &Operand);
Tensor evaluateTranspose(lane::TransposeOp Transpose, const Tensor &Operand);

} // namespace lanesmith
