#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::lane {

/// The ops that name one temporary.
struct Temporary {
  /// Whether every thread can hold the whole of it in its own frame.
  bool fitsInThread() const;
  /// Whether it is also kept there: one kernel alone uses it, and as in TVM's rule, every loop and
  /// reduction that it is written under has extent 1.
  bool isPrivate() const;

  llvm::SmallVector<TemporaryOp, 2> Uses;
  /// How many kernels use it, themselves or in a callee.
  unsigned Kernels = 0;
};

llvm::SmallVector<Temporary> temporariesOf(ProgramOp Program);

} // namespace lanesmith::lane
