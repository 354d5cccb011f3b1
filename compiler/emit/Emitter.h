#pragma once

#include "compiler/simt/Simt.h"

namespace lanesmith::compiler {

using Registers = llvm::SmallVector<mlir::Value>;

/// Builds the code that each thread runs, within one function.
class Emitter : public mlir::ImplicitLocOpBuilder {
public:
  explicit Emitter(mlir::func::FuncOp Function);

  lane::ProgramOp program() const { return Program; }
  /// Goes on in front of `Op`, with its location.
  void moveTo(mlir::Operation *Op);

  mlir::Value constant(mlir::TypedAttr Value);
  mlir::Value i32(uint32_t Value) { return constant(getI32IntegerAttr(Value)); }
  mlir::Value zero(mlir::Type T) { return constant(getZeroAttr(T)); }

  /// The thread's index in its cluster: lane, then warp, then block.
  mlir::Value thread();
  /// The sum of the `Bases` that the bits of `thread()` select.
  mlir::Value linear(llvm::ArrayRef<Bits> Bases);
  mlir::Value flip(mlir::Value V, Bits Mask);
  mlir::Value masked(mlir::Value V, Bits Mask);
  mlir::Value isZero(mlir::Value V);
  mlir::Value isBelow(mlir::Value V, uint32_t Bound);
  mlir::Value select(mlir::Value If, mlir::Value Then, mlir::Value Else);

  /// Runs what `Body` builds in the threads for which `Condition` holds; the others get zeros. With
  /// no condition, all threads run it.
  Registers guarded(mlir::Value Condition, mlir::TypeRange Results,
                    llvm::function_ref<Registers()> Body);

  Registers unpack(mlir::Value Tensor);
  mlir::Value pack(const Layout &L, mlir::ValueRange Values);
  mlir::Value pack(mlir::Type Tensor, mlir::ValueRange Values);

private:
  lane::ProgramOp Program;
  mlir::Block *Entry;
  /// These stand at the function's start, where they dominate every use.
  llvm::DenseMap<mlir::Attribute, mlir::Value> Constants;
  mlir::Value Thread;
};

/// Calls `Rewrite` in front of each op of the given kinds, in program order, and then erases the
/// op.
template <typename... Kinds, typename Function>
void rewriteEach(lane::ProgramOp Program, Function Rewrite) {
  for (mlir::func::FuncOp Parent : Program.getOps<mlir::func::FuncOp>()) {
    Emitter E(Parent);
    Parent.walk([&](mlir::Operation *Op) {
      llvm::TypeSwitch<mlir::Operation *>(Op).template Case<Kinds...>([&](auto Typed) {
        E.moveTo(Op);
        Rewrite(E, Typed);
        Op->erase();
      });
    });
  }
}

/// Entry I of the result is the entry of `Values` at the sum of the `Columns` that I selects.
template <typename T>
llvm::SmallVector<T> reindex(const llvm::SmallVector<T> &Values, llvm::ArrayRef<Bits> Columns,
                             Bits Offset = 0) {
  llvm::SmallVector<T> Result;
  for (Bits I = 0; I < bit(Columns.size()); ++I)
    Result.push_back(Values[sumOf(Columns, I) ^ Offset]);
  return Result;
}

/// Takes `Values`, held under the register bases `From`, to the bases `To`, which lie in their
/// span.
template <typename T>
llvm::SmallVector<T> rebase(const llvm::SmallVector<T> &Values, llvm::ArrayRef<Bits> From,
                            llvm::ArrayRef<Bits> To) {
  Span Held(From);
  return reindex(Values, llvm::map_to_vector(To, [&](Bits Basis) { return *Held.solve(Basis); }));
}

/// `L` without the registers that only hold copies.
Layout withDistinctRegisters(Layout L);

/// From each location to its element's coordinate along `Axis`.
Layout positionsAlong(const Layout &L, unsigned Axis);

} // namespace lanesmith::compiler
