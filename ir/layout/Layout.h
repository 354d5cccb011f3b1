#pragma once

#include "ir/layout/LinearMap.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <array>

namespace lanesmith {

/// The hardware coordinates, innermost first.
enum class Level { Register, Lane, Warp, Block };
inline constexpr std::array AllLevels = {Level::Register, Level::Lane, Level::Warp, Level::Block};
inline constexpr std::array ThreadLevels = {Level::Lane, Level::Warp, Level::Block};
llvm::StringRef levelName(Level L);

inline constexpr unsigned LaneBits = 5;
inline constexpr unsigned WarpSize = 1U << LaneBits;

using Coordinates = llvm::SmallVector<int64_t, 4>;

/// Extents that are powers of two. An element's index is row-major, so each dimension is a field
/// of its bits.
class Shape {
public:
  Shape() = default;
  explicit Shape(llvm::ArrayRef<int64_t> Extents) : Extents(Extents) {}

  llvm::ArrayRef<int64_t> extents() const { return Extents; }
  unsigned rank() const { return Extents.size(); }
  unsigned indexBits() const { return bitsFrom(0); }
  uint64_t size() const { return bit(indexBits()); }

  unsigned bits(unsigned Dim) const;
  unsigned shift(unsigned Dim) const { return bitsFrom(Dim + 1); }
  Bits mask(unsigned Dim) const { return lowBits(bits(Dim)) << shift(Dim); }
  Bits coordinate(Bits Index, unsigned Dim) const { return (Index & mask(Dim)) >> shift(Dim); }

  Bits index(llvm::ArrayRef<int64_t> At) const;
  Coordinates coordinates(Bits Index) const;

  Shape without(unsigned Dim) const;
  Shape withExtent(unsigned Dim, int64_t Extent) const;
  /// Where `Index` falls in `without(Dim)`.
  Bits indexWithout(Bits Index, unsigned Dim) const;

  bool operator==(const Shape &) const = default;

private:
  unsigned bitsFrom(unsigned Dim) const;

  Coordinates Extents;
};

/// Says which element of a tensor each register of each thread holds: the sum of the bases of the
/// set bits of its location. A location has the register in its low bits, then lane, warp and
/// block.
class Layout {
public:
  Layout() = default;
  explicit Layout(Shape S) : TensorShape(std::move(S)) {}
  /// Every thread holds the one element of a rank-0 tensor.
  static Layout scalar(unsigned WarpBits, unsigned BlockBits);

  const Shape &shape() const { return TensorShape; }
  const BitsList &operator[](Level L) const { return Bases[static_cast<unsigned>(L)]; }
  BitsList &operator[](Level L) { return Bases[static_cast<unsigned>(L)]; }

  unsigned numRegisters() const { return bit((*this)[Level::Register].size()); }
  /// Where the bits of `L` start in a location.
  unsigned offset(Level L) const;
  /// The part of `Location` that lies in `L`.
  Bits field(Bits Location, Level L) const;

  /// From locations to element indices.
  LinearMap map() const;
  /// The bases of lane, warp and block: with register 0, from threads of the cluster to indices.
  BitsList threadBases() const;
  Bits apply(Bits Location) const { return map().apply(Location); }

  /// Replaces each basis by its image, an index into `NewShape`.
  Layout transformed(const Shape &NewShape, llvm::function_ref<Bits(Bits)> Image) const;
  /// The same registers, as a tensor of another shape with as many elements.
  Layout reshaped(const Shape &NewShape) const { return transformed(NewShape, std::identity()); }
  /// The layout of a reduction along `Dim`. Register bases that become zero are dropped.
  Layout slice(unsigned Dim) const;
  /// Dimension I of the result is dimension `Order[I]` of this.
  Layout transposed(llvm::ArrayRef<int32_t> Order) const;
  /// Tiles this layout by `Outer`, of the same rank, which takes the higher bits of every level and
  /// every dimension.
  Layout product(const Layout &Outer) const;

  /// Whether the nonzero bases are distinct single bits.
  bool isPermutation() const;
  bool hasZeroBasis() const;
  /// How many bits of `Dim` can vary among the locations that differ only up to level `Within`,
  /// while the other dimensions stay fixed.
  unsigned axisBitsWithin(unsigned Dim, Level Within) const;

  bool operator==(const Layout &) const = default;

private:
  Shape TensorShape;
  std::array<BitsList, AllLevels.size()> Bases;
};

/// The bits of a thread's number that only choose among copies.
inline Bits copyingThreads(const Layout &L) { return L.map().freeBits() >> L.offset(Level::Lane); }

/// From each location of `To` to a nearest location of `From` that holds the same element.
LinearMap nearestSource(const Layout &From, const Layout &To);

/// The outermost level that some element must cross to get from `From` to `To`.
Level conversionReach(const Layout &From, const Layout &To);

} // namespace lanesmith
