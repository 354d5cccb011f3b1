#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::lane {

/// What a read or a write accesses, with the defaults of its `tile` and `order` filled in.
struct BufferPart {
  explicit BufferPart(ReadOp Read) : BufferPart(Read, Read.getResult()) {}
  explicit BufferPart(WriteOp Write) : BufferPart(Write, Write.getValue()) {}

  /// Along the buffer's dimensions.
  Coordinates extents() const {
    Coordinates Extents(Order.size());
    for (auto [Source, Extent] : llvm::zip_equal(Order, Tensor.getType().getShape()))
      Extents[Source] = Extent;
    return Extents;
  }

  mlir::TypedValue<BufferType> Buffer;
  mlir::TypedValue<mlir::RankedTensorType> Tensor;
  llvm::SmallVector<int32_t, MaxRank> Tile, Order;

private:
  BufferPart(auto Access, mlir::TypedValue<mlir::RankedTensorType> Moved)
      : Buffer(Access.getBuffer()), Tensor(Moved), Tile(Moved.getType().getRank()),
        Order(llvm::to_vector(llvm::seq<int32_t>(Tile.size()))) {
    if (std::optional<llvm::ArrayRef<int32_t>> Given = Access.getTile())
      Tile.assign(Given->begin(), Given->end());
    if (std::optional<llvm::ArrayRef<int32_t>> Given = Access.getOrder())
      Order.assign(Given->begin(), Given->end());
  }
};

} // namespace lanesmith::lane
