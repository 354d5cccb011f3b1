#pragma once

#include "device/launch/Launch.h"

#include "llvm/ADT/APFloat.h"

namespace lanesmith {

/// Reads and orders the elements of a span. A value is its bits, zero-extended.
struct NumberFormat {
  static llvm::ArrayRef<NumberFormat> all();
  static const NumberFormat &of(NumberType Type) { return all()[static_cast<unsigned>(Type)]; }

  uint64_t load(const Bytes &From, uint64_t Offset) const;
  void store(uint64_t Value, Bytes &To, uint64_t Offset) const;

  /// The bits after a float's binary point; 0 for an integer.
  unsigned fractionBits() const;
  bool isNan(uint64_t Value) const;
  /// Neighbouring values have neighbouring ranks: -0 comes just before +0, and the NaNs lie beyond
  /// the infinities.
  int64_t rank(uint64_t Value) const;
  uint64_t withRank(int64_t Rank) const;

  /// For people: the number, then its bits.
  std::string describe(uint64_t Value) const;

  NumberType Type;
  llvm::StringRef Name;
  unsigned Size;
  std::optional<llvm::APFloat::Semantics> Float;
};

/// Whether `Value` lies between the `Least` and the `Most` at `Offset` of a buffer that has them.
bool isWithinBounds(const Buffer &B, const NumberFormat &Format, uint64_t Offset, uint64_t Value);

} // namespace lanesmith
