#pragma once

#include "compiler/Faults.h"
#include "compiler/emit/Emitter.h"

namespace lanesmith::compiler {

/// One element of each operand.
using Tuple = llvm::SmallVector<mlir::Value, 2>;

/// A reduction on its way: the tuple in each register, and the layout of what is left to combine.
/// Its registers are distinct. Both strategies work on it.
class Partial {
public:
  Partial(Emitter &E, lane::ReduceOp Reduce, const FaultSet &Faults);

  Tuple combine(const Tuple &Left, const Tuple &Right);
  /// Replaces the elements past the reduction's extent with the identity.
  void padWithIdentity();
  void convertTo(const Layout &To);
  /// Takes the elements that differ by the span of `Combined`, a part of the axis, as one.
  void collapse(llvm::ArrayRef<Bits> Combined);
  /// Replaces the results of the reduction, once every register holds a whole row combined.
  void finish();

  Bits axisMask() const { return Current.shape().mask(Axis); }
  /// The `Index`th operand of each register.
  Registers member(unsigned Index) const;
  void setMember(unsigned Index, const Registers &Values);
  unsigned numMembers() const { return Tuples.front().size(); }

  Emitter &E;
  lane::ReduceOp Reduce;
  const FaultSet &Faults;
  const unsigned Axis;
  Layout Current;
  llvm::SmallVector<Tuple> Tuples;

private:
  void unpack(mlir::ValueRange Tensors);
  llvm::SmallVector<mlir::Value> pack(const Layout &As);
};

/// Combines what each thread holds of the axis, in a tree.
void reduceRegisters(Partial &State);

/// The two strategies.
void reduceByLayout(Partial &State);
void reduceByThreads(Partial &State);

} // namespace lanesmith::compiler
