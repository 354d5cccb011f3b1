#pragma once

#include "ir/interpreter/Tensor.h"

namespace lanesmith {

/// Applies a combiner that cannot round, on integers or as a float minimum or maximum.
Element combineExactly(lane::Combiner C, ElementType T, Element Left, Element Right);

/// Applies an op to each element. Unless the program is inexact, float results must be exact, so
/// that fusing changes nothing.
llvm::Expected<Tensor> evaluateElementwise(mlir::Operation *Op,
                                           llvm::ArrayRef<const Tensor *> Operands);

} // namespace lanesmith
