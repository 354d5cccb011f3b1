#include "generator/Addresses.h"

#include "generator/Recipes.h"
#include "generator/Steps.h"

using namespace mlir;

namespace lanesmith {

static Value splatOf(Draft &D, RankedTensorType T, Value Scalar) {
  if (Scalar && Scalar.getType() != T.getElementType())
    Scalar = D.addNamed("extsi", Scalar, T.getElementType());
  return T.getRank() ? D.add<lane::SplatOp>(T, Scalar) : Value();
}

Value addUniform(Draft &D, RankedTensorType T, int64_t Number) {
  Value Hidden = D.Mix.uses(Feature::Arguments) && D.Draw.chance(60)
                     ? splatOf(D, T, addArgument(D, Number))
                     : Value();
  return Hidden ? Hidden : D.splat(T, Number);
}

namespace {
class AddressWriter {
public:
  AddressWriter(Draft &D, RankedTensorType Index, Overlap Meeting)
      : D(D), Index(Index), MayOverlap(Meeting == Overlap::Allowed),
        IsMasked(D.Mix.uses(Feature::Masks) && D.Draw.chance(75)) {
    for (auto [Axis, Extent] : llvm::enumerate(D.Mix.Grid))
      if (Extent > 1 && (!MayOverlap || D.Draw.chance(75)))
        GridAxes.push_back(Axis);
  }

  Addresses write();

private:
  Value apply(StringRef Name, Value Left, int64_t Right) {
    return Left ? D.addNamed(Name, {Left, addUniform(D, Index, Right)}, Index) : Left;
  }
  Value shifted(Value Coordinate, int64_t By) {
    return By ? apply("addi", Coordinate, By) : Coordinate;
  }
  Value scalar(StringRef Name, Value Left, int64_t Right) {
    return D.addNamed(Name, {Left, addNumber(D, Right)}, D.getI32Type());
  }
  /// Which tile a run has along a dimension, and how many the programs share. Null for the first.
  std::pair<Value, int64_t> tileAlong(bool IsOutermost);
  /// Sets `Span` to the length that the programs' tiles cover.
  Value coordinate(unsigned Dim, bool IsOutermost, int64_t &Span);
  void require(arith::CmpIPredicate Relation, Value Coordinate, int64_t Bound);
  Value sumInAnyOrder(SmallVector<Value> Terms);

