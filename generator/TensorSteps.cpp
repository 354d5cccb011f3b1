#include "generator/Steps.h"

using namespace mlir;

namespace lanesmith {

bool addBroadcast(Draft &D) {
  Value Slice = D.operand();
  if (!Slice)
    return false;
  if (auto Reduce = Slice.getDefiningOp<lane::ReduceOp>(); Reduce && D.Draw.chance(70)) {
    Value Source = Reduce.getInputs()[cast<OpResult>(Slice).getResultNumber()];
    Value Whole = D.add<lane::BroadcastOp>(Source.getType(), Slice, Reduce.getAxis());
    // A row is normalised by its own sum or extreme.
    if (Whole && D.Mix.uses(Feature::Approximations) && !getElementTypeOrSelf(Whole).isInteger() &&
        D.Draw.chance(50) && D.addNamed("divf", {Source, Whole}, Source.getType()))
      return true;
    if (Whole && D.Mix.uses(Feature::Elementwise))
      combineElementwise(D, Source, Whole);
    return Whole != nullptr;
  }
  Layout Held = D.Program->layoutOf(Slice.getType());
  if (Held.shape().rank() == lane::MaxRank || llvm::is_contained(Held[Level::Register], 0))
    return false;
  unsigned Axis = D.Draw.below(Held.shape().rank() + 1);
  Type Whole = lane::tensorOf(D.Layouts.parent(Held, Axis), getElementTypeOrSelf(Slice));
  return D.add<lane::BroadcastOp>(Whole, Slice, Axis) != nullptr;
}

bool addConversion(Draft &D) {
  Value Input = D.operand();
  if (!Input || lane::shapeOf(Input.getType()).rank() == 0)
    return false;
  Layout To = D.Layouts.relative(lane::layoutOf(Input.getType()));
  return D.commit(lane::ConvertOp::create(D, ValueRange(Input), To));
}

bool addTranspose(Draft &D) {
  Value Input = D.operand();
  if (!Input)
    return false;
  const Layout Held = D.Program->layoutOf(Input.getType());
  auto Order = llvm::to_vector(llvm::seq<int32_t>(Held.shape().rank()));
  D.Draw.shuffle(Order);
  if (llvm::is_sorted(Order))
    std::ranges::reverse(Order);
  return Order.size() > 1 && D.add<lane::TransposeOp>(lane::tensorOf(Held.transposed(Order),
                                                                     getElementTypeOrSelf(Input)),
                                                      Input, ArrayRef(Order));
}

bool addOutput(Draft &D) {
  Value Shown = D.pickTensor([](RankedTensorType) { return true; });
  return Shown && llvm::none_of(Shown.getUsers(), llvm::IsaPred<lane::StoreOp>) &&
         !Shown.getDefiningOp<lane::LoadOp>() && D.commit(lane::StoreOp::create(D, Shown));
}

static Value splatOfScalar(Draft &D, RankedTensorType T) {
  Value Scalar = addScalar(D);
  return Scalar ? D.add<lane::SplatOp>(T.clone(Scalar.getType()), Scalar) : Scalar;
}

bool addSplat(Draft &D) { return splatOfScalar(D, D.pickTensorType()) != nullptr; }

/// An earlier tensor that is a slice of `T`, or has its shape, brought to its layout.
static Value reshaped(Draft &D, RankedTensorType T) {
  const unsigned Axis = D.Draw.below(T.getRank());
  const Layout Wanted = lane::layoutOf(T), Slice = Wanted.slice(Axis);
  Value Earlier = D.pickTensor([&](RankedTensorType Other) {
    return Other != T &&
           (Other.getElementType() == T.getElementType() || D.Mix.uses(Feature::Casts)) &&
           (Other.getShape() == T.getShape() ||
            (D.Mix.uses(Feature::Broadcast) && D.Program->layoutOf(Other) == Slice));
  });
  if (!Earlier)
    return {};
  const Layout Held = D.Program->layoutOf(Earlier.getType());
  if (Held == Slice)
    return D.add<lane::BroadcastOp>(T.clone(getElementTypeOrSelf(Earlier)), Earlier, Axis);
  if (Held == Wanted)
    return Earlier;
  return D.Mix.uses(Feature::Convert) ? D.add<lane::ConvertOp>(ValueRange(Earlier), Wanted)
                                      : Value();
}

Value operandFor(Draft &D, RankedTensorType T) {
  Value Derived;
  if (T.getRank() && D.Mix.uses(Feature::Splats) &&
      D.Draw.chance(D.Scope.Counters.empty() ? 15 : 40))
    Derived = splatOfScalar(D, T);
  else if (T.getRank() && D.Draw.chance(D.Mix.Reuse / 2))
    Derived = reshaped(D, T);
  Derived = castTo(D, Derived, T.getElementType());
  return Derived ? Derived : D.operand(T);
}

} // namespace lanesmith
