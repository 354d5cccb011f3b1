#pragma once

#include "ir/dialect/Feature.h"
#include "ir/dialect/Lane.h"

// Attributes that change no result. They say how a target is to spell an op, or what it is to tell
// its compiler, under Triton's names where it has any.

namespace lanesmith::lane {

inline constexpr llvm::StringLiteral FlattenHint = "flatten", PointersHint = "pointers",
                                     EarlyReturnHint = "early_return",
                                     WarpSpecializeHint = "warp_specialize",
                                     ThreadsHint = "threads";

struct Hint {
  bool appliesTo(mlir::Operation *Op) const;

  llvm::StringLiteral Name;
  /// The names of the ops that may have it, between spaces.
  llvm::StringLiteral Ops;
  Feature Gives;
  /// The range of its value in i32. It has none if these are 0.
  int32_t Least = 0, Most = 0;
  bool IsPowerOfTwo = false;
};

llvm::SmallVector<const Hint *> hintsFor(mlir::Operation *Op);
/// Those that it has.
llvm::SmallVector<const Hint *> hintsOn(mlir::Operation *Op);

mlir::LogicalResult verifyHints(mlir::Operation *Op);

} // namespace lanesmith::lane
