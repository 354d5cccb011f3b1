// Conversions between types.

#include "device/simulator/ops/HostFloat.h"
#include "device/simulator/ops/Lanewise.h"

#include <cmath>

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr TypeSet AnyInteger = IntegerTypes | TypeSet{Type::U8, Type::S8};
constexpr TypeSet EightBitPairs{Type::E4M3x2, Type::E5M2x2};

enum class Precision : uint8_t { OfResult, Integral };

int64_t leastOf(bool Signed, unsigned Bits) { return Signed ? minIntN(Bits) : 0; }
uint64_t greatestOf(bool Signed, unsigned Bits) { return Signed ? maxIntN(Bits) : maxUIntN(Bits); }

template <class Wide, class Narrow>
Wide extend(Narrow Value) {
  return static_cast<Wide>(Value);
}

uint64_t integerToInteger(const Inputs &In) {
  const Instruction &I = *In.I;
  int64_t Value = extendAs(I.SourceTy, In.Value[0]);
  if (!I.Mods.Saturate)
    return extendAs(I.Ty, Value);
  if (isSigned(I.SourceTy) && Value < 0)
    return std::max(Value, leastOf(isSigned(I.Ty), bitsOf(I.Ty)));
  return std::min<uint64_t>(Value, greatestOf(isSigned(I.Ty), bitsOf(I.Ty)));
}

void decodeIntegerToInteger(Decoder &D) {
  Instruction &I = D.I;
  computeByLane(I, integerToInteger, I.Mods.Saturate ? anyUnknown : movedUnknown<>);
  bool Widens = bytesOf(I.Ty) > bytesOf(I.SourceTy);
  if (I.Mods.Saturate || (Widens && I.result().Bytes > bytesOf(I.Ty)))
    return;
  // What is left is one extension of the narrower type to the whole register.
  auto Choose = [&]<class Narrow>(Narrow) {
    I.result().isWide() ? computeLanewise<extend<uint64_t, Narrow>>(D, movedUnknown<>)
                        : computeLanewise<extend<uint32_t, Narrow>>(D, movedUnknown<>);
  };
  Type Narrower = Widens ? I.SourceTy : I.Ty;
  if (bytesOf(Narrower) > 1)
    withInteger(Narrower, Choose);
  else
    isSigned(Narrower) ? Choose(int8_t()) : Choose(uint8_t());
}

double roundToIntegral(double Value, Rounding Mode) {
  switch (Mode) {
  case Rounding::Zero:
    return std::trunc(Value);
  case Rounding::Down:
    return std::floor(Value);
  case Rounding::Up:
    return std::ceil(Value);
  default:
    return std::nearbyint(Value);
  }
}

/// `.ftz` applies to f32 alone, on either side.
double decodeSource(const Instruction &I, uint64_t Bits) {
  bool Flushes = I.Mods.FlushToZero && I.SourceTy == Type::F32;
  return formatOf(I.SourceTy).decode(Flushes ? Single.flushed(Bits) : Bits);
}

uint64_t finishResult(const Instruction &I, uint64_t Bits) {
  Modifiers Mods = I.Mods;
  Mods.FlushToZero &= I.Ty == Type::F32;
  return formatOf(I.Ty).finish(Bits, Mods);
}

uint64_t floatToInteger(const Inputs &In) {
  const Instruction &I = *In.I;
  unsigned Bits = bitsOf(I.Ty);
  bool Signed = isSigned(I.Ty);
  double Value = roundToIntegral(decodeSource(I, In.Value[0]), I.Mods.Round);
  if (std::isnan(Value))
    return I.SourceTy == Type::F64 || Bits == 64 ? extendAs(I.Ty, uint64_t{1} << (Bits - 1)) : 0;
  if (Value >= static_cast<double>(greatestOf(Signed, Bits)))
    return greatestOf(Signed, Bits);
  if (Value <= static_cast<double>(leastOf(Signed, Bits)))
    return leastOf(Signed, Bits);
  return Signed ? static_cast<int64_t>(Value) : static_cast<uint64_t>(Value);
}

uint64_t integerToFloat(const Inputs &In) {
  const Instruction &I = *In.I;
  uint64_t Value = extendAs(I.SourceTy, In.Value[0]);
  bool Negative = isSigned(I.SourceTy) && Value >> 63;
  return finishResult(I,
                      formatOf(I.Ty).encode(Negative, Negative ? -Value : Value, 0, I.Mods.Round));
}

