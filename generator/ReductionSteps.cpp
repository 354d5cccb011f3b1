// Reductions and their relatives.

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

std::optional<Combiner> pickCombiner(Draft &D, Type Element) {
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

unsigned pickAxis(Draft &D, RankedTensorType T) {
  if (D.Mix.Leans == Leaning::Accumulating && D.Draw.chance(60))
    return T.getRank() - 1;
  return D.Draw.weighted(llvm::map_to_vector(
      T.getShape(), [](int64_t Extent) -> unsigned { return 1 + llvm::Log2_64(Extent); }));
}

namespace {
/// The operands of a reduction or a scan.
struct Members {
  SmallVector<Value> Inputs;
  lane::Combiners Named;
};

/// An earlier tensor, or only the type of an input that is yet to be drawn, and one of its axes.
struct Rows {
  explicit Rows(Draft &D)
      : Earlier(D.Draw.chance(D.Mix.Reuse)
                    ? D.pickTensor([](RankedTensorType T) { return T.getRank() > 0; })
                    : Value()),
        Tensor(Earlier ? cast<RankedTensorType>(Earlier.getType()) : D.pickTensorType()),
        Axis(pickAxis(D, Tensor)) {}

  int64_t extent() const { return Tensor.getDimSize(Axis); }
  Value input(Draft &D) const { return Earlier ? Earlier : D.load(Tensor); }

  Value Earlier;
  RankedTensorType Tensor;
  unsigned Axis;
};
} // namespace

static std::optional<Members> pickMembers(Draft &D, const Rows &Along, int64_t Extent,
                                          bool KeepsOrder) {
  Members Chosen;
  for (int64_t Left = D.Draw.chance(D.Mix.Tuple) ? D.Draw.between(2, 3) : 1; Left > 0; --Left) {
    const bool IsFirst = Chosen.Inputs.empty();
    RankedTensorType T = Along.Tensor;
    T = IsFirst ? T : T.clone(D.pickElementType());
    const bool Recurs = KeepsOrder && T.getElementType().isInteger() &&
                        D.Mix.uses(Feature::Recurrences) && D.Draw.chance(50);
    std::optional<Combiner> C = Recurs ? Combiner::Affine : pickCombiner(D, T.getElementType());
    if (!C)
      continue;
    Chosen.Inputs.push_back(
        IsFirst && Along.Earlier
            ? Along.Earlier
            : D.add<lane::LoadOp>(T, recipeFor(D.Draw, D.Mix, T.getElementType(), *C, Extent)));
    if (lane::numOperandsOf(*C) == 2)
      Chosen.Inputs.push_back(Recurs ? D.load(T) : indicesFor(D, T, Along.Axis));
    Chosen.Named.push_back(*C);
  }
  if (Chosen.Inputs.empty() || llvm::is_contained(Chosen.Inputs, Value()))
    return std::nullopt;
  return Chosen;
}

bool addReduction(Draft &D) {
  const Rows Along(D);
  const int64_t Extent = pickExtent(D, Along.extent());
  const std::optional<Members> Chosen = pickMembers(D, Along, Extent, /*KeepsOrder=*/false);
  if (!Chosen)
    return false;
  auto Reduce = lane::ReduceOp::create(D, Chosen->Inputs, Along.Axis, Chosen->Named);
  if (Extent < Along.extent())
    Reduce.setFirst(Extent);
  // The all-reduce keeps each row in one CTA, whose threads must be able to hold the tensor.
  bool FitsOneCta = Along.Tensor.getNumElements() <= D.Program->getThreadsPerCta()
                                                         << MaxGeneratedRegisterBits;
  Reduce.setAllreduce(D.Draw.chance(D.Mix.AllReduce) && FitsOneCta);
  addHints(D, Reduce);
  return D.commit(Reduce);
}

/// Whether a network of so many exchanges of all the registers stays quick to compile.
static bool isAffordable(const Rows &Along, unsigned Exchanges) {
  constexpr unsigned MostMoves = 128;
  return Exchanges * lane::numRegistersOf(Along.Tensor) <= MostMoves;
}

bool addScan(Draft &D) {
  const Rows Along(D);
  if (!isAffordable(Along, llvm::Log2_64(Along.extent())))
    return false;
  const std::optional<Members> Chosen = pickMembers(D, Along, Along.extent(), /*KeepsOrder=*/true);
  if (!Chosen)
    return false;
  auto Scan = lane::ScanOp::create(D, Chosen->Inputs, Along.Axis, Chosen->Named, D.Draw.chance(40));
  addHints(D, Scan);
  return D.commit(Scan);
}

bool addSort(Draft &D) {
  const Rows Along(D);
  if (const unsigned Bits = llvm::Log2_64(Along.extent());
      !isAffordable(Along, Bits * (Bits + 1) / 2))
    return false;
  Value Input = Along.input(D);
  return D.add<lane::SortOp>(Along.Tensor, Input, Along.Axis, D.Draw.chance(40)) != nullptr;
}

bool addFlip(Draft &D) {
  const Rows Along(D);
  return D.add<lane::FlipOp>(Along.Tensor, Along.input(D), Along.Axis) != nullptr;
}

static Value indicesBelow(Draft &D, RankedTensorType T, int64_t Bound) {
  if (D.Draw.chance(30))
    return operandFor(D, T);
  return D.add<lane::LoadOp>(
      T, makeRecipe(D.Draw, D.getContext(), lane::Pattern::Range, {0, Bound - 1}));
}

bool addGather(Draft &D) {
  const Rows Along(D);
  Layout Held = lane::layoutOf(Along.Tensor);
  if (const Shape From = Held.shape(); D.Draw.chance(45)) {
    const int64_t Most = D.Layouts.mostIndexBits() - From.without(Along.Axis).indexBits();
    Held = D.Layouts.layout(
        From.withExtent(Along.Axis, bit(D.Draw.between(0, std::max<int64_t>(Most, 0)))));
  }
  Value Input = Along.input(D);
  return D.add<lane::GatherOp>(
             lane::tensorOf(Held, Along.Tensor.getElementType()), Input,
             indicesBelow(D, lane::tensorOf(Held, D.getI32Type()), Along.extent()),
             Along.Axis) != nullptr;
}

bool addHistogram(Draft &D) {
  constexpr unsigned MostBinBits = 9;
  const int64_t Bins = bit(D.Draw.between(0, std::min(MostBinBits, D.Layouts.mostIndexBits())));
  Value Earlier = D.pickTensor([](RankedTensorType T) { return T.getRank() == 1; });
  const RankedTensorType T =
      lane::tensorOf(Earlier && D.Draw.chance(D.Mix.Reuse) ? lane::layoutOf(Earlier.getType())
                                                           : D.Layouts.layout(D.Layouts.shape(1)),
                     D.getI32Type());
  Value Input = indicesBelow(D, T, Bins), Mask;
  if (Input && D.Draw.chance(40)) {
    Value Position = D.add<lane::IotaOp>(T, 0U);
    Mask = D.add<arith::CmpIOp>(arith::CmpIPredicate::slt, Position,
                                D.splat(T, D.Draw.between(1, T.getNumElements())));
  }
  const Type Counts = lane::tensorOf(D.Layouts.layout(Shape(Bins)), D.getI32Type());
  return Input && D.commit(lane::HistogramOp::create(D, Counts, Input, Mask));
}

} // namespace lanesmith
