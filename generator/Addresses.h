#pragma once

#include "generator/Draft.h"

namespace lanesmith {

struct Addresses {
  /// Null if they could not be written.
  mlir::Value Offsets;
  /// Null for none.
  mlir::Value Mask;
};

enum class Overlap {
  /// No two elements have one offset, not even in two trips of the one loop around them.
  Never,
  Allowed,
};

/// Index arithmetic for a tile with the shape and layout of `Tile`, as real kernels write it: a
/// coordinate and a stride for each dimension, and a mask at the array's edges.
Addresses addAddresses(Draft &D, mlir::RankedTensorType Tile, Overlap Meeting);

/// Reads an array at the addresses.
mlir::Value loadAt(Draft &D, mlir::RankedTensorType T, const Addresses &At,
                   lane::RecipeAttr Recipe);

} // namespace lanesmith
