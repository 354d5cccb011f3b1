#include "ir/layout/Layout.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace lanesmith {

llvm::StringRef levelName(Level L) {
  static constexpr std::array<llvm::StringRef, 4> Names = {"register", "lane", "warp", "block"};
  return Names[static_cast<unsigned>(L)];
}

unsigned Shape::bits(unsigned Dim) const { return std::countr_zero<uint64_t>(Extents[Dim]); }

unsigned Shape::bitsFrom(unsigned Dim) const {
  unsigned Total = 0;
  for (; Dim < rank(); ++Dim)
    Total += bits(Dim);
  return Total;
}

Bits Shape::index(llvm::ArrayRef<int64_t> At) const {
  Bits Index = 0;
  for (unsigned Dim = 0; Dim < rank(); ++Dim)
    Index = Index << bits(Dim) | At[Dim];
  return Index;
}

Coordinates Shape::coordinates(Bits Index) const {
  Coordinates At;
  for (unsigned Dim = 0; Dim < rank(); ++Dim)
    At.push_back(coordinate(Index, Dim));
  return At;
}

Shape Shape::without(unsigned Dim) const {
  Shape Result = *this;
  Result.Extents.erase(Result.Extents.begin() + Dim);
  return Result;
}

Shape Shape::withExtent(unsigned Dim, int64_t Extent) const {
  Shape Result = *this;
  Result.Extents[Dim] = Extent;
  return Result;
}

Bits Shape::indexWithout(Bits Index, unsigned Dim) const {
  return (Index >> bitsFrom(Dim)) << shift(Dim) | (Index & lowBits(shift(Dim)));
}

Layout Layout::scalar(unsigned WarpBits, unsigned BlockBits) {
  Layout Result;
  Result[Level::Lane].resize(LaneBits);
  Result[Level::Warp].resize(WarpBits);
  Result[Level::Block].resize(BlockBits);
  return Result;
}

unsigned Layout::offset(Level L) const {
  unsigned Offset = 0;
  for (Level Inner : AllLevels)
    if (Inner < L)
      Offset += (*this)[Inner].size();
  return Offset;
}

Bits Layout::field(Bits Location, Level L) const {
  return Location >> offset(L) & lowBits((*this)[L].size());
}

LinearMap Layout::map() const {
  BitsList Columns = (*this)[Level::Register];
  Columns.append(threadBases());
  return {Columns, TensorShape.indexBits()};
}

BitsList Layout::threadBases() const {
  BitsList Columns;
  for (Level L : ThreadLevels)
    Columns.append((*this)[L]);
  return Columns;
}

Layout Layout::transformed(const Shape &NewShape, llvm::function_ref<Bits(Bits)> Image) const {
  Layout Result(NewShape);
  for (Level L : AllLevels)
    for (Bits Basis : (*this)[L])
      Result[L].push_back(Image(Basis));
  return Result;
}

Layout Layout::slice(unsigned Dim) const {
  Layout Result = transformed(TensorShape.without(Dim),
                              [&](Bits Basis) { return TensorShape.indexWithout(Basis, Dim); });
  llvm::erase(Result[Level::Register], 0);
  return Result;
}

Layout Layout::transposed(llvm::ArrayRef<int32_t> Order) const {
  auto InOrder = [&](llvm::ArrayRef<int64_t> Values) {
    Coordinates Result;
    for (int32_t Dim : Order)
      Result.push_back(Values[Dim]);
    return Result;
  };
  const Shape To(InOrder(TensorShape.extents()));
  return transformed(To,
                     [&](Bits Basis) { return To.index(InOrder(TensorShape.coordinates(Basis))); });
}

Layout Layout::product(const Layout &Outer) const {
  auto Scaled = [&](Coordinates Values) {
    for (auto [Value, Tile] : llvm::zip_equal(Values, TensorShape.extents()))
      Value *= Tile;
    return Values;
  };
  Shape Whole(Scaled(Coordinates(Outer.shape().extents())));
  Layout Result =
      transformed(Whole, [&](Bits Basis) { return Whole.index(TensorShape.coordinates(Basis)); });
  for (Level L : AllLevels)
    for (Bits Basis : Outer[L])
      Result[L].push_back(Whole.index(Scaled(Outer.shape().coordinates(Basis))));
  return Result;
}

bool Layout::isPermutation() const {
  Bits Seen = 0;
  for (const BitsList &List : Bases)
    for (Bits Basis : List) {
      if (std::popcount(Basis) > 1 || Seen & Basis)
        return false;
      Seen |= Basis;
    }
  return true;
}

bool Layout::hasZeroBasis() const {
  return llvm::any_of(Bases, [](const BitsList &List) { return llvm::is_contained(List, 0); });
}

unsigned Layout::axisBitsWithin(unsigned Dim, Level Within) const {
  Span Whole, Kept;
  for (Level L : AllLevels)
    if (L <= Within)
      for (Bits Basis : (*this)[L]) {
        Whole.insert(Basis);
        Kept.insert(Basis & ~TensorShape.mask(Dim));
      }
  return Whole.rank() - Kept.rank();
}

LinearMap nearestSource(const Layout &From, const Layout &To) {
  // A span prefers its earlier vectors, so each solution stays in the innermost levels that it can.
  LinearMap Source = From.map();
  Span Held(Source.columns());
  BitsList Columns;
  for (Bits Basis : To[Level::Register])
    Columns.push_back(*Held.solve(Basis));
  for (Level L : ThreadLevels)
    for (auto [I, Basis] : llvm::enumerate(To[L]))
      Columns.push_back(bit(From.offset(L) + I) ^ *Held.solve(Basis ^ From[L][I]));
  return {Columns, Source.inputBits()};
}

Level conversionReach(const Layout &From, const Layout &To) {
  LinearMap Source = nearestSource(From, To);
  unsigned FromRegisters = From.offset(Level::Lane), ToRegisters = To.offset(Level::Lane);
  Bits Crossed = 0;
  for (auto [I, Column] : llvm::enumerate(Source.columns()))
    Crossed |= Column ^ (bit(I) >> ToRegisters << FromRegisters);
  Level Reach = Level::Register;
  for (Level L : ThreadLevels)
    if (From.field(Crossed, L))
      Reach = L;
  return Reach;
}

} // namespace lanesmith
