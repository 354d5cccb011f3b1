// Conversions of pairs of floats of under 8 bits, and of the scales that go with them.

#include "device/simulator/ops/FloatFormat.h"
#include "device/simulator/ops/Lanewise.h"
#include "device/simulator/ops/tensor/Elements.h"

#include <cmath>

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// `Variant` is one of these, and `Ty` and `SourceTy` stand for it by a type of its size.
enum class Narrow : uint8_t { E2M1, E2M3, E3M2, UE8M0 };

Element elementOf(const Instruction &I) {
  return std::array{Element::E2M1, Element::E2M3, Element::E3M2}[I.Mods.Variant];
}
unsigned roomOf(const Instruction &I) { return I.variant<Narrow>() == Narrow::E2M1 ? 4 : 8; }

uint64_t toScale(const Instruction &I, double Value) {
  constexpr int Bias = 127, Greatest = 254, Nan = 255;
  if (std::isnan(Value))
    return Nan;
  int Exponent = 0;
  const double Fraction = std::frexp(std::abs(Value), &Exponent);
  const int Code = std::isinf(Value) ? Nan
                   : Value == 0
                       ? 0
                       : Exponent - 1 + Bias + (I.Mods.Round == Rounding::Up && Fraction > 0.5);
  return std::clamp(Code, 0, I.Mods.SaturateFinite ? Greatest : Nan);
}

/// To nearest, and at most the greatest, which a NaN also gives.
uint64_t toNarrow(const Instruction &I, double Value) {
  if (I.variant<Narrow>() == Narrow::UE8M0)
    return toScale(I, Value);
  const float *Values = valuesOf(elementOf(I));
  const unsigned Sign = 1U << (bitsOf(elementOf(I)) - 1);
  if (std::isnan(Value))
    return Sign - 1;
  if (I.Mods.Relu && std::signbit(Value))
    return 0;
  unsigned Code = 0;
  for (; Code < Sign - 1; ++Code)
    if (double Middle = (Values[Code] + Values[Code + 1]) / 2;
        std::abs(Value) < Middle || (std::abs(Value) == Middle && Code % 2 == 0))
      break;
  return Code | (std::signbit(Value) ? Sign : 0);
}

uint64_t narrow(const Inputs &In) {
  const Instruction &I = *In.I;
  auto Half = [&](unsigned Index) {
    return toNarrow(I, formatOf(I.SourceTy)
                           .decode(isPacked(I.SourceTy) ? In.Value[0] >> 16 * Index & 0xFFFF
                                                        : In.Value[1 - Index]));
  };
  return Half(0) | Half(1) << roomOf(I);
}

uint64_t widen(const Inputs &In) {
  const Instruction &I = *In.I;
  auto Half = [&](unsigned Index) {
    const uint8_t Bits = In.Value[0] >> roomOf(I) * Index;
    const float Value = I.variant<Narrow>() == Narrow::UE8M0
                            ? scaleOf(Bits, /*IsUe4m3=*/false)
                            : valuesOf(elementOf(I))[Bits & maxUIntN(bitsOf(elementOf(I)))];
    return formatOf(I.Ty).finish(formatOf(I.Ty).encode(Value, Rounding::NearestEven), I.Mods);
  };
  return Half(0) | Half(1) << 16;
}

} // namespace

bool decodeNarrowConvert(Decoder &D) {
  const bool Narrows = D.hasType({Type::F32, Type::F16x2, Type::BF16x2});
  const std::optional<unsigned> Which = D.takeOneOf({"e2m1x2", "e2m3x2", "e3m2x2", "ue8m0x2"});
  if (!Which)
    return false;
  Instruction &I = D.I;
  I.Mods.Variant = *Which;
  const Type Bits = I.variant<Narrow>() == Narrow::E2M1 ? Type::B8 : Type::B16;
  const Type Wide = D.takeType(Narrows ? TypeSet{Type::F32, Type::F16x2, Type::BF16x2}
                                       : TypeSet{Type::F16x2, Type::BF16x2});
  I.Ty = Narrows ? Bits : Wide;
  I.SourceTy = Narrows ? Wide : Bits;
  I.Mods.Round = static_cast<Rounding>(D.requireOneOf({"rn", "rz", "rm", "rp"}));
  I.Mods.Relu = D.take("relu");
  I.Mods.SaturateFinite = D.take("satfinite");
  D.result(I.Ty, Decoder::OrWider);
  D.source(I.SourceTy, Decoder::OrWider);
  if (I.SourceTy == Type::F32)
    D.source(Type::F32);
  computeByLane(I, Narrows ? narrow : widen);
  return true;
}

} // namespace lanesmith::sim
