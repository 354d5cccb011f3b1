#pragma once

// Instructions that only compute. Each is a function on one lane's values and a rule for which bits
// of its result are unknown. The common ones also get a loop over all the lanes, made from that
// same function; the rest run a lane at a time.

#include "device/simulator/machine/Warp.h"
#include "device/simulator/ops/Decoder.h"
#include "device/simulator/ops/Families.h"
#include "device/simulator/ops/UnknownRules.h"

#include <utility>

namespace lanesmith::sim {

/// Applies `I.UnknownBits` to `Lanes` of the one result. The values must still be the old ones.
void propagateUnknown(Warp &W, const Instruction &I, LaneMask Lanes);

/// The handler that calls `I.Compute` for each lane and result.
void runByLane(Warp &W, const Instruction &I, LaneMask Lanes);

inline void computeByLane(Instruction &I, LaneFunction Compute, LaneFunction Rule = anyUnknown) {
  I.Run = runByLane;
  I.Compute = Compute;
  I.UnknownBits = Rule;
}

/// `Fn` takes and returns integers; a narrow result is extended as its type says.
template <auto Fn>
struct Lanewise;

template <class Result, class... Sources, Result (*Fn)(Sources...)>
struct Lanewise<Fn> {
  [[gnu::always_inline]] static void run(Warp &W, const Instruction &I, LaneMask Lanes) {
    runOn(W, I, Lanes, std::index_sequence_for<Sources...>());
  }

  static uint64_t compute(const Inputs &In) {
    return [&]<size_t... Index>(std::index_sequence<Index...>) {
      return static_cast<uint64_t>(Fn(static_cast<Sources>(In.Value[Index])...));
    }(std::index_sequence_for<Sources...>());
  }

private:
  template <class T>
  [[gnu::always_inline]] static T read(const Register *R, unsigned Lane) {
    if constexpr (sizeof(T) == 8)
      return static_cast<T>(R[0].Value[Lane] | uint64_t{R[1].Value[Lane]} << 32);
    else
      return static_cast<T>(R->Value[Lane]);
  }

  template <size_t... Index>
  [[gnu::always_inline]] static void runOn(Warp &W, const Instruction &I, LaneMask Lanes,
                                           std::index_sequence<Index...>) {
    constexpr bool IsWide = sizeof(Result) == 8;
    const Register *From[] = {W.at(I.Operands[1 + Index])...};
    Register *To = W.at(I.result());
    LaneMask Tainted =
        Lanes & (... | (From[Index][0].Tainted | From[Index][sizeof(Sources) == 8].Tainted));
    if (Tainted) [[unlikely]]
      propagateUnknown(W, I, Tainted);

    Plane Low, High;
    LANESMITH_VECTOR_LOOP
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
      auto Value = static_cast<uint64_t>(Fn(read<Sources>(From[Index], Lane)...));
      Low[Lane] = Value;
      High[Lane] = Value >> 32;
    }
    assign(To[0].Value, Low, Lanes);
    To[0].Tainted &= ~Lanes | Tainted;
    if constexpr (IsWide) {
      assign(To[1].Value, High, Lanes);
      To[1].Tainted &= ~Lanes | Tainted;
    }
  }
};

template <auto Fn>
void computeLanewise(const Decoder &D, Instruction &I, LaneFunction Rule) {
  I.Run = D.vectorized<Lanewise<Fn>::run>();
  I.Compute = Lanewise<Fn>::compute;
  I.UnknownBits = Rule;
}

template <auto Fn>
void computeLanewise(Decoder &D, LaneFunction Rule = anyUnknown) {
  computeLanewise<Fn>(D, D.I, Rule);
}

/// Calls `Use(T())` with the unsigned type of that size.
template <class Callback>
void withUnsigned(Type T, Callback Use) {
  if (bytesOf(T) == 2)
    return Use(uint16_t());
  if (bytesOf(T) == 4)
    return Use(uint32_t());
  Use(uint64_t());
}

/// The same, with a signed type if `T` is one.
template <class Callback>
void withInteger(Type T, Callback Use) {
  withUnsigned(T, [&]<class U>(U) { isSigned(T) ? Use(std::make_signed_t<U>()) : Use(U()); });
}

/// `Fn` on each half of a word.
template <auto Fn, class... Words>
uint32_t onHalves(Words... Sources) {
  return static_cast<uint16_t>(Fn(Sources...)) | static_cast<uint32_t>(Fn(Sources >> 16 ...)) << 16;
}

/// `Fn` on each word of a pair.
template <auto Fn, class... Pairs>
uint64_t onWords(Pairs... Sources) {
  return Fn(Sources...) | uint64_t{Fn(Sources >> 32 ...)} << 32;
}

/// The low `Bits` of `Value`, extended by their sign if `T` has one.
inline int64_t extendAs(Type T, uint64_t Value, unsigned Bits) {
  return isSigned(T) ? llvm::SignExtend64(Value, Bits)
                     : Value & llvm::maskTrailingOnes<uint64_t>(Bits);
}

inline int64_t extendAs(Type T, uint64_t Value) { return extendAs(T, Value, bitsOf(T)); }

constexpr uint32_t truth(bool Value) { return Value ? ~0U : 0; }

} // namespace lanesmith::sim
