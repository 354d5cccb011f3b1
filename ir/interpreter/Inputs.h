#pragma once

#include "ir/interpreter/Tensor.h"

namespace lanesmith {

/// The tensor of type `T` that a recipe, a dense attribute or a scalar attribute describes.
/// Stored cases depend on the recipes: a pattern's values must never change.
llvm::Expected<Tensor> materialize(mlir::Attribute Source, mlir::Type T);

/// One element of what a recipe describes, whatever its size.
uint64_t recipeValue(lane::RecipeAttr Recipe, ElementType T, uint64_t Index);

} // namespace lanesmith
