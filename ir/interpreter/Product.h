#pragma once

#include "ir/interpreter/Tensor.h"

namespace lanesmith {

/// Shown to hold for every order of addition, and for every precision that a tensor core may have.
llvm::Expected<Tensor> evaluateDot(lane::DotOp Dot, llvm::ArrayRef<const Tensor *> Operands);

/// Whether the sum of two tensors stays as it is if a compiler makes one of them the accumulator of
/// the product that gave the other.
bool survivesFolding(const Tensor &One, const Tensor &Other);

/// The offsets and the mask.
llvm::Expected<std::vector<Tensor>> evaluateWindow(lane::WindowOp Window,
                                                   llvm::ArrayRef<const Tensor *> Corner);

} // namespace lanesmith
