#pragma once

#include "ir/interpreter/Tensor.h"

namespace lanesmith {

/// The tensor of type `T` that a recipe, a dense attribute or a scalar attribute describes.
/// Stored cases depend on the recipes: a pattern's values must never change.
llvm::Expected<Tensor> materialize(mlir::Attribute Source, mlir::Type T);

} // namespace lanesmith
