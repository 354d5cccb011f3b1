#include "generator/Addresses.h"

#include "generator/IndexFunctions.h"
#include "generator/Recipes.h"
#include "generator/Steps.h"

using namespace mlir;

namespace lanesmith {

namespace {
class AddressWriter {
public:
  AddressWriter(Draft &D, RankedTensorType Index, Overlap Meeting)
      : D(D), Index(Index), MayOverlap(Meeting == Overlap::Allowed),
        IsTidy(D.Draw.chance(
            D.Mix.Leans == Leaning::Indexing || D.Mix.Leans == Leaning::Multiplying ? 75 : 40)),
        IsMasked(D.Mix.uses(Feature::Masks) && D.Draw.chance(IsTidy ? 50 : 75)),
        IsSeparable(D.allows(Feature::Broadcast) && D.Draw.chance(80)) {
    for (auto [Axis, Extent] : llvm::enumerate(D.Mix.Grid))
      if (Extent > 1 && (!MayOverlap || D.Draw.chance(75)))
        GridAxes.push_back(Axis);
  }

  Addresses write();
  Addresses writeWindow();

private:
  Value shifted(Value Coordinate, int64_t By) {
    return By ? addWithUniform(D, "addi", Coordinate, By) : Coordinate;
  }
  Value scalar(StringRef Name, Value Left, int64_t Right) {
    return D.addNamed(Name, {Left, addNumber(D, Right)}, D.getI32Type());
  }
  /// The type of the index, less its dimensions other than `Dim` from `First` on.
  RankedTensorType sliceAlong(unsigned Dim, unsigned First = 0) const;
  /// Brings what was computed along one dimension to the shape of the index.
  Value widened(Value Line, unsigned Dim);
  /// Which tile a run has along a dimension, and how many the programs share. Null for the first.
  std::pair<Value, int64_t> tileAlong(bool IsOutermost);
  /// Sets `Span` to the length that the programs' tiles cover.
  Value coordinate(unsigned Dim, bool IsOutermost, bool IsBent, int64_t &Span);
  void require(Value Holds);
  void require(arith::CmpIPredicate Relation, Value Coordinate, int64_t Bound, unsigned Dim);
  int64_t strideAfter(int64_t Stride, int64_t Span);
  Value sumInAnyOrder(SmallVector<Value> Terms);

