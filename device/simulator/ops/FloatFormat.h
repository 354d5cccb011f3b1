#pragma once

#include "device/simulator/ptx/Instruction.h"

namespace lanesmith::sim {

/// A binary floating-point format, for exact work on one value at a time.
struct FloatFormat {
  unsigned ExponentBits, FractionBits;
  /// If not, as in e4m3, the top exponent holds numbers too, and only all ones is NaN.
  bool HasInfinity = true;

  constexpr unsigned bits() const { return 1 + ExponentBits + FractionBits; }
  constexpr int bias() const { return (1 << (ExponentBits - 1)) - 1; }
  constexpr uint64_t sign() const { return uint64_t{1} << (bits() - 1); }
  constexpr uint64_t leastNormal() const { return uint64_t{1} << FractionBits; }
  constexpr uint64_t infinity() const { return sign() - leastNormal(); }
  constexpr uint64_t greatestFinite() const { return (HasInfinity ? infinity() : sign() - 1) - 1; }
  constexpr uint64_t one() const { return static_cast<uint64_t>(bias()) << FractionBits; }
  constexpr uint64_t quietBit() const { return leastNormal() >> 1; }
  constexpr uint64_t canonicalNaN() const { return sign() - 1; }

  constexpr uint64_t magnitude(uint64_t Bits) const { return Bits & (sign() - 1); }
  constexpr bool isNaN(uint64_t Bits) const {
    return magnitude(Bits) > greatestFinite() + HasInfinity;
  }
  constexpr uint64_t flushed(uint64_t Bits) const {
    return magnitude(Bits) < leastNormal() ? Bits & sign() : Bits;
  }

  /// Exact. Every NaN gives the same one.
  double decode(uint64_t Bits) const;
  /// Every NaN gives the canonical one. With no infinity, what is too large gives the greatest.
  uint64_t encode(double Value, Rounding Mode) const;
  /// `Significand` times two to the `Exponent`.
  uint64_t encode(bool Negative, uint64_t Significand, int Exponent, Rounding Mode) const;

  /// What `.ftz`, `.sat`, `.relu` and `.satfinite` make of a result.
  uint64_t finish(uint64_t Bits, const Modifiers &Mods) const;

  constexpr bool operator==(const FloatFormat &) const = default;
};

inline constexpr FloatFormat Half{5, 10}, BFloat{8, 7}, Single{8, 23}, Double{11, 52};

/// Of one element. A tf32 has the top 19 bits of its word.
constexpr FloatFormat formatOf(Type T) {
  switch (T) {
  case Type::F16:
  case Type::F16x2:
    return Half;
  case Type::BF16:
  case Type::BF16x2:
    return BFloat;
  case Type::F64:
    return Double;
  case Type::TF32:
    return {8, 10};
  case Type::E4M3x2:
    return {4, 3, false};
  case Type::E5M2x2:
    return {5, 2};
  default:
    return Single;
  }
}

enum class FloatOperation : uint8_t { Add, Subtract, Multiply, MultiplyAdd, Divide, SquareRoot };

/// Correctly rounded. Sources that the operation does not have must be zero.
uint64_t calculate(FloatOperation Operation, FloatFormat Format, Rounding Mode, uint64_t A,
                   uint64_t B, uint64_t C = 0);

/// The NaN that an f64 operation gives: a source's, quietened, or else the default one. The other
/// formats always give the canonical NaN.
constexpr uint64_t doubleNaN(uint64_t A, uint64_t B = 0, uint64_t C = 0) {
  uint64_t Chosen = Double.sign() | Double.infinity();
  for (uint64_t Source : {A, C, B})
    Chosen = Double.isNaN(Source) ? Source : Chosen;
  return Chosen | Double.quietBit();
}

/// `min` and `max`: -0 is below +0, and a lone NaN is passed over unless `KeepNaN`.
template <class Bits>
[[gnu::always_inline]] constexpr Bits floatExtreme(FloatFormat Format, bool IsMax, bool KeepNaN,
                                                   Bits A, Bits B) {
  Bits Sign = Format.sign(), Infinity = Format.infinity();
  auto Rank = [=](Bits X) -> Bits { return X & Sign ? ~X & (Sign - 1) : X | Sign; };
  bool ANaN = (A & (Sign - 1)) > Infinity, BNaN = (B & (Sign - 1)) > Infinity;
  Bits NaN = Format == Double ? B | Format.quietBit() : Format.canonicalNaN();
  Bits Chosen = BNaN | (!ANaN & ((Rank(A) < Rank(B)) != IsMax)) ? A : B;
  return (KeepNaN ? ANaN | BNaN : ANaN & BNaN) ? NaN : Chosen;
}

} // namespace lanesmith::sim
