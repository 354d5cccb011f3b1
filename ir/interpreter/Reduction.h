#pragma once

#include "ir/interpreter/Tensor.h"

namespace lanesmith {

/// The results of a reduction, shown to hold for every order and grouping of the elements.
llvm::Expected<std::vector<Tensor>> evaluateReduction(lane::ReduceOp Reduce,
                                                      llvm::ArrayRef<const Tensor *> Operands);

/// Combines the first one or two of `Rows`, whichever `C` takes, into element `Index` of as many
/// `Results`.
llvm::Error reduceRow(lane::Combiner C, llvm::ArrayRef<std::vector<Element>> Rows,
                      llvm::MutableArrayRef<Tensor> Results, size_t Index);

/// Whether the error bound of an inexact sum of `Terms` elements is tight enough to judge by.
bool boundsInexactSum(ElementType T, int64_t Terms);

} // namespace lanesmith
