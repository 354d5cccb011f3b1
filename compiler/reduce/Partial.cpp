#include "compiler/reduce/Partial.h"

#include "ir/dialect/Combiner.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith::compiler {

Partial::Partial(Emitter &E, lane::ReduceOp Reduce, const FaultSet &Faults)
    : E(E), Reduce(Reduce), Faults(Faults), Axis(Reduce.getAxis()) {
  unpack(Reduce.getInputs());
}

void Partial::unpack(ValueRange Tensors) {
  Layout Held = lane::layoutOf(Tensors.front().getType());
  Current = withDistinctRegisters(Held);
  Tuples.assign(Current.numRegisters(), Tuple(Tensors.size()));
  for (auto [I, Tensor] : llvm::enumerate(Tensors))
    setMember(I, rebase(E.unpack(Tensor), Held[Level::Register], Current[Level::Register]));
}

SmallVector<Value> Partial::pack(const Layout &As) {
  return llvm::map_to_vector(llvm::seq(numMembers()),
                             [&](unsigned I) { return E.pack(As, member(I)); });
}

Registers Partial::member(unsigned Index) const {
  return llvm::map_to_vector(Tuples, [&](const Tuple &T) { return T[Index]; });
}

void Partial::setMember(unsigned Index, const Registers &Values) {
  for (auto [T, V] : llvm::zip_equal(Tuples, Values))
    T[Index] = V;
}

Tuple Partial::combine(const Tuple &Left, const Tuple &Right) {
  Block &Body = *Reduce.getBody();
  IRMapping Values;
  Values.map(Body.getArguments().take_front(Left.size()), Left);
  Values.map(Body.getArguments().drop_front(Left.size()), Right);
  for (Operation &Op : Body.without_terminator()) {
    if (Faults.has(Fault::WrongNanFlavour) && isa<arith::MinimumFOp, arith::MaximumFOp>(Op))
      Values.map(Op.getResult(0),
                 lane::combine(E, E.getLoc(),
                               isa<arith::MinimumFOp>(Op) ? Combiner::MinNumF : Combiner::MaxNumF,
                               Values.lookup(Op.getOperand(0)), Values.lookup(Op.getOperand(1))));
    else
      E.clone(Op, Values);
  }
  return llvm::map_to_vector<2>(Body.getTerminator()->getOperands(),
                                [&](Value V) { return Values.lookup(V); });
}

static TypedAttr identityOf(Combiner C, Type T) {
  using enum Combiner;
  if (auto Float = dyn_cast<FloatType>(T)) {
    const llvm::fltSemantics &Format = Float.getFloatSemantics();
    if (C == AddF)
      return FloatAttr::get(T, APFloat::getZero(Format, /*Negative=*/true));
    if (C == MulF)
      return FloatAttr::get(T, 1.0);
    if (C == MinNumF || C == MaxNumF)
      return FloatAttr::get(T, APFloat::getQNaN(Format));
    return FloatAttr::get(T, APFloat::getInf(Format, /*Negative=*/C == MaximumF || C == ArgMax));
  }
  unsigned Width = T.getIntOrFloatBitWidth();
  if (C == MinSI || C == ArgMin)
    return IntegerAttr::get(T, APInt::getSignedMaxValue(Width));
  if (C == MaxSI || C == ArgMax)
    return IntegerAttr::get(T, APInt::getSignedMinValue(Width));
  if (C == MinUI || C == AndI)
    return IntegerAttr::get(T, APInt::getAllOnes(Width));
  return IntegerAttr::get(T, APInt(Width, C == MulI));
}

void Partial::padWithIdentity() {
  if (Reduce.getExtent() == Current.shape().extents()[Axis])
    return;
  Tuple Identity;
  auto Append = [&](Combiner C) {
    Type T = Tuples.front()[Identity.size()].getType();
    Identity.push_back(Faults.has(Fault::PaddingNotIdentity) ? E.zero(T)
                                                             : E.constant(identityOf(C, T)));
  };
  lane::Combiners Named = *lane::matchCombiner(Reduce.getCombiner());
  for (Combiner C : Named) {
    Append(C);
    // The highest index loses every tie.
    if (lane::isIndexed(C))
      Append(Combiner::MinSI);
  }

  Layout Position = positionsAlong(Current, Axis);
  Value OfThread = E.linear(Position.threadBases());
  llvm::SmallDenseMap<Bits, Value> IsCovered;
  for (auto [Register, T] : llvm::enumerate(Tuples)) {
    Bits OfRegister = sumOf(Position[Level::Register], Register);
    Value &Covered = IsCovered[OfRegister];
    if (!Covered)
      Covered = E.isBelow(E.flip(OfThread, OfRegister), Reduce.getExtent());
    for (auto [V, Neutral] : llvm::zip_equal(T, Identity))
      V = E.select(Covered, V, Neutral);
  }
}

void Partial::convertTo(const Layout &To) {
  if (To != Current)
    unpack(lane::ConvertOp::create(E, pack(Current), To).getResults());
}

void Partial::collapse(ArrayRef<Bits> Combined) {
  const Shape Before = Current.shape();
  Span Quotient;
  for (Bits Vector : Combined)
    Quotient.insert(Vector);
  unsigned Left = 0;
  for (unsigned I = 0; I < Before.bits(Axis); ++I)
    Left += Quotient.insert(bit(Before.shift(Axis) + I), bit(Left));
  Shape After = Before.withExtent(Axis, bit(Left));
  Current = Current.transformed(After, [&](Bits Basis) {
    Coordinates At = Before.coordinates(Basis);
    At[Axis] = *Quotient.solve(Basis & Before.mask(Axis));
    return After.index(At);
  });
}

void Partial::finish() {
  Layout Held = Current.slice(Axis);
  Layout Wanted = E.program().layoutOf(Reduce.getResultTypes().front());
  SmallVector<Value> Results = pack(Held);
  if (Held != Wanted)
    Results = lane::ConvertOp::create(E, Results, Wanted).getResults();
  Reduce.replaceAllUsesWith(Results);
}

} // namespace lanesmith::compiler
