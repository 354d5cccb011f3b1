#pragma once

// The arithmetic that all tensor cores share. PTX leaves the order and rounding of a sum open. Here
// the products are added in order of depth, in f32 and to nearest.

#include "device/simulator/machine/Machine.h"
#include "device/simulator/ops/tensor/Elements.h"

#include <bitset>

namespace lanesmith::sim {

/// A or B, as its bytes lie: `Extent` runs of `Depth` elements, or if transposed the other way
/// round.
struct PackedFactor {
  static constexpr unsigned MaxExtent = 256, MaxDepth = 64, MaxBytes = 32 * MaxExtent;

  PackedFactor(Encoding Format, unsigned Extent, unsigned Depth, bool IsTransposed = false)
      : Format(Format), Extent(Extent), Depth(Depth), IsTransposed(IsTransposed) {}

  unsigned size() const { return Extent * Depth * Format.bits() / 8; }
  /// Where to put unknown bits, which have this origin.
  uint8_t *unknownBits(OriginId From) {
    if (!Origin)
      std::memset(Unknown.data(), 0, size());
    Origin = Origins::prefer(Origin, From);
    return Unknown.data();
  }

  const Encoding Format;
  const unsigned Extent, Depth;
  const bool IsTransposed;
  /// Zero if all bits are known.
  OriginId Origin = 0;
  bool IsApproximate = false;
  alignas(32) std::array<uint8_t, MaxBytes> Data, Unknown;
};

/// The same as numbers.
struct Factor {
  static constexpr unsigned MaxScales = 4;

  /// The right-hand factor of `accumulate` must be transposed.
  Factor(const Machine &M, const PackedFactor &From, bool MustBeTransposed);

  float at(unsigned Index, unsigned Step) const {
    return Values[IsTransposed ? Step * Extent + Index : Index * Depth + Step];
  }
  void negate();
  /// `Bits` has a scale in each of its low `NumScales` bytes.
  void setScales(unsigned Index, const Datum &Bits, bool AreUe4m3);

  const unsigned Extent, Depth;
  bool IsTransposed;
  /// The rows or columns that hold an unknown element.
  std::bitset<PackedFactor::MaxExtent> Unknown;
  OriginId Origin;
  bool IsApproximate;
  /// Each scales an equal part of the depth.
  unsigned NumScales = 0;
  std::array<std::array<float, MaxScales>, PackedFactor::MaxExtent> Scales;
  alignas(32) std::array<float, PackedFactor::MaxExtent * PackedFactor::MaxDepth> Values;
};

/// Some rows or columns of a factor: a multiple of eight.
struct FactorPart {
  FactorPart(const Factor &Whole) : FactorPart(Whole, 0, Whole.Extent) {}
  FactorPart(const Factor &Whole, unsigned First, unsigned Count)
      : Of(Whole), First(First), Count(Count) {}

  const Factor &Of;
  unsigned First, Count;
};

enum class Accumulator : uint8_t { F32, F16, S32 };

/// A word for each element, with a row for each of the left factor's.
struct Sums {
  Accumulator Type;
  uint32_t *Words;
  /// May be null if nothing is unknown, here or in the factors.
  uint32_t *Unknown;
  size_t Stride;
  /// What the old values are multiplied by. With zero, they are not read.
  float Weight = 1;
  bool Saturates = false;
  /// The bits of a sum that every GPU keeps, if that is fewer than its type has. Only GPUs
  /// that keep all have scales.
  unsigned Precision = 24;
};

/// Adds the product to the sums. False if approximations are tracked, and a legal order or
/// precision might give other bits.
bool accumulate(const Machine &M, FactorPart Left, FactorPart Right, const Sums &Into);

} // namespace lanesmith::sim