  Draft &D;
  const RankedTensorType Index;
  const bool MayOverlap, IsMasked;
  Value Mask;
  /// Those whose program ids are yet to go into the offsets.
  SmallVector<unsigned, lane::MaxGridRank> GridAxes;
};
} // namespace

void AddressWriter::require(arith::CmpIPredicate Relation, Value Coordinate, int64_t Bound) {
  Value Holds = D.add<arith::CmpIOp>(Relation, Coordinate, addUniform(D, Index, Bound));
  Value Both = Mask && Holds ? D.addNamed("andi", {Mask, Holds}, Mask.getType()) : Holds;
  Mask = Both ? Both : Mask;
}

std::pair<Value, int64_t> AddressWriter::tileAlong(bool IsOutermost) {
  Value Tile;
  int64_t Programs = 1;
  if (IsOutermost && !D.Scope.Counters.empty() && (!MayOverlap || D.Draw.chance(70))) {
    Tile = D.Draw.pick(D.Scope.Counters);
    if (D.Mix.uses(Feature::Ranges))
      Tile = scalar("subi", Tile, LeastCounter);
  }
  while (!GridAxes.empty() && (IsOutermost || (!Tile && D.Draw.chance(50)))) {
    const unsigned Axis = GridAxes.pop_back_val();
    Value Id = addProgramId(D, Axis);
    Tile = Tile ? D.addNamed("addi", {scalar("muli", Tile, D.Mix.Grid[Axis]), Id}, D.getI32Type())
                : Id;
    Programs *= D.Mix.Grid[Axis];
  }
  return {Tile, Programs};
}

Value AddressWriter::coordinate(unsigned Dim, bool IsOutermost, int64_t &Span) {
  const int64_t Extent = Index.getDimSize(Dim);
  const int64_t Start =
      D.Draw.pick<int64_t>({0, 0, 0, Extent, 16, 1, 2, 3, IsMasked ? -1 : 4, IsMasked ? -16 : 8});
  Value At = D.add<lane::IotaOp>(Index, Dim);
  auto [Tile, Tiles] = tileAlong(IsOutermost);
  Span = Tiles * Extent;
  if (Tile)
    At = D.addNamed("addi", {splatOf(D, Index, scalar("muli", Tile, Extent)), At}, Index);
  if (Tile && IsOutermost && !D.Scope.Counters.empty())
    Tiles *= D.Draw.between(1, 3) - (D.Mix.uses(Feature::Ranges) ? LeastCounter : 0);
  At = shifted(At, Start);
  if (Start < 0)
    require(arith::CmpIPredicate::sge, At, 0);
  int64_t End = Start + (Tiles - 1) * Extent + D.Draw.between(1, Extent);
  if (D.Draw.chance(40))
    End = llvm::alignTo(std::max<int64_t>(End, 1), D.Draw.pick({4, 16}));
  if (IsMasked && D.Draw.chance(60))
    require(D.Draw.chance(80) ? arith::CmpIPredicate::slt : arith::CmpIPredicate::sle, At, End);
  if (!MayOverlap || !D.Mix.uses(Feature::Division) || D.Draw.chance(40))
    return At;
  if (D.Draw.chance(35))
    return apply("divsi", At, D.Draw.pick({2, 3, 4, 16}));
  return apply("remsi", At,
               std::max<int64_t>(D.Draw.pick<int64_t>({End, Extent, Extent / 2, 16}), 2));
}

Value AddressWriter::sumInAnyOrder(SmallVector<Value> Terms) {
  D.Draw.shuffle(Terms);
  while (Terms.size() > 1) {
    Value Last = Terms.pop_back_val(), &Other = Terms[D.Draw.below(Terms.size())];
    Other = D.addNamed("addi", {Other, Last}, Index);
  }
  return Terms.front();
}

Addresses AddressWriter::write() {
  auto Order = llvm::to_vector(llvm::reverse(llvm::seq<unsigned>(Index.getRank())));
  if (D.Draw.chance(35))
    D.Draw.shuffle(Order);
  SmallVector<Value> Terms;
  int64_t Stride = D.Draw.pick({1, 1, 1, 1, 1, 2});
  for (unsigned Dim : Order) {
    int64_t Span = 0;
    Value At = coordinate(Dim, Dim == Order.back(), Span);
    Terms.push_back(Stride > 1 || D.Draw.chance(8) ? apply("muli", At, Stride) : At);
    Stride *= Span + std::min(D.Draw.pick<int64_t>({0, 0, 0, 1, 4, 16}), Span);
  }
  if (Terms.empty() || D.Draw.chance(30))
    Terms.push_back(addUniform(D, Index, D.Draw.pick({1, 2, 4, 8, 16, 48})));
  if (MayOverlap && D.Draw.chance(15)) {
    const int64_t Most = D.Draw.pick({1, 15, 200});
    Terms.push_back(D.add<lane::LoadOp>(
        Index, makeRecipe(D.Draw, D.getContext(), lane::Pattern::Range, {0, Most})));
  }
  Value Offsets = sumInAnyOrder(Terms);
  if (IsMasked && !Mask && Offsets)
    require(arith::CmpIPredicate::sgt, D.Draw.chance(50) ? Offsets : D.load(Index), 0);
  // The program may have to do without comparisons.
  if (IsMasked && !Mask)
    Mask = D.load(cast<RankedTensorType>(lane::maskTypeOf(Index)));
  if (MayOverlap && Offsets && D.Draw.chance(10)) {
    Value Which = D.add<arith::CmpIOp>(arith::CmpIPredicate::slt, Offsets,
                                       addUniform(D, Index, D.Draw.between(0, Stride)));
    Offsets = D.add<arith::SelectOp>(Which, Offsets, shifted(Offsets, D.Draw.pick({1, 4, 16})));
  }
  return {Offsets, Mask};
}

Addresses addAddresses(Draft &D, RankedTensorType Tile, Overlap Meeting) {
  const bool IsWide = !D.allows(Feature::I32) || (D.Mix.uses(Feature::I64) && D.Draw.chance(40));
  const size_t Earlier = D.Scope.Tensors.size();
  const Addresses At =
      AddressWriter(D, Tile.clone(D.getIntegerType(IsWide ? 64 : 32)), Meeting).write();
  // Later ops mostly work on data.
  if (D.Draw.chance(80))
    D.Scope.Tensors.truncate(Earlier);
  return At;
}

Value loadAt(Draft &D, RankedTensorType T, const Addresses &At, lane::RecipeAttr Recipe) {
  Value Other;
  if (At.Mask)
    Other = D.Draw.chance(75) ? D.splat(T, D.Draw.pick({0, 0, 1, -1, 3})) : D.operand(T);
  if (!At.Offsets || (At.Mask && !Other) || T.getElementType().isInteger(1))
    return {};
  auto Load = lane::LoadAtOp::create(D, T, Recipe, /*length=*/1, At.Offsets, At.Mask, Other);
  addHints(D, Load);
  return D.commit(Load) ? Load.getValue() : Value();
}

} // namespace lanesmith
