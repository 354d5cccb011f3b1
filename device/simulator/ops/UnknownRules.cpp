#include "device/simulator/ops/UnknownRules.h"

namespace lanesmith::sim {

static uint64_t allUnknownBits(const Inputs &In) {
  uint64_t Bits = 0;
  for (uint64_t Unknown : In.Unknown)
    Bits |= Unknown;
  return Bits;
}

uint64_t anyUnknown(const Inputs &In) { return allUnknownBits(In) ? AllBits : 0; }

uint64_t anyUnknownByElement(const Inputs &In) {
  if (!isPacked(In.I->Ty))
    return anyUnknown(In);
  uint64_t Bits = allUnknownBits(In), Low = AllBits >> (64 - elementBitsOf(In.I->Ty));
  return (Bits & Low ? Low : 0) | (Bits & ~Low ? ~Low : 0);
}

uint64_t moveUnknown(const Inputs &In, unsigned Steering) {
  Inputs Masks = In;
  for (unsigned Source = 0; Source < Inputs::MaxSources; ++Source) {
    if (!(Steering >> Source & 1))
      Masks.Value[Source] = In.Unknown[Source];
    else if (In.Unknown[Source])
      return AllBits;
  }
  return In.I->Compute(Masks);
}

uint64_t unknownOfProduct(Partial A, Partial B) {
  if (!A.Unknown && !B.Unknown)
    return 0;
  if (A.Unknown && B.Unknown) {
    uint64_t Unknown = A.Unknown | B.Unknown;
    return Unknown | -Unknown;
  }
  auto [Factor, Other] = A.Unknown ? std::pair(B.Value, A) : std::pair(A.Value, B);
  // The product is a sum of shifted copies of the other side.
  Partial Sum{0, 0};
  for (; Factor; Factor &= Factor - 1) {
    unsigned Shift = std::countr_zero(Factor);
    Partial Term{Other.Value << Shift, Other.Unknown << Shift};
    Sum = {Sum.Value + Term.Value, unknownOfSum(Sum, Term)};
  }
  return Sum.Unknown;
}

} // namespace lanesmith::sim
