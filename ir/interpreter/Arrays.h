#pragma once

#include "ir/interpreter/Tensor.h"

namespace lanesmith {

/// The global arrays of a program, each of which belongs to one op. Copying it is cheap.
class Arrays {
public:
  /// `Operands` are the values of the op's. Gives what a load reads, or an atomic finds.
  llvm::Expected<Tensor> access(lane::ArrayOp Op, llvm::ArrayRef<const Tensor *> Operands);

  /// What the array holds at the start, and now. Null if its op has not run.
  TensorRef initial(lane::ArrayOp Op) const;
  TensorRef current(lane::ArrayOp Op) const;

  /// An array that is too short is lengthened, and the access is no error.
  bool Grows = false;

private:
  struct Cell {
    Element Held;
    /// Of all that an atomic sum of floats has added up.
    double Magnitude = 0;
  };
  /// The elements that have been written.
  using Cells = llvm::DenseMap<uint64_t, Cell>;

  static llvm::Error combineInto(Cell &Target, lane::Combiner C, ElementType T, Element Term);
  Cells &cellsOf(lane::ArrayOp Op);

  llvm::DenseMap<mlir::Operation *, std::shared_ptr<Cells>> Written;
};

} // namespace lanesmith
