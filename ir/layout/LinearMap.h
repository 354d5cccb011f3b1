#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <optional>

namespace lanesmith {

/// A vector over F2: addition is XOR.
using Bits = uint64_t;
using BitsList = llvm::SmallVector<Bits, 8>;

constexpr Bits bit(unsigned Position) { return Bits{1} << Position; }
constexpr Bits lowBits(unsigned Count) { return bit(Count) - 1; }

/// A subspace, grown one vector at a time. Each vector carries a tag that is added along with it,
/// so a span is also a partial linear map from vectors to tags.
class Span {
public:
  Span() = default;
  /// Tags `Vectors[I]` with bit I.
  explicit Span(llvm::ArrayRef<Bits> Vectors);

  /// Returns false, and changes nothing, if the span already holds `Vector`.
  bool insert(Bits Vector, Bits Tag = 0);
  /// The summed tags of the inserted vectors that sum to `Vector`.
  std::optional<Bits> solve(Bits Vector) const;
  bool contains(Bits Vector) const { return solve(Vector).has_value(); }
  unsigned rank() const { return Rows.size(); }

private:
  struct Row {
    Bits Vector, Tag;
  };
  Row eliminate(Row R) const;

  /// No row has the lowest set bit of an earlier one.
  llvm::SmallVector<Row, 16> Rows;
};

/// A linear map over F2, given by the image of each input bit. At most 63 bits on either side.
class LinearMap {
public:
  LinearMap() = default;
  LinearMap(llvm::ArrayRef<Bits> Columns, unsigned OutputBits);
  static LinearMap identity(unsigned Size);

  llvm::ArrayRef<Bits> columns() const { return Columns; }
  unsigned inputBits() const { return Columns.size(); }
  unsigned outputBits() const { return OutputBits; }

  Bits apply(Bits Input) const;
  /// A right inverse, which leaves the free bits zero. None if the map is not surjective.
  std::optional<LinearMap> invert() const;
  /// The two maps side by side, with `High` on the higher input and output bits.
  LinearMap product(const LinearMap &High) const;

  unsigned rank() const { return Span(Columns).rank(); }
  bool isSurjective() const { return rank() == OutputBits; }
  /// The input bits that reach nothing that lower bits do not: they only choose among copies.
  Bits freeBits() const;
  /// A basis of the inputs that map to zero: for each free bit, one whose highest bit it is.
  BitsList kernel() const;

  bool operator==(const LinearMap &) const = default;

private:
  BitsList Columns;
  unsigned OutputBits = 0;
};

/// The sum of the `Vectors` that the set bits of `Choice` select.
Bits sumOf(llvm::ArrayRef<Bits> Vectors, Bits Choice);

} // namespace lanesmith
