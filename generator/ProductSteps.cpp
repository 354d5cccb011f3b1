// Matrix products, alone and in the loops of a matmul or of attention.

#include "generator/Addresses.h"
#include "generator/Recipes.h"
#include "generator/Steps.h"
#include "ir/dialect/Combiner.h"

using namespace mlir;
using lanesmith::lane::Narrow;

namespace lanesmith {
namespace {

struct Form {
  Type Factor, Sum;
  std::optional<Narrow> LeftFormat, RightFormat;
  bool IsScaled = false;
  /// Empty for none.
  Coordinates Batch;
  int64_t Rows = 0, Columns = 0, Depth = 0;

  Shape matrices(int64_t Height, int64_t Width) const {
    Coordinates Extents = Batch;
    Extents.append({Height, Width});
    return Shape(Extents);
  }
  Shape factor(bool IsRight) const {
    const int64_t Packed = Depth / ((IsRight ? RightFormat : LeftFormat) == Narrow::E2M1 ? 2 : 1);
    return IsRight ? matrices(Packed, Columns) : matrices(Rows, Packed);
  }
};

} // namespace

static RankedTensorType tileOf(Draft &D, const Shape &S, Type Element) {
  return lane::tensorOf(D.Layouts.tile(S), Element);
}

static Form pickTypes(Draft &D) {
  auto Weight = [&](Feature F, unsigned Usual) {
    return D.Mix.uses(F) ? 3 * Usual : D.allows(F) ? Usual : 0;
  };
  const auto Bytes = [&] { return D.Draw.pick({Narrow::E4M3, Narrow::E5M2}); };
  const auto Any = [&] {
    return D.allows(Feature::Fp8) && D.Draw.chance(60) ? Bytes() : Narrow::E2M1;
  };
  const Type Half = D.getF16Type(), Single = D.getF32Type(), Byte = D.getI8Type();
  switch (
      D.Draw.weighted({Weight(Feature::F16, 8), Weight(Feature::BF16, 4),
                       1 + Weight(Feature::F32, 2), Weight(Feature::I8, 2), Weight(Feature::F64, 1),
                       Weight(Feature::Fp8, 3), D.Mix.uses(Feature::BlockScales) ? 50U : 0})) {
  case 0:
    return {Half, D.Draw.chance(15) ? Half : Single};
  case 1:
    return {D.getBF16Type(), Single};
  case 2:
    return {Single, Single};
  case 3:
    return {Byte, D.getI32Type()};
  case 4:
    return {D.getF64Type(), D.getF64Type()};
  case 5:
    return {Byte, Single, Bytes(), Bytes()};
  default:
    return {Byte, Single, Any(), Any(), true};
  }
}

/// Several stages of the factors must fit into the shared memory of every architecture.
static Form pickForm(Draft &D) {
  constexpr int64_t MostFactorBytes = 16 << 10;
  Form F = pickTypes(D);
  const int64_t Bytes = lane::bytesOf(F.Factor), LeastDepth = F.IsScaled   ? 64
                                                              : Bytes == 1 ? 32
                                                                           : 16;
  if (D.Mix.uses(Feature::Batches) && !F.IsScaled && D.Draw.chance(50))
    F.Batch = {D.Draw.pick({1, 2, 2, 4})};
  // The instructions of a warpgroup need 64 rows, and those with scales 128.
  F.Rows = F.IsScaled && D.Draw.chance(60) ? 128 : D.Draw.pick({8, 16, 32, 64, 64, 64, 128});
  F.Columns = D.Draw.pick({8, 16, 16, 32, 32, 64, 64, 128});
  F.Depth = LeastDepth * D.Draw.pick({1, 1, 2, 2, 4});
  auto IsTooLarge = [&] {
    return std::max({F.matrices(F.Rows, F.Columns).indexBits(), F.factor(false).indexBits(),
                     F.factor(true).indexBits()}) > D.Layouts.mostTileBits() ||
           static_cast<int64_t>(F.factor(false).size() + F.factor(true).size()) * Bytes >
               MostFactorBytes;
  };
  while (IsTooLarge())
    (F.Depth > LeastDepth ? F.Depth : 2 * F.Columns > F.Rows ? F.Columns : F.Rows) /= 2;
  return F;
}

/// Values with few bits, so that long sums stay exact.
static lane::RecipeAttr recipeOf(Draft &D, Type Element, std::optional<Narrow> Format) {
  auto Make = [&](lane::Pattern Kind, ArrayRef<int64_t> Arguments) {
    return makeRecipe(D.Draw, D.getContext(), Kind, Arguments);
  };
  // These are 1, 1.5, 2 and 3.
  if (Format && Format != Narrow::E2M1)
    return Format == Narrow::E4M3 ? Make(lane::Pattern::Codes, {0x38, 4})
                                  : Make(lane::Pattern::Codes, {0x3C, 2});
  if (Element.isInteger())
    return Make(lane::Pattern::Bits, {});
  if (D.Mix.uses(Feature::Rounding) && !Element.isF64() && D.Draw.chance(15))
    return Make(lane::Pattern::Reals, {});
  const int64_t Most = D.Draw.pick({1, 2, 3});
  return Make(lane::Pattern::Range, {-Most, Most});
}

/// From memory, and in a loop mostly another tile on each trip.
static Value fetch(Draft &D, RankedTensorType T, lane::RecipeAttr Recipe) {
  if (D.Mix.uses(Feature::Addresses) && D.Draw.chance(D.Scope.Counters.empty() ? 60 : 90))
    if (Value Loaded = loadAt(D, T, addAddresses(D, T, Overlap::Allowed), Recipe))
      return Loaded;
  return D.add<lane::LoadOp>(T, Recipe);
}

static Value transposed(Draft &D, Value Matrices) {
  if (!Matrices)
    return {};
  const Layout Held = lane::layoutOf(Matrices.getType());
  auto Order = llvm::to_vector(llvm::seq<int32_t>(Held.shape().rank()));
  std::swap(Order.end()[-2], Order.back());
  return D.add<lane::TransposeOp>(
      lane::tensorOf(Held.transposed(Order), getElementTypeOrSelf(Matrices)), Matrices,
      ArrayRef(Order));
}

static Value addFactor(Draft &D, const Shape &S, Type Element, std::optional<Narrow> Format,
                       unsigned Depth = 0);

/// Interleaves the columns of two halves, as a kernel does that unpacks two numbers from one.
static Value addInterleaved(Draft &D, const Shape &S, Type Element, std::optional<Narrow> Format,
                            unsigned Depth) {
  const Shape Half = S.withExtent(S.rank() - 1, S.extents().back() / 2);
  Value First = addFactor(D, Half, Element, Format, Depth);
  if (!First)
    return {};
  const auto T = cast<RankedTensorType>(First.getType());
  Value Second = Format || D.Draw.chance(50)
                     ? fetch(D, T, recipeOf(D, Element, Format))
                     : combineElementwise(D, First, D.splat(T, D.Draw.pick({1, 2, 3})));
  Value Pairs = D.add<lane::JoinOp>(lane::tensorOf(lane::joinedLayout(lane::layoutOf(T)), Element),
                                    First, Second);
  return D.add<lane::ReshapeOp>(tileOf(D, S, Element), Pairs);
}

/// Mostly a tile as it is loaded, which a compiler can leave in shared memory. `Depth` counts the
/// ops that already stand between it and the product.
static Value addFactor(Draft &D, const Shape &S, Type Element, std::optional<Narrow> Format,
                       unsigned Depth) {
  constexpr unsigned MostDepth = 3;
  auto From = [&](const Shape &Own, Type Held) {
    return addFactor(D, Own, Held, Format, Depth + 1);
  };
  auto If = [&](Feature F, unsigned Weight) {
    return D.allows(F) && Depth < MostDepth && S.rank() > 1 ? Weight : 0;
  };
  const unsigned Last = S.rank() - 1, OfNumbers = Format ? 0 : 1;
  Value Made;
  switch (D.Draw.weighted({55, If(Feature::Transposes, Depth ? 8 : 24), OfNumbers * D.Mix.Reuse / 6,
                           OfNumbers * If(Feature::Casts, 10),
                           OfNumbers * If(Feature::Elementwise, 8), If(Feature::Reshapes, 5),
                           If(Feature::Joins, S.extents().back() > 1 ? 8 : 0)})) {
  case 1:
    Made = transposed(
        D, From(S.withExtent(Last, S.extents()[Last - 1]).withExtent(Last - 1, S.extents()[Last]),
                Element));
    break;
  case 2:
    Made =
        castTo(D, D.pickTensor([&](RankedTensorType T) { return lane::shapeOf(T) == S; }), Element);
    break;
  case 3:
    // Weights are often kept in bytes.
    Made = castTo(
        D,
        From(S, D.allows(Feature::I8) && D.Draw.chance(40) ? D.getI8Type() : D.pickElementType()),
        Element);
    break;
  case 4:
    if (Value First = From(S, Element))
      Made = combineElementwise(
          D, First,
          D.Draw.chance(50) ? operandFor(D, cast<RankedTensorType>(First.getType())) : First);
    break;
  case 5:
    Made = D.add<lane::ReshapeOp>(
        tileOf(D, S, Element),
        From(D.Layouts.shapeWithBits(D.Draw.between(1, 3), S.indexBits()), Element));
    break;
  case 6:
    Made = addInterleaved(D, S, Element, Format, Depth + 1);
    break;
  default:
    break;
  }
  if (Made)
    return Made;
  // An integer that is cast or combined must stay small.
  const bool IsComputedOn = Depth && Element.isInteger() && !Format;
  return fetch(D, tileOf(D, S, Element),
               recipeOf(D, IsComputedOn ? D.getF64Type() : Element, Format));
}

static Value addDot(Draft &D, const Form &F, Value Sums, Value Left = {}) {
  const size_t Earlier = D.Scope.Tensors.size();
  Left = Left ? Left : addFactor(D, F.factor(false), F.Factor, F.LeftFormat);
  SmallVector<Value> Operands{Left, addFactor(D, F.factor(true), F.Factor, F.RightFormat), Sums};
  for (int64_t Lines : F.IsScaled ? Coordinates{F.Rows, F.Columns} : Coordinates()) {
    const lane::RecipeAttr Exponents =
        makeRecipe(D.Draw, D.getContext(), lane::Pattern::Range, {125, 127});
    Operands.push_back(
        fetch(D, tileOf(D, F.matrices(Lines, F.Depth / lane::ScaleBlock), F.Factor), Exponents));
  }
  if (llvm::is_contained(Operands, Value()))
    return {};
  // A factor that is used again has to leave shared memory, which is the rarer case.
  if (D.Draw.chance(75))
    D.Scope.Tensors.truncate(Earlier);
  auto Dot = lane::DotOp::create(D, TypeRange(Sums.getType()), Operands);
  Dot.setLeftFormat(F.LeftFormat);
  Dot.setRightFormat(F.RightFormat);
  addHints(D, Dot);
  return D.commit(Dot) ? Dot.getResult() : Value();
}

static Value addStart(Draft &D, const Form &F) {
  const RankedTensorType T = tileOf(D, F.matrices(F.Rows, F.Columns), F.Sum);
  return D.Draw.chance(75) ? D.splat(T, D.Draw.chance(85) ? 0 : 3)
                           : fetch(D, T, recipeOf(D, D.getF64Type(), std::nullopt));
}

/// Combines each row with its own sum or extreme, as a softmax does.
static Value normalised(Draft &D, Value Scores) {
  const auto T = cast<RankedTensorType>(Scores.getType());
  const std::optional<lane::Combiner> C = pickCombiner(D, T.getElementType());
  if (!C || lane::isIndexed(*C))
    return Scores;
  const unsigned Axis = T.getRank() - (D.Draw.chance(80) ? 1 : 2);
  auto Reduce = lane::ReduceOp::create(D, Scores, Axis, *C);
  addHints(D, Reduce);
  Value Spread =
      D.commit(Reduce) ? D.add<lane::BroadcastOp>(T, Reduce.getResult(0), Axis) : Value();
  Value Result = D.addNamed(T.getElementType().isInteger() ? "subi" : "subf", {Scores, Spread}, T);
  return Result ? Result : Scores;
}

/// The left factor is the result of another product.
static Value addChain(Draft &D, const Form &F, Value Sums) {
  Form First = F;
  First.Columns = F.Depth;
  First.Depth = std::min(F.Depth, F.Rows < 32 ? F.Depth : F.Rows);
  Value Scores = addDot(D, First, addStart(D, First));
  if (Scores && D.Draw.chance(60))
    Scores = normalised(D, Scores);
  Value Left = castTo(D, Scores, F.Factor);
  return Left ? addDot(D, F, Sums, Left) : Left;
}

/// The next value of an accumulator, in one of the ways that people write it.
static Value accumulate(Draft &D, const Form &F, Value Sums) {
  const auto T = cast<RankedTensorType>(Sums.getType());
  const bool MayChain =
      !F.LeftFormat && F.matrices(F.Depth, F.Depth).indexBits() <= D.Layouts.mostTileBits();
  Value Next;
  switch (D.Draw.weighted({60, MayChain ? 18U : 0, 14, 8})) {
  case 1:
    Next = addChain(D, F, Sums);
    break;
  case 2:
    Next = D.addNamed(F.Sum.isInteger() ? "addi" : "addf", {Sums, addDot(D, F, D.splat(T, 0))}, T);
    break;
  case 3:
    if (Value Rescaled = D.addNamed(F.Sum.isInteger() ? "muli" : "mulf",
                                    {Sums, D.splat(T, D.Draw.pick({-1, 2}))}, T))
      Next = addDot(D, F, Rescaled);
    break;
  default:
    break;
  }
  return Next ? Next : addDot(D, F, Sums);
}

/// The left and the right half, which a kernel stores in turn to need less shared memory.
static SmallVector<Value> halvesOf(Draft &D, Value Sums) {
  const auto T = cast<RankedTensorType>(Sums.getType());
  Coordinates Extents(T.getShape());
  Extents.back() = 2;
  Extents.push_back(T.getShape().back() / 2);
  Value Pairs =
      transposed(D, D.add<lane::ReshapeOp>(tileOf(D, Shape(Extents), T.getElementType()), Sums));
  if (!Pairs)
    return {};
  const Type Half =
      tileOf(D, lane::shapeOf(T).withExtent(T.getRank() - 1, Extents.back()), T.getElementType());
  auto Split = lane::SplitOp::create(D, TypeRange{Half, Half}, Pairs);
  return D.commit(Split) ? SmallVector<Value>(Split.getResults()) : SmallVector<Value>();
}

static bool addEpilogue(Draft &D, Value Sums) {
  if (!Sums)
    return false;
  SmallVector<Value> Parts;
  if (D.Draw.chance(30))
    Sums = normalised(D, Sums);
  else if (D.allows(Feature::Joins) && D.Draw.chance(20))
    Parts = halvesOf(D, Sums);
  if (!D.Mix.uses(Feature::Addresses) || D.Draw.chance(40))
    return true;
  const Type Stored = D.Mix.uses(Feature::Casts) && D.Draw.chance(50) ? D.pickElementType()
                                                                      : getElementTypeOrSelf(Sums);
  for (Value Part : Parts.empty() ? SmallVector<Value>{Sums} : Parts)
    storeAt(D, castTo(D, Part, Stored));
  return true;
}

bool addProduct(Draft &D) {
  const Form F = pickForm(D);
  Value Start = addStart(D, F);
  return Start && addEpilogue(D, accumulate(D, F, Start));
}

bool addProductLoop(Draft &D) {
  const Form F = pickForm(D);
  SmallVector<Value> Initial;
  for (size_t Count = 1 + D.Draw.chance(12); Count; --Count)
    Initial.push_back(addStart(D, F));
  scf::ForOp Loop = llvm::is_contained(Initial, Value()) ? nullptr : startLoop(D, Initial);
  if (!Loop)
    return false;
  D.within(*Loop.getBody(), [&] {
    enterLoop(D, Loop);
    const size_t OuterBuffers = D.Scope.Buffers.size();
    SmallVector<Value> Next;
    for (Value Sums : Loop.getRegionIterArgs()) {
      Value Updated = accumulate(D, F, Sums);
      Next.push_back(Updated ? Updated : Sums);
    }
    if (D.Draw.chance(25))
      addSteps(D, D.Draw.between(1, 2));
    readUnreadBuffers(D, OuterBuffers);
    scf::YieldOp::create(D, Next);
  });
  return D.commit(Loop) && addEpilogue(D, Loop.getResults().back());
}

} // namespace lanesmith
