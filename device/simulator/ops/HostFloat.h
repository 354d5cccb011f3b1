#pragma once

// Each format as one of the host's, for loops over the lanes: free of branches, and only for
// rounding to nearest. A sum or product of two 16-bit floats may be rounded to f32 first.

#include "device/simulator/ops/FloatFormat.h"

namespace lanesmith::sim {

/// `Single.flushed`, in 32 bits.
constexpr uint32_t flushedSingle(uint32_t Bits) {
  return Bits & 0x7F800000 ? Bits : Bits & 0x80000000;
}

struct HostSingle {
  using Bits = uint32_t;
  static constexpr FloatFormat Format = Single;

  static float decode(Bits Value) { return std::bit_cast<float>(Value); }
  static Bits encode(float Value, auto...) {
    return Value != Value ? Format.canonicalNaN() : std::bit_cast<Bits>(Value);
  }
};

struct HostDouble {
  using Bits = uint64_t;
  static constexpr FloatFormat Format = Double;

  static double decode(Bits Value) { return std::bit_cast<double>(Value); }
  static Bits encode(double Value, auto... Sources) {
    Bits NaN = doubleNaN(Sources...);
    return Value != Value ? NaN : std::bit_cast<Bits>(Value);
  }
};

struct HostBFloat {
  using Bits = uint16_t;
  static constexpr FloatFormat Format = BFloat;

  static float decode(Bits Value) { return std::bit_cast<float>(uint32_t{Value} << 16); }
  static Bits encode(float Value, auto...) {
    auto Word = std::bit_cast<uint32_t>(Value);
    return Value != Value ? Format.canonicalNaN() : (Word + 0x7FFF + (Word >> 16 & 1)) >> 16;
  }
};

struct HostHalf {
  using Bits = uint16_t;
  static constexpr FloatFormat Format = Half;

  /// The difference between the two biases, in place in an f32.
  static constexpr uint32_t Rebias = (Single.bias() - Half.bias()) << Single.FractionBits;

  static float decode(Bits Value) {
    uint32_t Magnitude = Value & 0x7FFF;
    uint32_t Normal = (Magnitude << 13) + (Magnitude >= 0x7C00 ? 2 * Rebias : Rebias);
    auto Subnormal = std::bit_cast<uint32_t>(static_cast<int32_t>(Magnitude) * 0x1p-24F);
    return std::bit_cast<float>((Magnitude < 0x400 ? Subnormal : Normal) | (Value & 0x8000U) << 16);
  }

  static Bits encode(float Value, auto...) {
    auto Word = std::bit_cast<uint32_t>(Value);
    uint32_t Magnitude = Word & 0x7FFFFFFF;
    // The last place of 0.5 is that of a subnormal half, so the host's adder does the rounding.
    uint32_t Subnormal = std::bit_cast<uint32_t>(std::bit_cast<float>(Magnitude) + 0.5F) & 0x7FF;
    uint32_t Normal = std::min((Magnitude - Rebias + 0xFFF + (Magnitude >> 13 & 1)) >> 13, 0x7C00U);
    uint32_t Rounded = Magnitude < std::bit_cast<uint32_t>(0x1p-14F) ? Subnormal : Normal;
    return Value != Value ? Format.canonicalNaN() : Rounded | (Word >> 16 & 0x8000);
  }
};

/// Calls `Use(Host())` for the elements of `T`.
template <class Callback>
void withHostFloat(Type T, Callback Use) {
  FloatFormat Format = formatOf(T);
  if (Format == Half)
    return Use(HostHalf());
  if (Format == BFloat)
    return Use(HostBFloat());
  return Format == Single ? Use(HostSingle()) : Use(HostDouble());
}

} // namespace lanesmith::sim
