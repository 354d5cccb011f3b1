#include "generator/Addresses.h"
#include "generator/IndexFunctions.h"
#include "generator/Recipes.h"
#include "generator/Steps.h"
#include "ir/dialect/Combiner.h"
#include "ir/dialect/Hints.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith {

namespace {
/// A value that each trip combines with a tile, or with the reduction of one.
struct Accumulator {
  RankedTensorType Tile;
  std::optional<unsigned> Axis;
  Combiner Combines;
  Value Initial;
  /// Where the first trip loads its tile, if the loop carries those offsets and advances them.
  Addresses Cursor;
};
} // namespace

static std::optional<Accumulator> pickAccumulator(Draft &D) {
  const RankedTensorType Tile = D.pickTensorType();
  const std::optional<Combiner> C = pickCombiner(D, Tile.getElementType());
  if (!C || lane::isIndexed(*C))
    return std::nullopt;
  Accumulator Chosen{.Tile = Tile, .Combines = *C};
  if (D.Draw.chance(70))
    Chosen.Axis = pickAxis(D, Tile);
  const RankedTensorType Carried = Chosen.Axis ? lane::sliceOf(Tile, *Chosen.Axis) : Tile;
  const int64_t Usual = *C == Combiner::AndI ? -1 : *C == Combiner::MulI || *C == Combiner::MulF;
  Chosen.Initial = D.splat(Carried, D.Draw.chance(65) ? Usual : D.Draw.between(-4, 4));
  if (D.Mix.uses(Feature::Addresses) && !Tile.getElementType().isInteger(1) && D.Draw.chance(50))
    Chosen.Cursor = addAddresses(D, Tile, Overlap::Allowed);
  return Chosen.Initial ? std::optional(Chosen) : std::nullopt;
}

/// The next value of `Current`, which the steps around may use before and after the update.
static Value accumulate(Draft &D, const Accumulator &Own, Value Current, Value Offsets) {
  D.Scope.Tensors.push_back(Current);
  if (D.Draw.chance(40))
    addSteps(D, 1);
  constexpr int64_t MostTrips = 8;
  const int64_t Terms = MostTrips * (Own.Axis ? Own.Tile.getDimSize(*Own.Axis) : 1);
  const lane::RecipeAttr Recipe =
      recipeFor(D.Draw, D.Mix, Own.Tile.getElementType(), Own.Combines, Terms);
  Value Term;
  if (Offsets)
    Term = loadAt(D, Own.Tile, {Offsets, Own.Cursor.Mask}, Recipe);
  else if (D.Mix.uses(Feature::Addresses) && D.Draw.chance(50))
    Term = loadAt(D, Own.Tile, addAddresses(D, Own.Tile, Overlap::Allowed), Recipe);
  else
    Term = D.Draw.chance(D.Mix.Reuse / 2) ? operandFor(D, Own.Tile)
                                          : D.add<lane::LoadOp>(Own.Tile, Recipe);
  if (Term && Own.Axis) {
    auto Reduce = lane::ReduceOp::create(D, Term, *Own.Axis, Own.Combines);
    addHints(D, Reduce);
    Term = D.commit(Reduce) ? Reduce.getResult(0) : Value();
  }
  if (!Term)
    return Current;
  std::array Operands = {Current, Term};
  D.Draw.shuffle(Operands);
  Value Next = D.Draw.chance(75) ? D.addNamed(stringifyCombiner(Own.Combines), ArrayRef(Operands),
                                              Current.getType())
                                 : combineElementwise(D, Operands[0], Operands[1]);
  return Next ? Next : Current;
}

/// A constant, or an argument or an input, whose value the compiler cannot see.
static Value addBound(Draft &D, int64_t Number) {
  if (D.Mix.uses(Feature::Arguments) && D.Draw.chance(35))
    return addArgument(D, Number);
  if (!D.allows(Feature::I32) || D.Draw.chance(45))
    return addNumber(D, Number);
  auto Recipe = makeRecipe(D.Draw, D.getContext(), lane::Pattern::Range, {Number, Number});
  return D.add<lane::ScalarOp>(
      D.getI32Type(), D.add<lane::LoadOp>(RankedTensorType::get({}, D.getI32Type()), Recipe));
}

