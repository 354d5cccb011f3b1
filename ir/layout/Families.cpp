#include "ir/layout/Families.h"

#include "llvm/ADT/STLExtras.h"

namespace lanesmith {

/// A layout in which `Count` bits of `L` run along `Dim`.
static Layout line(unsigned Rank, Level L, unsigned Dim, unsigned Count) {
  Layout Result(Shape(Coordinates(Rank, 1)).withExtent(Dim, bit(Count)));
  Result[L] = BitsList(LinearMap::identity(Count).columns());
  return Result;
}

static Layout tiled(Layout Tile, const Blocking &B, llvm::ArrayRef<Level> Levels) {
  for (Level L : Levels)
    for (unsigned Dim : B.Order)
      Tile =
          Tile.product(line(B.Order.size(), L, Dim, B.BitsPerDim[static_cast<unsigned>(L)][Dim]));
  return Tile;
}

static Layout fitted(Layout Tile, const Shape &S, llvm::ArrayRef<unsigned> Order) {
  for (unsigned Dim : Order)
    if (S.bits(Dim) > Tile.shape().bits(Dim))
      Tile =
          Tile.product(line(S.rank(), Level::Register, Dim, S.bits(Dim) - Tile.shape().bits(Dim)));
  return Tile.transformed(S, [&](Bits Basis) {
    Coordinates At = Tile.shape().coordinates(Basis);
    for (auto [Value, Extent] : llvm::zip_equal(At, S.extents()))
      Value %= Extent;
    return S.index(At);
  });
}

Layout blockedLayout(const Shape &S, const Blocking &B) {
  return fitted(tiled(Layout(Shape(Coordinates(S.rank(), 1))), B, AllLevels), S, B.Order);
}

static Layout accumulatorTile(unsigned Rank) {
  unsigned Row = Rank - 2, Column = Rank - 1;
  return line(Rank, Level::Register, Column, 1)
      .product(line(Rank, Level::Lane, Column, 2))
      .product(line(Rank, Level::Lane, Row, 3))
      .product(line(Rank, Level::Register, Row, 1));
}

Layout mmaLayout(const Shape &S, const Blocking &B) {
  return fitted(tiled(accumulatorTile(S.rank()), B, {Level::Warp, Level::Block}), S, B.Order);
}

/// Whether the lanes and the warps each hold one ascending run of the bits of `Dim`.
static bool isInRuns(const Layout &L, unsigned Dim) {
  Bits Highest = 0;
  for (Level At : {Level::Lane, Level::Warp}) {
    std::optional<size_t> Previous;
    for (auto [I, Basis] : llvm::enumerate(L[At])) {
      if (!(Basis & L.shape().mask(Dim)))
        continue;
      if (Previous ? I != *Previous + 1 || Basis != Highest << 1 : Basis < Highest)
        return false;
      Previous = I;
      Highest = Basis;
    }
  }
  return true;
}

static bool hasAccumulatorLanes(const Layout &L) {
  const Shape &S = L.shape();
  if (S.rank() < 2)
    return false;
  Layout Tile = accumulatorTile(S.rank());
  for (auto [Own, Wanted] : llvm::zip_equal(L[Level::Lane], Tile[Level::Lane]))
    if (S.coordinates(Own) != Tile.shape().coordinates(Wanted))
      return false;
  return true;
}

LayoutFamily familyOf(const Layout &L) {
  if (!L.isPermutation())
    return LayoutFamily::Xor;
  for (unsigned Dim = 0; Dim < L.shape().rank(); ++Dim)
    if (!isInRuns(L, Dim))
      return LayoutFamily::Scrambled;
  return hasAccumulatorLanes(L) ? LayoutFamily::Mma : LayoutFamily::Blocked;
}

} // namespace lanesmith
