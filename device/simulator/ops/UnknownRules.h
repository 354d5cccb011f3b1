#pragma once

// Which bits of a result are unknown, given which bits of the sources are. A rule may call a bit
// unknown that is not, but never the reverse; each is exact where compilers are known to rely on
// it.

#include "device/simulator/ptx/Instruction.h"

namespace lanesmith::sim {

inline constexpr uint64_t AllBits = ~uint64_t{0};

/// One unknown bit spoils the whole result.
uint64_t anyUnknown(const Inputs &In);

/// The same for each element of a packed type on its own.
uint64_t anyUnknownByElement(const Inputs &In);

/// For instructions that only move bits about: the unknown bits go where the values go. `Steering`
/// has a bit for each source that says where, and must be known.
uint64_t moveUnknown(const Inputs &In, unsigned Steering);

template <unsigned Steering = 0>
uint64_t movedUnknown(const Inputs &In) {
  return moveUnknown(In, Steering);
}

/// A value with unknown bits.
struct Partial {
  uint64_t Value, Unknown;

  uint64_t least() const { return Value & ~Unknown; }
  uint64_t greatest() const { return Value | Unknown; }
};

inline Partial partial(const Inputs &In, unsigned Source) {
  return {In.Value[Source], In.Unknown[Source]};
}

inline uint64_t unknownOfAnd(Partial A, Partial B) {
  return (A.Unknown | B.Unknown) & A.greatest() & B.greatest();
}

inline uint64_t unknownOfOr(Partial A, Partial B) {
  return (A.Unknown | B.Unknown) & ~A.least() & ~B.least();
}

/// A carry is unknown where the least and the greatest possible sums disagree about it.
inline uint64_t unknownOfSum(Partial A, Partial B) {
  return A.Unknown | B.Unknown | ((A.least() + B.least()) ^ (A.greatest() + B.greatest()));
}

inline uint64_t unknownOfDifference(Partial A, Partial B) {
  return A.Unknown | B.Unknown | ((A.least() - B.greatest()) ^ (A.greatest() - B.least()));
}

/// Of the low 64 bits. Exact when one side is a known zero or power of two.
uint64_t unknownOfProduct(Partial A, Partial B);

/// Of `Condition ? A : B`.
inline uint64_t unknownOfChoice(bool Condition, bool ConditionKnown, Partial A, Partial B) {
  if (ConditionKnown)
    return Condition ? A.Unknown : B.Unknown;
  return A.Unknown | B.Unknown | (A.Value ^ B.Value);
}

} // namespace lanesmith::sim