/// To and from f64 a NaN keeps its sign and the top of its payload, and bf16 widens by a shift.
uint64_t convertNaN(FloatFormat To, FloatFormat From, uint64_t Bits) {
  if (From == BFloat && To == Single)
    return Bits << 16;
  if (To != Double && From != Double)
    return To.canonicalNaN();
  uint64_t Payload = Bits << (64 - From.FractionBits) >> (64 - To.FractionBits);
  return (Bits & From.sign() ? To.sign() : 0) | To.infinity() | To.quietBit() | Payload;
}

uint64_t convertElement(const Instruction &I, uint64_t Bits) {
  FloatFormat To = formatOf(I.Ty), From = formatOf(I.SourceTy);
  if (From.isNaN(Bits))
    return finishResult(I, convertNaN(To, From, Bits));
  double Value = decodeSource(I, Bits);
  if (I.variant<Precision>() == Precision::Integral)
    Value = roundToIntegral(Value, I.Mods.Round);
  return finishResult(I, To.encode(Value, I.Mods.Round));
}

/// Element `Index` of a pair that is one packed source, or two sources with the upper one first.
uint64_t sourceElement(const Instruction &I, const std::array<uint64_t, Inputs::MaxSources> &Of,
                       unsigned Index) {
  unsigned Bits = elementBitsOf(I.SourceTy);
  return isPacked(I.SourceTy) ? Of[0] >> (Index * Bits) & maxUIntN(Bits) : Of[1 - Index];
}

uint64_t floatToFloat(const Inputs &In) {
  const Instruction &I = *In.I;
  if (!isPacked(I.Ty))
    return convertElement(I, In.Value[0]) << (bitsOf(I.Ty) - formatOf(I.Ty).bits());
  return convertElement(I, sourceElement(I, In.Value, 0)) |
         convertElement(I, sourceElement(I, In.Value, 1)) << elementBitsOf(I.Ty);
}

/// A float result fills only its own part of a wider register.
uint64_t floatResultRule(const Inputs &In) {
  const Instruction &I = *In.I;
  unsigned Bits = elementBitsOf(I.Ty);
  if (!isPacked(I.Ty))
    return maxUIntN(Bits);
  return (sourceElement(I, In.Unknown, 0) ? maxUIntN(Bits) : 0) |
         (sourceElement(I, In.Unknown, 1) ? maxUIntN(Bits) << Bits : 0);
}

template <class To, class From>
To::Bits hostConvert(typename From::Bits Value) {
  return To::encode(From::decode(Value));
}

template <class To>
uint32_t hostConvertPair(uint32_t Upper, uint32_t Lower) {
  return uint32_t{hostConvert<To, HostSingle>(Upper)} << 16 | hostConvert<To, HostSingle>(Lower);
}

void computeIntegerToFloat(Decoder &D) {
  Instruction &I = D.I;
  computeByLane(I, integerToFloat, floatResultRule);
  if (I.Mods == Modifiers() && I.Ty == Type::F32 && I.SourceTy == Type::S32 && !I.result().isWide())
    computeLanewise<+[](int32_t Value) {
      return std::bit_cast<uint32_t>(static_cast<float>(Value));
    }>(D, floatResultRule);
}

void computeFloatToFloat(const Decoder &D, Instruction &I) {
  computeByLane(I, floatToFloat, floatResultRule);
  if (I.Mods != Modifiers() || I.result().isWide())
    return;
  if (I.Ty == Type::F32 && I.SourceTy == Type::F16)
    computeLanewise<hostConvert<HostSingle, HostHalf>>(D, I, floatResultRule);
  else if (I.Ty == Type::F32 && I.SourceTy == Type::BF16)
    computeLanewise<+[](uint16_t Bits) { return uint32_t{Bits} << 16; }>(D, I, floatResultRule);
  else if (I.Ty == Type::F16 && I.SourceTy == Type::F32)
    computeLanewise<hostConvert<HostHalf, HostSingle>>(D, I, floatResultRule);
  else if (I.Ty == Type::BF16 && I.SourceTy == Type::F32)
    computeLanewise<hostConvert<HostBFloat, HostSingle>>(D, I, floatResultRule);
  else if (I.Ty == Type::F16x2 && I.SourceTy == Type::F32)
    computeLanewise<hostConvertPair<HostHalf>>(D, I, floatResultRule);
  else if (I.Ty == Type::BF16x2 && I.SourceTy == Type::F32)
    computeLanewise<hostConvertPair<HostBFloat>>(D, I, floatResultRule);
}

