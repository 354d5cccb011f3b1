#pragma once

#include "oracle/JudgePool.h"
#include "reduce/Reducer.h"

namespace lanesmith {

struct Shrunk {
  Reduction Smallest;
  /// Of that case, under the name case.mlir.
  Ruling Last;
  /// The reduction was told to stop, so the case may hold much that the failure does not need.
  bool CutShort = false;
};

/// Reduces a failing case for as long as its verdict stays the same. The pool must be idle.
llvm::Expected<Shrunk> shrinkFailure(JudgePool &Judges, llvm::StringRef Text, const Ruling &Failure,
                                     llvm::function_ref<bool()> ShouldStop);

} // namespace lanesmith
