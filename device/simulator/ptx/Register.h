#pragma once

#include <array>
#include <bit>
#include <cstdint>

// For a loop over the lanes: keeps it whole until it is vectorized, and then leaves no loop.
#if defined(__clang__)
#define LANESMITH_VECTOR_LOOP _Pragma("clang loop unroll(disable) vectorize_width(32)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define LANESMITH_VECTOR_LOOP
#endif

namespace lanesmith::sim {

static_assert(std::endian::native == std::endian::little, "memory is copied to registers as is");

inline constexpr unsigned WarpSize = 32;

using LaneMask = uint32_t;
inline constexpr LaneMask AllLanes = ~LaneMask{0};

/// One word for each lane.
struct alignas(32) Plane : std::array<uint32_t, WarpSize> {};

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

/// A quarter of a plane, as one of the host's vectors or two.
using Quarter [[gnu::vector_size(32), gnu::may_alias]] = uint32_t;

/// The plane of `WordOf(Lane)`.
template <class Function>
[[gnu::always_inline]] inline Plane planeOf(Function WordOf) {
  Plane Words;
  LANESMITH_VECTOR_LOOP
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Words[Lane] = WordOf(Lane);
  return Words;
}

/// The lanes whose word has its top bit set, as a true predicate has.
[[gnu::always_inline]] inline LaneMask signsOf(const Plane &Words) {
  LaneMask Lanes = 0;
#if defined(__clang__)
  using Flags = bool __attribute__((ext_vector_type(8)));
  for (unsigned Part = 0; Part < 4; ++Part) {
    Flags Signs =
        __builtin_convertvector(reinterpret_cast<const Quarter *>(&Words)[Part] >> 31, Flags);
    Lanes |= LaneMask{__builtin_bit_cast(uint8_t, Signs)} << (8 * Part);
  }
#else
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Lanes |= Words[Lane] >> 31 << Lane;
#endif
  return Lanes;
}

/// The lanes for which `Holds(Lane)`. It is asked about all 32.
template <class Predicate>
[[gnu::always_inline]] inline LaneMask lanesWhere(Predicate Holds) {
  return signsOf(planeOf([&](unsigned Lane) { return -static_cast<uint32_t>(Holds(Lane)); }));
}

[[gnu::always_inline]] inline Plane splat(uint32_t Word) {
  return planeOf([=](unsigned) { return Word; });
}

/// Eight lanes of a mask, spread to a word each. Were they computed, the compiler would see a
/// masked store in `assign`, which is slow on many hosts.
alignas(32) inline constexpr auto SpreadLanes = [] {
  std::array<std::array<uint32_t, 8>, 256> Table{};
  for (unsigned Lanes = 0; Lanes < Table.size(); ++Lanes)
    for (unsigned Lane = 0; Lane < 8; ++Lane)
      Table[Lanes][Lane] = -(Lanes >> Lane & 1);
  return Table;
}();

[[gnu::always_inline]] inline void assign(Plane &To, const Plane &From, LaneMask Lanes) {
  auto *Old = reinterpret_cast<Quarter *>(&To);
  const auto *New = reinterpret_cast<const Quarter *>(&From);
  const auto *Spread = reinterpret_cast<const Quarter *>(&SpreadLanes);
  if (Lanes == AllLanes) [[likely]] {
    for (unsigned Part = 0; Part < 4; ++Part)
      Old[Part] = New[Part];
    return;
  }
  for (unsigned Part = 0; Part < 4; ++Part)
    Old[Part] ^= (Old[Part] ^ New[Part]) & Spread[Lanes >> (8 * Part) & 0xFF];
}

/// Up to 64 bits of one lane, and which of them are unknown.
struct Datum {
  uint64_t Value = 0, Unknown = 0;
  OriginId Origin = 0;
};

/// The latest `wgmma` that a register, or what was moved into it, belonged to.
struct Loan {
  enum Role : uint8_t { Source, Result, CopyOfResult };

  /// A tick and a site of the memory model.
  uint32_t Since = 0, Site = 0;
  Role As = Source;
};

/// A 32-bit register of a warp. A narrower value is in the low bits, and the rest mean nothing.
struct alignas(64) Register {
  Plane Value;
  /// The lanes that may have unknown bits. `Unknown` and `Origin` mean nothing for the others, so
  /// an instruction on known values never touches them.
  LaneMask Tainted;
  /// The lanes that depend on an approximate instruction; see `ApproximationTracker`.
  LaneMask Approximate;
  Loan Lent;
  Plane Unknown, Origin;

  uint32_t unknown(unsigned Lane) const { return Tainted & laneBit(Lane) ? Unknown[Lane] : 0; }

  [[gnu::always_inline]] Plane unknownPlane() const {
    Plane Bits{};
    assign(Bits, Unknown, Tainted);
    return Bits;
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
    Approximate &= ~Lanes;
  }

  [[gnu::always_inline]] void copy(const Register &From, LaneMask Lanes) {
    assign(Value, From.Value, Lanes);
    if (From.Tainted & Lanes) {
      assign(Unknown, From.Unknown, Lanes);
      assign(Origin, From.Origin, Lanes);
    }
    Tainted = (Tainted & ~Lanes) | (From.Tainted & Lanes);
  }

  /// A copy that is no instruction's, and so has to carry `Approximate` along itself.
  void pass(const Register &From, LaneMask Lanes) {
    copy(From, Lanes);
    Approximate = (Approximate & ~Lanes) | (From.Approximate & Lanes);
  }
};

} // namespace lanesmith::sim
