#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith {

/// How the bits of an element, zero-extended to 64, stand for a number.
class ElementType {
public:
  explicit ElementType(mlir::Type T);

  bool isFloat() const { return Semantics != nullptr; }
  unsigned width() const { return Width; }
  unsigned bytes() const { return (Width + 7) / 8; }
  uint64_t signBit() const { return bit(Width - 1); }
  uint64_t wrap(uint64_t Value) const { return Value & llvm::maskTrailingOnes<uint64_t>(Width); }
  int64_t asSigned(uint64_t Value) const { return llvm::SignExtend64(Value, Width); }

  /// Significant bits, the implicit one included.
  unsigned precision() const { return llvm::APFloat::semanticsPrecision(*Semantics); }
  double largest() const { return llvm::APFloat::getLargest(*Semantics).convertToDouble(); }
  double smallestNormal() const {
    return llvm::APFloat::getSmallestNormalized(*Semantics).convertToDouble();
  }
  uint64_t infinity() const { return (signBit() - 1) & ~lowBits(precision() - 1); }
  bool isNan(uint64_t Value) const { return isFloat() && (Value & ~signBit()) > infinity(); }
  bool isSignalling(uint64_t Value) const {
    return isNan(Value) && !(Value & bit(precision() - 2));
  }
  bool isZero(uint64_t Value) const { return !(Value & ~signBit()); }

  llvm::APFloat asFloat(uint64_t Value) const { return {*Semantics, llvm::APInt(Width, Value)}; }
  double asDouble(uint64_t Value) const;
  uint64_t nearest(double Value) const;
  /// The nearest floats that are no greater, and no less.
  uint64_t below(long double Value) const;
  uint64_t above(long double Value) const { return below(-Value) ^ signBit(); }
  /// None if the type would have to round.
  std::optional<uint64_t> exactly(double Value) const;
  /// The integer wrapped, or the nearest float.
  uint64_t fromInteger(int64_t Value) const;

  uint64_t load(const uint8_t *From) const;
  void store(uint64_t Value, uint8_t *To) const;

  /// For people: the number, then its bits.
  std::string describe(uint64_t Value) const;

  bool operator==(const ElementType &) const = default;

private:
  unsigned Width;
  const llvm::fltSemantics *Semantics = nullptr;
};

} // namespace lanesmith
