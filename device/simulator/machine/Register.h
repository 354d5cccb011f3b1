#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace lanesmith::sim {

static_assert(std::endian::native == std::endian::little, "memory is copied to registers as is");

inline constexpr unsigned WarpSize = 32;

using LaneMask = uint32_t;
inline constexpr LaneMask AllLanes = ~LaneMask{0};

/// One word for each lane.
using Plane = std::array<uint32_t, WarpSize>;

/// Where an unknown value came from; see `Origins`.
using OriginId = uint32_t;

/// What unwritten registers and memory hold. Fixed, so that runs repeat.
inline constexpr uint32_t JunkWord = 0xCDCDCDCD;

constexpr LaneMask laneBit(unsigned Lane) { return LaneMask{1} << Lane; }
constexpr unsigned firstLane(LaneMask Lanes) { return std::countr_zero(Lanes); }

/// `for (unsigned Lane : LanesOf(Mask))` visits the set bits, lowest first.
class LanesOf {
public:
  explicit LanesOf(LaneMask Lanes) : Remaining(Lanes) {}

  LanesOf begin() const { return *this; }
  LanesOf end() const { return LanesOf(0); }
  unsigned operator*() const { return firstLane(Remaining); }
  void operator++() { Remaining &= Remaining - 1; }
  bool operator==(const LanesOf &) const = default;

private:
  LaneMask Remaining;
};

/// A table instead of a shift, because loops over it vectorize on any host.
inline constexpr Plane LaneBits = [] {
  Plane Bits;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Bits[Lane] = laneBit(Lane);
  return Bits;
}();

/// The lanes for which `Holds(Lane)`. It is asked about all 32.
template <class Predicate>
[[gnu::always_inline]] inline LaneMask lanesWhere(Predicate Holds) {
  LaneMask Lanes = 0;
#pragma clang loop unroll(disable)
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Lanes |= LaneBits[Lane] & -static_cast<uint32_t>(Holds(Lane));
  return Lanes;
}

/// The plane of `WordOf(Lane)`.
template <class Function>
[[gnu::always_inline]] inline Plane planeOf(Function WordOf) {
  Plane Words;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Words[Lane] = WordOf(Lane);
  return Words;
}

[[gnu::always_inline]] inline Plane splat(uint32_t Word) {
  return planeOf([=](unsigned) { return Word; });
}

[[gnu::always_inline]] inline void assign(Plane &To, const Plane &From, LaneMask Lanes) {
  if (Lanes == AllLanes) {
    To = From;
    return;
  }
  To = planeOf([&](unsigned Lane) {
    uint32_t Chosen = -static_cast<uint32_t>((Lanes & LaneBits[Lane]) != 0);
    return (From[Lane] & Chosen) | (To[Lane] & ~Chosen);
  });
}

/// Up to 64 bits of one lane, and which of them are unknown.
struct Datum {
  uint64_t Value = 0, Unknown = 0;
  OriginId Origin = 0;
};

/// A 32-bit register of a warp. A narrower value is in the low bits, and the rest mean nothing.
struct alignas(64) Register {
  Plane Value;
  /// The lanes that may have unknown bits. `Unknown` and `Origin` mean nothing for the others, so
  /// an instruction on known values never touches them.
  LaneMask Tainted;
  Plane Unknown, Origin;

  uint32_t unknown(unsigned Lane) const { return Tainted & laneBit(Lane) ? Unknown[Lane] : 0; }

  [[gnu::always_inline]] Plane unknownPlane() const {
    return planeOf([&](unsigned Lane) {
      return Unknown[Lane] & -static_cast<uint32_t>((Tainted & LaneBits[Lane]) != 0);
    });
  }

  void setUnknown(unsigned Lane, uint32_t Bits, OriginId From) {
    Tainted = Bits ? Tainted | laneBit(Lane) : Tainted & ~laneBit(Lane);
    Unknown[Lane] = Bits;
    Origin[Lane] = From;
  }

  [[gnu::always_inline]] void setUnknown(const Plane &Bits, const Plane &From, LaneMask Lanes) {
    LaneMask Affected = lanesWhere([&](unsigned Lane) { return Bits[Lane] != 0; });
    assign(Origin, From, Lanes);
    assign(Unknown, Bits, Lanes);
    Tainted = (Tainted & ~Lanes) | (Affected & Lanes);
  }

  [[gnu::always_inline]] void setKnown(const Plane &Words, LaneMask Lanes) {
    assign(Value, Words, Lanes);
    Tainted &= ~Lanes;
  }

  [[gnu::always_inline]] void setUnwritten(OriginId From, LaneMask Lanes) {
    assign(Value, splat(JunkWord), Lanes);
    assign(Unknown, splat(~0U), Lanes);
    assign(Origin, splat(From), Lanes);
    Tainted |= Lanes;
  }

  [[gnu::always_inline]] void copy(const Register &From, LaneMask Lanes) {
    assign(Value, From.Value, Lanes);
    if (From.Tainted & Lanes) {
      assign(Unknown, From.Unknown, Lanes);
      assign(Origin, From.Origin, Lanes);
    }
    Tainted = (Tainted & ~Lanes) | (From.Tainted & Lanes);
  }
};

} // namespace lanesmith::sim
