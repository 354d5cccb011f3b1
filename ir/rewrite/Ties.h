#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::lane {

/// Values that must have one element type.
using TiedElements = llvm::SmallVector<mlir::Value>;

/// Dimensions of tensors and buffers that must have one extent, each as a value and a position.
using TiedDimensions = llvm::SmallVector<std::pair<mlir::Value, unsigned>>;

/// Tensors that must have one layout.
struct TiedLayouts {
  llvm::SmallVector<mlir::Value> Members;
  /// The sets whose layout is a slice of this one: an axis, and a position in `Ties::Layouts`.
  llvm::SmallVector<std::pair<unsigned, size_t>> Slices;
  /// The same for the sets whose layout is this one transposed, in either direction.
  llvm::SmallVector<std::pair<llvm::SmallVector<int32_t, 4>, size_t>, 0> Transposes;
  /// Its layout can be chosen: it follows from no other set's.
  bool IsFree = true;
};

/// What must change together if a valid program is to stay valid. All lists are in the order of the
/// program's text. They hold until an op is added or erased, or a rank changes.
struct Ties {
  explicit Ties(ProgramOp Program);

  ProgramOp Program;
  /// Every tensor, buffer and scalar outside the combiners.
  llvm::SmallVector<mlir::Value> Values;
  std::vector<TiedElements> Elements;
  std::vector<TiedDimensions> Dimensions;
  std::vector<TiedLayouts> Layouts;
};

/// These two take a tensor, a buffer or a scalar.
llvm::ArrayRef<int64_t> extentsOf(mlir::Type T);
mlir::Type elementOf(mlir::Type T);

} // namespace lanesmith::lane
