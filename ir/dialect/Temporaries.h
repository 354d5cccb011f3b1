#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::lane {

/// The ops that name one temporary.
struct Temporary {
  /// Whether every thread can hold the whole of it in its own frame.
  bool fitsInThread() const;
  /// Whether it may also be kept there: one kernel alone uses it.
  bool isPrivate() const { return fitsInThread() && Kernels == 1; }

  llvm::SmallVector<TemporaryOp, 2> Uses;
  /// How many kernels use it, themselves or in a callee.
  unsigned Kernels = 0;
};

llvm::SmallVector<Temporary> temporariesOf(ProgramOp Program);

} // namespace lanesmith::lane
