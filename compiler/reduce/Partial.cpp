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

void Partial::padWithIdentity() {
  if (Reduce.getExtent() == Current.shape().extents()[Axis])
    return;
  Tuple Identity;
  for (TypedAttr Each :
       lane::identitiesOf(*lane::matchCombiner(Reduce.getCombiner()), Reduce->getOperandTypes()))
    Identity.push_back(Faults.has(Fault::PaddingNotIdentity) ? E.zero(Each.getType())
                                                             : E.constant(Each));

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
