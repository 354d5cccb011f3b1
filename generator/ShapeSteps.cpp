// Reshapes, joins, concatenations and splits.

#include "generator/Steps.h"

using namespace mlir;

namespace lanesmith {

/// Builds an op whose result has the layout in which nothing moves, one near that, or any.
template <typename Op>
static Operation *addInSomeLayout(Draft &D, const Layout &Still, ValueRange Inputs,
                                  unsigned Results = 1) {
  auto Try = [&](const Layout &L) -> Operation * {
    const SmallVector<Type> Types(Results, lane::tensorOf(L, getElementTypeOrSelf(Inputs.front())));
    Op Built = Op::create(D, Types, Inputs);
    return D.commit(Built) ? Built.getOperation() : nullptr;
  };
  if (Still[Level::Register].size() <= D.Mix.MostRegisterBits && D.Draw.chance(75))
    if (Operation *Built = Try(D.Draw.chance(70) ? Still : D.Layouts.relative(Still)))
      return Built;
  return Try(D.Layouts.layout(Still.shape()));
}

static Value reshaped(Draft &D, Value Input, const Shape &To) {
  Operation *Reshape =
      addInSomeLayout<lane::ReshapeOp>(D, lane::layoutOf(Input.getType()).reshaped(To), Input);
  return Reshape ? Reshape->getResult(0) : Value();
}

static Value rankedOperand(Draft &D) {
  Value Input = D.operand();
  return Input && lane::shapeOf(Input.getType()).rank() ? Input : Value();
}

bool addReshape(Draft &D) {
  Value Input = rankedOperand(D);
  if (!Input)
    return false;
  const Shape From = lane::shapeOf(Input.getType()),
              To = D.Layouts.shapeWithBits(D.Draw.pick({1, 2, 2, 3, 4}), From.indexBits());
  return From != To && reshaped(D, Input, To);
}

/// Interleaves the two halves of a join along its last axis, or concatenates them along any.
static void mergePairs(Draft &D, Value Joined) {
  const Layout Held = lane::layoutOf(Joined.getType());
  const int32_t Pair = Held.shape().rank() - 1;
  const Shape Half = Held.shape().without(Pair);
  unsigned Axis = Pair - 1;
  if (D.allows(Feature::Transposes) && D.Draw.chance(50)) {
    Axis = D.Draw.below(Pair);
    auto Order = llvm::to_vector(llvm::seq<int32_t>(Pair));
    Order.insert(Order.begin() + Axis, Pair);
    Joined = D.add<lane::TransposeOp>(
        lane::tensorOf(Held.transposed(Order), getElementTypeOrSelf(Joined)), Joined,
        ArrayRef(Order));
  }
  if (Joined)
    reshaped(D, Joined, Half.withExtent(Axis, 2 * Half.extents()[Axis]));
}

bool addJoin(Draft &D) {
  Value First = rankedOperand(D);
  if (!First)
    return false;
  const Layout Half = lane::layoutOf(First.getType());
  if (Half.shape().rank() == lane::MaxRank || Half.shape().indexBits() >= D.Layouts.mostIndexBits())
    return false;
  Value Second = operandFor(D, cast<RankedTensorType>(First.getType()));
  Operation *Join =
      Second ? addInSomeLayout<lane::JoinOp>(D, lane::joinedLayout(Half), {First, Second})
             : nullptr;
  if (Join && D.Mix.uses(Feature::Reshapes) && D.Draw.chance(70))
    mergePairs(D, Join->getResult(0));
  return Join != nullptr;
}

/// A tensor whose last extent is 2: an earlier one, perhaps reshaped, or an input.
static Value pairs(Draft &D) {
  Value Input = rankedOperand(D);
  if (!Input)
    return {};
  Coordinates Extents(lane::shapeOf(Input.getType()).extents());
  if (Extents.size() > 1 && Extents.back() == 2)
    return Input;
  if (Extents.back() == 1 || Extents.size() == lane::MaxRank)
    return {};
  Extents.back() /= 2;
  Extents.push_back(2);
  if (D.Mix.uses(Feature::Reshapes))
    return reshaped(D, Input, Shape(Extents));
  return D.load(lane::tensorOf(D.Layouts.layout(Shape(Extents)), getElementTypeOrSelf(Input)));
}

bool addSplit(Draft &D) {
  Value Input = pairs(D);
  if (!Input)
    return false;
  const Layout Whole = lane::layoutOf(Input.getType());
  return addInSomeLayout<lane::SplitOp>(D, Whole.slice(Whole.shape().rank() - 1), Input, 2) !=
         nullptr;
}

} // namespace lanesmith
