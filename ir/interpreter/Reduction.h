#pragma once

#include "ir/interpreter/Tensor.h"

namespace lanesmith {

/// The results of a reduction, shown to hold for every order and grouping of the elements.
llvm::Expected<std::vector<Tensor>> evaluateReduction(lane::ReduceOp Reduce,
                                                      llvm::ArrayRef<const Tensor *> Operands);

/// Whether the error bound of an inexact sum of `Terms` elements is tight enough to judge by.
bool boundsInexactSum(ElementType T, int64_t Terms);

} // namespace lanesmith