/// The start, the end and the step.
static std::array<Value, 3> addRange(Draft &D) {
  const int64_t Trips = D.Draw.weighted({1, 2, 12, 8, 2});
  if (!D.Mix.uses(Feature::Ranges) || D.Draw.chance(25))
    return {addNumber(D, 0), addNumber(D, Trips), addNumber(D, 1)};
  // The programs of a persistent kernel share out one range.
  if (!D.Mix.Grid.empty() && D.Draw.chance(40)) {
    const unsigned Axis = D.Draw.below(D.Mix.Grid.size());
    return {addProgramId(D, Axis), addBound(D, D.Draw.between(1, 3 * D.Mix.Grid[Axis])),
            D.add<lane::NumProgramsOp>(D.getI32Type(), Axis)};
  }
  const int64_t Start = D.Draw.chance(50) ? 0 : D.Draw.between(LeastCounter, 3);
  const int64_t Step = D.Draw.pick({1, 1, 2, 3});
  // The last step may pass the end, and an empty range may end well before its start.
  const int64_t End = D.Draw.chance(20) ? Start - D.Draw.between(0, 6)
                                        : Start + Trips * Step - D.Draw.between(0, Step - 1);
  std::array Range = {addBound(D, Start), addBound(D, End), addBound(D, Step)};
  // A triangular nest.
  if (!D.Scope.Counters.empty() && D.Draw.chance(30))
    Range[D.Draw.below(2)] = D.Scope.Counters.back();
  return Range;
}

scf::ForOp startLoop(Draft &D, ValueRange Initial) {
  if (D.Scope.Nesting == MaxNesting)
    return {};
  const auto [Start, End, Step] = addRange(D);
  if (!Start || !End || !Step)
    return {};
  auto Loop = scf::ForOp::create(D, Start, End, Step, Initial,
                                 [](OpBuilder &, Location, Value, ValueRange) {});
  addHints(D, Loop);
  return Loop;
}

void enterLoop(Draft &D, scf::ForOp Loop) {
  ++D.Scope.Nesting;
  D.Machine.bind(Loop.getInductionVar(), Loop.getLowerBound());
  D.Scope.Counters.push_back(Loop.getInductionVar());
  for (auto [Argument, Operand] : llvm::zip_equal(Loop.getRegionIterArgs(), Loop.getInitArgs())) {
    D.Machine.bind(Argument, Operand);
    D.Scope.Tensors.push_back(Argument);
  }
}

static void fillBody(Draft &D, scf::ForOp Loop, ArrayRef<Accumulator> Accumulators) {
  enterLoop(D, Loop);
  const size_t OuterBuffers = D.Scope.Buffers.size();
  SmallVector<Value> Next;
  auto NextCarried = [&] { return Loop.getRegionIterArg(Next.size()); };
  for (const Accumulator &Own : Accumulators) {
    Value Offsets = Own.Cursor.Offsets ? NextCarried() : Value();
    if (Offsets) {
      const auto T = cast<RankedTensorType>(Offsets.getType());
      const int64_t Step =
          D.Draw.pick<int64_t>({T.getShape().back(), T.getNumElements(), 16, 4, 1});
      Value Advanced = addWithUniform(D, "addi", Offsets, Step);
      Next.push_back(Advanced ? Advanced : Offsets);
    }
    Next.push_back(accumulate(D, Own, NextCarried(), Offsets));
  }
  if (D.Mix.Leans == Leaning::Multiplying && D.Mix.uses(Feature::Products) && D.Draw.chance(70))
    addProductLoop(D);
  else if (Loop->hasAttr(lane::FlattenHint))
    addLoop(D);
  if (D.Draw.chance(Accumulators.empty() && D.Mix.Leans != Leaning::Multiplying ? 100 : 60))
    fillBlock(D, D.Draw.between(1, 3));
  readUnreadBuffers(D, OuterBuffers);
  for (Value Carried : Loop.getRegionIterArgs().drop_front(Next.size()))
    Next.push_back(successorOf(D, Carried));
  scf::YieldOp::create(D, Next);
}

bool addLoop(Draft &D) {
  if (D.Scope.Nesting == MaxNesting)
    return false;
  SmallVector<Accumulator> Accumulators;
  SmallVector<Value> Initial;
  for (size_t Count = D.Mix.uses(Feature::Elementwise) ? D.Draw.weighted({3, 5, 2}) : 0; Count;
       --Count)
    if (std::optional<Accumulator> Chosen = pickAccumulator(D))
      Accumulators.push_back(*Chosen);
  for (const Accumulator &Own : Accumulators) {
    if (Own.Cursor.Offsets)
      Initial.push_back(Own.Cursor.Offsets);
    Initial.push_back(Own.Initial);
  }
  llvm::append_range(Initial, someOperands(D, Accumulators.empty() ? 2 : 1));
  scf::ForOp Loop = startLoop(D, Initial);
  if (!Loop)
    return false;
  // Triton documents it only for loops of products.
  if (D.Mix.Leans != Leaning::Multiplying && D.Draw.chance(80))
    Loop->removeAttr(lane::WarpSpecializeHint);
  D.within(*Loop.getBody(), [&] { fillBody(D, Loop, Accumulators); });
  return D.commit(Loop);
}

} // namespace lanesmith
