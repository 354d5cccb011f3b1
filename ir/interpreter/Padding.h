#pragma once

#include "ir/interpreter/Tensor.h"

// What the padding of a ragged tensor holds. It is computed like any element, and must be as well
// defined, since a compiler that gets masked tiles computes it too.

namespace lanesmith {

/// Without its padding, as memory holds it. `T` is its type.
Tensor cropped(lane::ProgramOp Program, mlir::Type T, const Tensor &Tile);

/// With the scalar attribute `Fill` in all its padding, or only in that along `Axis`.
Tensor padded(lane::ProgramOp Program, mlir::Type T, Tensor Tile, mlir::TypedAttr Fill,
              std::optional<unsigned> Axis = std::nullopt);

/// The operands of a ragged scan or product, with padding that changes no element of the result.
std::vector<Tensor> withNeutralPadding(mlir::Operation *Op,
                                       llvm::ArrayRef<const Tensor *> Operands);

} // namespace lanesmith