/// Two saturated fields, the first source's above the second's, and above them the third source.
void decodePack(Decoder &D) {
  D.require(D.take("sat"));
  unsigned Field = D.requireOneOf({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  D.I.Mods.Variant = 2 << Field / 2;
  D.I.Ty = Field % 2 ? Type::S32 : Type::U32;
  D.takeType({Type::S32});
  if (D.I.Mods.Variant < 16)
    D.takeType({Type::B32});
  D.operands(D.I.Mods.Variant < 16 ? 3 : 2);
  computeByLane(D.I, [](const Inputs &In) {
    unsigned Bits = In.I->Mods.Variant;
    bool Signed = isSigned(In.I->Ty);
    auto Saturated = [&](uint64_t Value) {
      return maxUIntN(Bits) & std::clamp<int64_t>(SignExtend64<32>(Value), leastOf(Signed, Bits),
                                                  greatestOf(Signed, Bits));
    };
    return (In.Value[2] << Bits | Saturated(In.Value[0])) << Bits | Saturated(In.Value[1]);
  });
}

void takeFloatModifiers(Decoder &D) {
  Instruction &I = D.I;
  std::optional<unsigned> Integral = D.takeOneOf({"rni", "rzi", "rmi", "rpi"});
  std::optional<unsigned> Mode = Integral ? Integral : D.takeOneOf({"rn", "rz", "rm", "rp", "rna"});
  I.Mods.Round = static_cast<Rounding>(Mode.value_or(0));
  I.Mods.Variant = static_cast<uint8_t>(Integral ? Precision::Integral : Precision::OfResult);
  I.Mods.FlushToZero = D.take("ftz");
  I.Mods.Relu = isFloat(I.Ty) && D.take("relu");
  I.Mods.SaturateFinite = isFloat(I.Ty) && D.take("satfinite");
  D.require(isFloat(I.Ty) || Integral);
  D.require(!EightBitPairs.has(I.Ty) || I.Mods.SaturateFinite);
  D.require(isPacked(I.Ty) ? isFloat(I.SourceTy) : !isPacked(I.SourceTy));
}

void decodeConvert(Decoder &D) {
  if (D.take("pack"))
    return decodePack(D);
  if (decodeNarrowConvert(D))
    return;
  Instruction &I = D.I;
  I.Ty = D.takeType(AnyInteger | FloatTypes | EightBitPairs | TypeSet{Type::TF32});
  I.SourceTy = D.takeType(AnyInteger | FloatTypes | EightBitPairs);
  I.Mods.Saturate = D.take("sat");
  if (isFloat(I.Ty) || isFloat(I.SourceTy))
    takeFloatModifiers(D);
  D.require(I.Ty != Type::TF32 || I.SourceTy == Type::F32);
  D.result(I.Ty, Decoder::OrWider);
  D.source(I.SourceTy, Decoder::OrWider);
  if (isPacked(I.Ty) && !isPacked(I.SourceTy))
    D.source(I.SourceTy);

  if (isFloat(I.Ty) && isFloat(I.SourceTy))
    computeFloatToFloat(D, I);
  else if (isFloat(I.Ty))
    computeIntegerToFloat(D);
  else if (isFloat(I.SourceTy))
    computeByLane(I, floatToInteger,
                  [](const Inputs &In) -> uint64_t { return extendAs(In.I->Ty, AllBits); });
  else
    decodeIntegerToInteger(D);
}

constexpr Opcode Opcodes[] = {{"cvt", decodeConvert}};

} // namespace

ArrayRef<Opcode> convertOpcodes() { return Opcodes; }

Instruction makeWiden(const Decoder &D, Operand Result, Operand Source, Type Narrow) {
  Instruction I = makeInstruction(nullptr, Result, Source);
  I.Ty = Type::F32;
  I.SourceTy = Narrow;
  computeFloatToFloat(D, I);
  return I;
}

} // namespace lanesmith::sim
