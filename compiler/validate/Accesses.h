#pragma once

#include "compiler/simt/Simt.h"

namespace lanesmith::compiler {

/// One element that a scatter or a gather moves.
struct ElementAccess {
  /// It counts through the cluster.
  unsigned Thread;
  /// What is stored, or what is loaded into.
  mlir::Value Register;
  /// Whose memory it is, and where in the buffer.
  unsigned Cta;
  uint64_t Offset;
  unsigned Bytes;
};

/// Lists them for every thread that takes part, but for the loads whose result is unused.
void forEachElement(mlir::Operation *Access, llvm::function_ref<void(const ElementAccess &)> Visit);

/// Null unless the op is a scatter or a gather.
mlir::TypedValue<lane::BufferType> accessedBuffer(mlir::Operation *Op);

/// "line 7", or nothing for an op that was never text.
std::string lineOf(mlir::Operation *Op);

} // namespace lanesmith::compiler
