#pragma once

#include "ir/dialect/Lane.h"

// What allocation leaves on calls and functions for the passes after it.

namespace lanesmith::compiler {

inline constexpr llvm::StringLiteral OffsetAttribute = "lane.offset", FrameAttribute = "lane.frame";

/// Where the callee's frame starts in the caller's.
inline uint64_t frameOffset(mlir::func::CallOp Call) {
  auto Offset = Call->getAttrOfType<mlir::IntegerAttr>(OffsetAttribute);
  return Offset ? Offset.getInt() : 0;
}

/// The shared memory that a function needs, with its callees. A kernel's includes the arena.
inline uint64_t frameBytes(mlir::func::FuncOp Function) {
  auto Bytes = Function->getAttrOfType<mlir::IntegerAttr>(FrameAttribute);
  return Bytes ? Bytes.getInt() : 0;
}

} // namespace lanesmith::compiler
