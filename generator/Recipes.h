#pragma once

#include "generator/Policy.h"
#include "ir/dialect/Hints.h"

namespace lanesmith {

/// Inputs on which reducing `Extent` elements by `C` is likely to be defined, and on which leaving
/// out or repeating an element is likely to show.
lane::RecipeAttr recipeFor(Random &Draw, const Policy &Mix, mlir::Type Element, lane::Combiner C,
                           int64_t Extent);

/// Inputs for any use.
lane::RecipeAttr anyRecipe(Random &Draw, const Policy &Mix, mlir::Type Element);

lane::RecipeAttr makeRecipe(Random &Draw, mlir::MLIRContext *Context, lane::Pattern Kind,
                            llvm::ArrayRef<int64_t> Arguments = {});

/// Gives the op this hint, with a drawn value if it takes one.
void drawHint(Random &Draw, const lane::Hint &H, mlir::Operation *Op);

} // namespace lanesmith
