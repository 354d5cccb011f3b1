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
        IsMasked(D.Mix.uses(Feature::Masks) && D.Draw.chance(75)) {}

  Addresses write();

private:
  Value apply(StringRef Name, Value Left, int64_t Right) {
    return Left ? D.addNamed(Name, {Left, addUniform(D, Index, Right)}, Index) : Left;
  }
  Value shifted(Value Coordinate, int64_t By) {
    return By ? apply("addi", Coordinate, By) : Coordinate;
  }
  Value coordinate(unsigned Dim, bool IsOutermost);
  void require(arith::CmpIPredicate Relation, Value Coordinate, int64_t Bound);
  Value sumInAnyOrder(SmallVector<Value> Terms);

  Draft &D;
  const RankedTensorType Index;
  const bool MayOverlap, IsMasked;
  Value Mask;
};
} // namespace

void AddressWriter::require(arith::CmpIPredicate Relation, Value Coordinate, int64_t Bound) {
  Value Holds = D.add<arith::CmpIOp>(Relation, Coordinate, addUniform(D, Index, Bound));
  Value Both = Mask && Holds ? D.addNamed("andi", {Mask, Holds}, Mask.getType()) : Holds;
  Mask = Both ? Both : Mask;
}

Value AddressWriter::coordinate(unsigned Dim, bool IsOutermost) {
  const int64_t Extent = Index.getDimSize(Dim);
  int64_t Start =
      D.Draw.pick<int64_t>({0, 0, 0, Extent, 16, 1, 2, 3, IsMasked ? -1 : 4, IsMasked ? -16 : 8});
  int64_t Tiles = 1;
  Value At = D.add<lane::IotaOp>(Index, Dim);
  if (IsOutermost && !D.Scope.Counters.empty() && (!MayOverlap || D.Draw.chance(70))) {
    Value Counter = D.Draw.pick(D.Scope.Counters);
    Value Corner = D.addNamed("muli", {Counter, addNumber(D, Extent)}, Counter.getType());
    At = D.addNamed("addi", {splatOf(D, Index, Corner), At}, Index);
    Start += D.Mix.uses(Feature::Ranges) ? -LeastCounter * Extent : 0;
    Tiles = D.Draw.between(1, 3);
  }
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
    Value At = coordinate(Dim, Dim == Order.back());
    Terms.push_back(Stride > 1 || D.Draw.chance(8) ? apply("muli", At, Stride) : At);
    const int64_t Extent = Index.getDimSize(Dim);
    Stride *= Extent + std::min(D.Draw.pick<int64_t>({0, 0, 0, 1, 4, 16}), Extent);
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
