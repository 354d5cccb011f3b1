#include "compiler/emit/Emitter.h"

#include "compiler/emit/Hardware.h"

#include <map>

using namespace mlir;

namespace lanesmith::compiler {

Emitter::Emitter(func::FuncOp Function)
    : ImplicitLocOpBuilder(Function.getLoc(), Function.getContext()),
      Program(lane::programOf(Function)), Entry(&Function.front()) {
  setInsertionPointToStart(Entry);
}

void Emitter::moveTo(Operation *Op) {
  setInsertionPoint(Op);
  setLoc(Op->getLoc());
}

Value Emitter::constant(TypedAttr Attr) {
  Value &Known = Constants[Attr];
  if (!Known) {
    InsertionGuard Restore(*this);
    setInsertionPointToStart(Entry);
    Known = arith::ConstantOp::create(*this, Attr);
  }
  return Known;
}

Value Emitter::thread() {
  if (Thread)
    return Thread;
  InsertionGuard Restore(*this);
  setInsertionPointToStart(Entry);
  Thread = threadInCta(*this);
  if (Program.getCtas() > 1) {
    Value Stride = arith::ConstantOp::create(*this, getI32IntegerAttr(Program.getThreadsPerCta()));
    Thread = arith::OrIOp::create(*this, Thread,
                                  arith::MulIOp::create(*this, ctaInCluster(*this), Stride));
  }
  return Thread;
}

Value Emitter::linear(ArrayRef<Bits> Bases) {
  // Bits that move by the same distance share one mask and one shift.
  std::map<int, Bits> MaskByShift;
  for (auto [From, Basis] : llvm::enumerate(Bases))
    for (Bits Rest = Basis; Rest; Rest &= Rest - 1)
      MaskByShift[std::countr_zero(Rest) - static_cast<int>(From)] |= bit(From);
  Value Sum;
  for (auto [Shift, Mask] : MaskByShift) {
    Value Term = masked(thread(), Mask);
    if (Shift > 0)
      Term = arith::ShLIOp::create(*this, Term, i32(Shift));
    if (Shift < 0)
      Term = arith::ShRUIOp::create(*this, Term, i32(-Shift));
    Sum = Sum ? arith::XOrIOp::create(*this, Sum, Term) : Term;
  }
  return Sum ? Sum : i32(0);
}

Value Emitter::flip(Value V, Bits Mask) {
  return Mask ? arith::XOrIOp::create(*this, V, i32(Mask)) : V;
}

Value Emitter::masked(Value V, Bits Mask) { return arith::AndIOp::create(*this, V, i32(Mask)); }

Value Emitter::isZero(Value V) {
  return arith::CmpIOp::create(*this, arith::CmpIPredicate::eq, V, i32(0));
}

Value Emitter::isBelow(Value V, uint32_t Bound) {
  return arith::CmpIOp::create(*this, arith::CmpIPredicate::ult, V, i32(Bound));
}

Value Emitter::select(Value If, Value Then, Value Else) {
  return Then == Else ? Then : arith::SelectOp::create(*this, If, Then, Else);
}

Registers Emitter::guarded(Value Condition, TypeRange Results, function_ref<Registers()> Body) {
  if (!Condition)
    return Body();
  auto Branch = scf::IfOp::create(*this, Results, Condition, /*addThenBlock=*/true,
                                  /*addElseBlock=*/!Results.empty());
  InsertionGuard Restore(*this);
  setInsertionPointToStart(Branch.thenBlock());
  scf::YieldOp::create(*this, Body());
  if (!Results.empty()) {
    setInsertionPointToStart(Branch.elseBlock());
    scf::YieldOp::create(*this, llvm::map_to_vector(Results, [&](Type T) { return zero(T); }));
  }
  return Branch.getResults();
}

Registers Emitter::unpack(Value Tensor) {
  if (auto Pack = Tensor.getDefiningOp<simt::PackOp>())
    return Pack.getRegisters();
  SmallVector<Type> Types(lane::numRegistersOf(Tensor.getType()), getElementTypeOrSelf(Tensor));
  return simt::UnpackOp::create(*this, Types, Tensor).getRegisters();
}

Value Emitter::pack(const Layout &L, ValueRange Values) {
  return pack(lane::tensorOf(L, Values.front().getType()), Values);
}

Value Emitter::pack(Type Tensor, ValueRange Values) {
  return simt::PackOp::create(*this, Tensor, Values);
}

Layout withDistinctRegisters(Layout L) {
  Span Held;
  llvm::erase_if(L[Level::Register], [&](Bits Basis) { return !Held.insert(Basis); });
  return L;
}

Layout positionsAlong(const Layout &L, unsigned Axis) {
  return L.transformed(L.shape(), [&](Bits Basis) { return L.shape().coordinate(Basis, Axis); });
}

} // namespace lanesmith::compiler
