#include "generator/Recipes.h"
#include "generator/Steps.h"
#include "ir/dialect/Combiner.h"
#include "ir/features/Detect.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith {

/// The types that the index of an argmin or argmax may have, each as often as it is to be drawn.
static SmallVector<Type> indexTypes(Draft &D) {
  SmallVector<Type> Types = {D.getI16Type(), D.getI32Type(), D.getI32Type(), D.getI64Type()};
  llvm::erase_if(Types, [&](Type T) { return !D.allows(featureOf(T)); });
  if (Types.empty() && D.allows(Feature::I8))
    Types.push_back(D.getI8Type());
  return Types;
}

static std::optional<Combiner> pickCombiner(Draft &D, Type Element) {
  SmallVector<Combiner> Candidates;
  SmallVector<unsigned> Weights;
  for (uint32_t I = 0; I <= lane::getMaxEnumValForCombiner(); ++I) {
    auto C = static_cast<Combiner>(I);
    if (D.Mix.uses(featureOf(C)) &&
        (lane::isIndexed(C) ? !indexTypes(D).empty() : lane::fits(C, Element))) {
      Candidates.push_back(C);
      // A minimum or a maximum comes in two flavours.
      Weights.push_back(lane::isMinOrMax(C) ? 2 : 3);
    }
  }
  return Candidates.empty() ? std::nullopt : std::optional(Candidates[D.Draw.weighted(Weights)]);
}

static Value indicesFor(Draft &D, RankedTensorType Values, unsigned Axis) {
  Type Index = D.Draw.pick(indexTypes(D));
  // Drawn indices repeat, and do not follow the order of the elements.
  if (D.Mix.uses(featureOf(Index)) && D.Draw.chance(30))
    return D.load(Values.clone(Index));
  return D.add<lane::IotaOp>(Values.clone(Index), Axis);
}

static int64_t pickExtent(Draft &D, int64_t Whole) {
  if (!D.Draw.chance(D.Mix.Partial))
    return Whole;
  int64_t Extent = D.Draw.between(D.Draw.chance(70) ? Whole / 2 + 1 : 1, Whole);
  // A whole number of warps takes other paths than a ragged one.
  return D.Draw.chance(30) ? std::min<int64_t>(llvm::alignTo(Extent, WarpSize), Whole) : Extent;
}

static unsigned pickAxis(Draft &D, RankedTensorType T) {
  return D.Draw.weighted(llvm::map_to_vector(
      T.getShape(), [](int64_t Extent) -> unsigned { return 1 + llvm::Log2_64(Extent); }));
}

bool addReduction(Draft &D) {
  Value Earlier = D.Draw.chance(D.Mix.Reuse)
                      ? D.pickTensor([](RankedTensorType T) { return T.getRank() > 0; })
                      : Value();
  auto First = Earlier ? cast<RankedTensorType>(Earlier.getType()) : D.pickTensorType();
  unsigned Axis = pickAxis(D, First);
  int64_t Extent = pickExtent(D, First.getDimSize(Axis));

  SmallVector<Value> Inputs;
  lane::Combiners Named;
  int64_t Bytes = 0;
  for (int64_t Left = D.Draw.chance(D.Mix.Tuple) ? D.Draw.between(2, 3) : 1; Left > 0; --Left) {
    RankedTensorType T = Inputs.empty() ? First : First.clone(D.pickElementType());
    std::optional<Combiner> C = pickCombiner(D, T.getElementType());
    if (!C)
      continue;
    Inputs.push_back(
        Inputs.empty() && Earlier
            ? Earlier
            : D.add<lane::LoadOp>(T, recipeFor(D.Draw, D.Mix, T.getElementType(), *C, Extent)));
    if (lane::isIndexed(*C))
      Inputs.push_back(indicesFor(D, T, Axis));
    Named.push_back(*C);
  }
  if (Inputs.empty() || llvm::is_contained(Inputs, Value()))
    return false;
  for (Value Input : Inputs)
    Bytes += First.getNumElements() * lane::bytesOf(getElementTypeOrSelf(Input));
  if (Bytes > MaxTupleBytes)
    return false;

  auto Reduce = lane::ReduceOp::create(D, Inputs, Axis, Named);
  if (Extent < First.getDimSize(Axis))
    Reduce.setFirst(Extent);
  // The all-reduce keeps each row in one CTA, whose threads must be able to hold the tensor.
  bool FitsOneCta = First.getNumElements() <= D.Program->getThreadsPerCta()
                                                  << MaxGeneratedRegisterBits;
  Reduce.setAllreduce(D.Draw.chance(D.Mix.AllReduce) && FitsOneCta);
  return D.commit(Reduce);
}

bool addBroadcast(Draft &D) {
  Value Slice = D.operand();
  if (!Slice)
    return false;
  if (auto Reduce = Slice.getDefiningOp<lane::ReduceOp>(); Reduce && D.Draw.chance(70)) {
    Value Source = Reduce.getInputs()[cast<OpResult>(Slice).getResultNumber()];
    Value Whole = D.add<lane::BroadcastOp>(Source.getType(), Slice, Reduce.getAxis());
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

} // namespace lanesmith
