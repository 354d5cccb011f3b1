#pragma once

#include "ir/dialect/Lane.h"

// In a program that is `ragged [48]`, every dimension whose type says 64 has 48 elements. The rest
// of that tile is padding.

namespace lanesmith::lane {

/// What a load gives for padding. It is a valid divisor, shift and operand of any function.
inline constexpr int64_t PaddingValue = 1;

/// How many elements a dimension has whose type says `Extent`.
int64_t trueExtent(ProgramOp Program, int64_t Extent);
/// Of a tensor or a buffer. Empty for a scalar.
llvm::SmallVector<int64_t> trueShape(ProgramOp Program, mlir::Type T);
bool isRagged(ProgramOp Program, mlir::Type T);
/// Whether an operand or a result is.
bool isRagged(mlir::Operation *Op);

/// The row-major indices in the tile of the elements that are no padding.
std::vector<uint32_t> trueIndices(ProgramOp Program, mlir::Type Tensor);

/// Whether the op would mix padding with elements, which no case may do.
bool mixesPadding(mlir::Operation *Op);

mlir::TypedAttr numberAttr(mlir::Type Element, int64_t Number);

struct NeutralPadding {
  unsigned Axis;
  mlir::TypedAttr Fill;
};
/// For each leading operand of a scan or a product: the padding that changes no result.
llvm::SmallVector<NeutralPadding> neutralPadding(mlir::Operation *Op);

mlir::LogicalResult verifyRaggedExtents(ProgramOp Program);
/// An empty list takes the attribute off.
void setRaggedExtents(ProgramOp Program, llvm::ArrayRef<int32_t> Extents);
void dropUnusedRaggedExtents(ProgramOp Program);

} // namespace lanesmith::lane
