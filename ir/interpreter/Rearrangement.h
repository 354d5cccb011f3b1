#pragma once

#include "ir/interpreter/Tensor.h"

// The ops that move, count or accumulate the elements of a tensor.

namespace lanesmith {

/// Shown to hold for every grouping of the elements.
llvm::Expected<std::vector<Tensor>> evaluateScan(lane::ScanOp Scan,
                                                 llvm::ArrayRef<const Tensor *> Operands);
llvm::Expected<Tensor> evaluateSort(lane::SortOp Sort, const Tensor &Operand);
Tensor evaluateFlip(lane::FlipOp Flip, const Tensor &Operand);
Tensor evaluateTranspose(lane::TransposeOp Transpose, const Tensor &Operand);
Tensor evaluateJoin(lane::JoinOp Join, llvm::ArrayRef<const Tensor *> Operands);
std::vector<Tensor> evaluateSplit(lane::SplitOp Split, const Tensor &Operand);
Tensor evaluateGather(lane::GatherOp Gather, llvm::ArrayRef<const Tensor *> Operands);
Tensor evaluateHistogram(lane::HistogramOp Histogram, llvm::ArrayRef<const Tensor *> Operands);

} // namespace lanesmith
