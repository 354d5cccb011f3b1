#pragma once

#include "ir/dialect/BufferPart.h"
#include "ir/interpreter/Arrays.h"

namespace lanesmith {

/// The bytes behind every buffer. Views of different types may overlap, so it is bytes that are
/// written or not. Copying it is cheap.
class Memory {
public:
  struct Address {
    unsigned Storage = 0;
    size_t Offset = 0;
  };

  /// Makes a storage of unwritten bytes, in place of any that had this key.
  Address reset(const void *Key, size_t Bytes);
  /// The storage with this key, which is made if there is none.
  Address find(const void *Key, size_t Bytes);

  /// The address is that of the whole buffer.
  void write(Address To, const lane::BufferPart &Part, const Tensor &Value);
  llvm::Expected<Tensor> read(Address From, const lane::BufferPart &Part) const;

  Arrays Global;
  /// What each program so far has passed to each handover.
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<TensorRef, 0>> Mailboxes;

private:
  struct Cell {
    uint8_t Value = 0;
    bool Written = false, EitherZero = false;
    /// For a NaN or a zero of either sign, whose bits only its own type may see: its precision.
    uint8_t LooseFloat = 0;
  };
  using Storage = std::vector<Cell>;

  llvm::SmallDenseMap<const void *, unsigned> ByKey;
  llvm::SmallVector<std::shared_ptr<Storage>> Storages;
};

} // namespace lanesmith