  Draft &D;
  const RankedTensorType Index;
  const bool MayOverlap;
  /// Its rows start aligned and are contiguous, so a compiler has cause to use wide accesses.
  const bool IsTidy;
  const bool IsMasked;
  /// Each coordinate is computed in a tensor of rank 1, as in `rows[:, None] * n + columns`.
  const bool IsSeparable;
  Value Mask;
  /// Those whose program ids are yet to go into the offsets.
  SmallVector<unsigned, lane::MaxGridRank> GridAxes;
};
} // namespace

RankedTensorType AddressWriter::sliceAlong(unsigned Dim, unsigned First) const {
  RankedTensorType Slice = Index;
  for (unsigned Other : llvm::reverse(llvm::seq<unsigned>(First, Index.getRank())))
    if (Other != Dim)
      Slice = lane::sliceOf(Slice, Other);
  return Slice;
}

Value AddressWriter::widened(Value Line, unsigned Dim) {
  if (!Line || cast<RankedTensorType>(Line.getType()).getRank() == Index.getRank())
    return Line;
  const Type Element = getElementTypeOrSelf(Line);
  for (unsigned Other : llvm::seq<unsigned>(Index.getRank()))
    if (Other != Dim)
      Line = D.add<lane::BroadcastOp>(sliceAlong(Dim, Other + 1).clone(Element), Line, Other);
  return Line;
}

void AddressWriter::require(Value Holds) {
  Value Both = Mask && Holds ? D.addNamed("andi", {Mask, Holds}, Mask.getType()) : Holds;
  Mask = Both ? Both : Mask;
}

void AddressWriter::require(arith::CmpIPredicate Relation, Value Coordinate, int64_t Bound,
                            unsigned Dim) {
  if (!Coordinate)
    return;
  Value Edge = addUniform(D, cast<RankedTensorType>(Coordinate.getType()), Bound);
  require(widened(D.add<arith::CmpIOp>(Relation, Coordinate, Edge), Dim));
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

Value AddressWriter::coordinate(unsigned Dim, bool IsOutermost, bool IsBent, int64_t &Span) {
  const int64_t Extent = Index.getDimSize(Dim);
  const int64_t Start = IsTidy
                            ? D.Draw.pick<int64_t>({0, 0, 0, Extent, 16, IsMasked ? -16 : 0})
                            : D.Draw.pick<int64_t>({0, 0, Extent, 1, 2, 3, 8, IsMasked ? -1 : 4});
  const RankedTensorType Line = IsSeparable ? sliceAlong(Dim) : Index;
  Value At = D.add<lane::IotaOp>(Line, IsSeparable ? 0 : Dim);
  if (IsBent && !MayOverlap)
    At = addIndexPermutation(D, At, Extent);
  auto [Tile, Tiles] = tileAlong(IsOutermost);
  Span = Tiles * Extent;
  // What follows a tile's number may leave the array in a later run, and cost the whole draft.
  const bool BendsLast = IsBent && MayOverlap && D.Draw.chance(Tile ? 25 : 50);
  const int64_t Most = std::max<int64_t>(2 * Span, 64);
  if (IsBent && MayOverlap && !BendsLast)
    At = addBoundedIndexFunction(D, At, Most);
  if (Tile)
    At = D.addNamed("addi", {addSplatOf(D, Line, scalar("muli", Tile, Extent)), At}, Line);
  if (Tile && IsOutermost && !D.Scope.Counters.empty())
    Tiles *= D.Draw.between(1, 3) - (D.Mix.uses(Feature::Ranges) ? LeastCounter : 0);
  At = shifted(At, Start);
  if (Start < 0)
    require(arith::CmpIPredicate::sge, At, 0, Dim);
  int64_t End = Start + (Tiles - 1) * Extent + D.Draw.between(1, Extent);
  if (D.Draw.chance(IsTidy ? 80 : 25))
    End = llvm::alignTo(std::max<int64_t>(End, 1), D.Draw.pick({4, 16}));
  if (IsMasked && D.Draw.chance(60))
    require(D.Draw.chance(80) ? arith::CmpIPredicate::slt : arith::CmpIPredicate::sle, At, End,
            Dim);
  if (IsMasked && D.Draw.chance(D.Mix.Leans == Leaning::Indexing ? 35 : 10))
    require(widened(addIndexTest(D, addIndexFunction(D, At)), Dim));
  if (BendsLast)
    return addBoundedIndexFunction(D, At, Most);
  // A tile that wraps round the array's end needs no mask.
  if (MayOverlap && D.Mix.uses(Feature::Division) && D.Draw.chance(IsTidy ? 15 : 30))
    return addWithUniform(D, "remsi", At, std::max<int64_t>(End, 2));
  return At;
}

/// Rows lie apart, perhaps with padding, or overlap as the windows of a convolution do.
int64_t AddressWriter::strideAfter(int64_t Stride, int64_t Span) {
  if (MayOverlap && D.Draw.chance(D.Mix.Leans == Leaning::Indexing ? 45 : 10))
    return Stride * D.Draw.pick({1, 1, 1, 2, 3});
  return Stride * (Span + std::min(D.Draw.pick<int64_t>({0, 0, 0, 1, 4, 16}), Span));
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
  int64_t Stride = IsTidy ? 1 : D.Draw.pick({1, 1, 1, 2});
  // One coordinate may go through a function of its own. With more, no compiler proves anything.
  std::optional<unsigned> Bent;
  if (!Order.empty() && D.Draw.chance(D.Mix.Leans == Leaning::Indexing ? 85 : 20))
    Bent = D.Draw.pick(Order);
  for (unsigned Dim : Order) {
    int64_t Span = 0;
    Value At = coordinate(Dim, Dim == Order.back(), Dim == Bent, Span);
    if (Stride > 1 || D.Draw.chance(8))
      At = addWithUniform(D, "muli", At, Stride);
    Terms.push_back(widened(At, Dim));
    Stride = strideAfter(Stride, Span);
  }
  // A triangle, as in causal attention.
  if (IsMasked && Terms.size() > 1 && D.Draw.chance(12)) {
    Value Row = D.add<lane::IotaOp>(Index, Order[1]), Column = D.add<lane::IotaOp>(Index, Order[0]);
    const auto Relation = D.Draw.pick({arith::CmpIPredicate::sge, arith::CmpIPredicate::slt});
    require(D.add<arith::CmpIOp>(Relation, shifted(Row, D.Draw.pick({0, 0, 1, 16})), Column));
  }
  if (Terms.empty() || D.Draw.chance(30))
    Terms.push_back(addUniform(D, Index, IsTidy ? 16 : D.Draw.pick({1, 2, 4, 8, 48})));
  if (MayOverlap && !IsTidy && D.Draw.chance(25)) {
    const int64_t Most = D.Draw.pick({1, 15, 200});
    Terms.push_back(D.add<lane::LoadOp>(
        Index, makeRecipe(D.Draw, D.getContext(), lane::Pattern::Range, {0, Most})));
  }
  Value Offsets = sumInAnyOrder(Terms);
  if (IsMasked && !Mask && Offsets)
    require(addIndexTest(D, D.Draw.chance(60) ? Offsets : D.load(Index)));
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

Addresses AddressWriter::writeWindow() {
  const unsigned Rank = Index.getRank(), Moving = MayOverlap ? D.Draw.below(Rank) : 0;
  SmallVector<Value> Corner(Rank);
  SmallVector<int32_t> Extents(Rank);
  for (unsigned Turn = 1; Turn <= Rank; ++Turn) {
    const unsigned Dim = (Moving + Turn) % Rank;
    const int64_t Extent = Index.getDimSize(Dim);
    auto [Tile, Tiles] = tileAlong(Dim == Moving);
    const int64_t Start = D.Draw.chance(75) ? 0
                          : Dim + 1 == Rank ? lane::WindowAlignment
                                            : D.Draw.between(1, 8);
    Corner[Dim] = Tile ? scalar("muli", Tile, Extent)
                  : D.Mix.uses(Feature::Arguments) && D.Draw.chance(30) ? addArgument(D, Start)
                                                                        : addNumber(D, Start);
    if (Tile && Start)
      Corner[Dim] = scalar("addi", Corner[Dim], Start);
    if (Tile && Dim == Moving && !D.Scope.Counters.empty())
      Tiles *= D.Draw.between(2, 4) - (D.Mix.uses(Feature::Ranges) ? LeastCounter : 0);
    Extents[Dim] = Start + Tiles * Extent - (D.Draw.chance(50) ? 0 : D.Draw.below(Extent));
  }
  if (llvm::is_contained(Corner, Value()) ||
      productOf(ArrayRef(Extents)) > 1 << (lane::MaxElementBits - 2))
    return {};
  auto Window = lane::WindowOp::create(D, Index, lane::maskTypeOf(Index), Corner, Extents);
  addHints(D, Window);
  return D.commit(Window) ? Addresses{Window.getOffsets(), Window.getMask()} : Addresses();
}

Addresses addAddresses(Draft &D, RankedTensorType Tile, Overlap Meeting) {
  const bool IsWide = !D.allows(Feature::I32) || (D.Mix.uses(Feature::I64) && D.Draw.chance(40));
  const size_t Earlier = D.Scope.Tensors.size();
  const Addresses At =
      D.Mix.uses(Feature::Descriptors) && Tile.getRank() && D.Draw.chance(75)
          ? AddressWriter(D, Tile.clone(D.getI32Type()), Meeting).writeWindow()
          : AddressWriter(D, Tile.clone(D.getIntegerType(IsWide ? 64 : 32)), Meeting).write();
  // Later ops mostly work on data.
  if (D.Draw.chance(80))
    D.Scope.Tensors.truncate(Earlier);
  return At;
}

Value loadAt(Draft &D, RankedTensorType T, const Addresses &At, lane::RecipeAttr Recipe) {
  Value Other;
  // A descriptor fills with zeros, and so must an asynchronous copy.
  if (At.Mask && (At.Mask.getDefiningOp<lane::WindowOp>() || D.Mix.Leans == Leaning::Multiplying) &&
      D.Draw.chance(90))
    Other = D.splat(T, 0);
  else if (At.Mask)
    Other = D.Draw.chance(75) ? D.splat(T, D.Draw.pick({0, 0, 1, -1, 3})) : D.operand(T);
  if (!At.Offsets || (At.Mask && !Other) || T.getElementType().isInteger(1))
    return {};
  auto Load = lane::LoadAtOp::create(D, T, Recipe, /*length=*/1, At.Offsets, At.Mask, Other);
  addHints(D, Load);
  return D.commit(Load) ? Load.getValue() : Value();
}

} // namespace lanesmith
