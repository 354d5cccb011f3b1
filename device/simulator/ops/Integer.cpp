// Integer arithmetic.

#include "device/simulator/ops/Lanewise.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

constexpr TypeSet WordTypes{Type::U32, Type::S32};
constexpr TypeSet CarryingTypes = WordTypes | TypeSet{Type::U64, Type::S64};

/// Unsigned, and not promoted to `int`, so that nothing overflows.
template <class T>
using Wrapping = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
using Doubled = std::conditional_t<sizeof(T) == 4, uint64_t, uint32_t>;

template <class T>
T add(T A, T B) {
  return A + B;
}

template <class T>
T subtract(T A, T B) {
  return A - B;
}

template <class T>
T multiply(T A, T B) {
  return Wrapping<T>{A} * B;
}

template <class T>
T multiplyAdd(T A, T B, T C) {
  return multiply(A, B) + C;
}

template <class T>
Doubled<T> multiplyWide(T A, T B) {
  return static_cast<Doubled<T>>(A) * static_cast<Doubled<T>>(B);
}

template <class T>
Doubled<T> multiplyAddWide(T A, T B, Doubled<T> C) {
  return multiplyWide(A, B) + C;
}

template <class T, bool IsMax>
T extreme(T A, T B) {
  return (A < B) != IsMax ? A : B;
}

Int128 valueOf(const Inputs &In, unsigned Source) {
  return isSigned(In.I->Ty) ? Int128{extendAs(In.I->Ty, In.Value[Source])} : In.Value[Source];
}

uint64_t saturateToWord(Int128 Value) { return std::clamp<Int128>(Value, INT32_MIN, INT32_MAX); }

uint64_t sumRule(const Inputs &In) { return unknownOfSum(partial(In, 0), partial(In, 1)); }

uint64_t differenceRule(const Inputs &In) {
  return unknownOfDifference(partial(In, 0), partial(In, 1));
}

/// `Bits` bits from `First` on, extended as `T` says.
Partial fieldOf(Partial Whole, Type T, unsigned Bits, unsigned First = 0) {
  return {static_cast<uint64_t>(extendAs(T, Whole.Value >> First, Bits)),
          static_cast<uint64_t>(extendAs(T, Whole.Unknown >> First, Bits))};
}

Partial productPlus(Partial A, Partial B, Partial Addend) {
  const Partial Product{A.Value * B.Value, unknownOfProduct(A, B)};
  return {Product.Value + Addend.Value, unknownOfSum(Product, Addend)};
}

/// For the low half and the wide form, with or without an addend.
uint64_t productRule(const Inputs &In) {
  auto Factor = [&](unsigned Source) {
    return fieldOf(partial(In, Source), In.I->Ty, bitsOf(In.I->Ty));
  };
  return productPlus(Factor(0), Factor(1), partial(In, 2)).Unknown;
}

enum class Carrying : uint8_t { Add, Subtract, MultiplyLow, MultiplyHigh };

uint64_t highProduct(const Inputs &In) {
  return static_cast<UInt128>(valueOf(In, 0)) * valueOf(In, 1) >> bitsOf(In.I->Ty);
}

/// The last source is the carry or borrow that comes in, and the second result the one that goes
/// out.
uint64_t computeWithCarry(const Inputs &In) {
  unsigned Bits = bitsOf(In.I->Ty);
  auto Kind = In.I->variant<Carrying>();
  UInt128 Left = In.Value[0], Right = In.Value[1], Carry = In.Value[In.I->numSources() - 1];
  if (Kind >= Carrying::MultiplyLow) {
    uint64_t Product = Kind == Carrying::MultiplyLow ? In.Value[0] * In.Value[1] : highProduct(In);
    Left = Product & maskTrailingOnes<uint64_t>(Bits);
    Right = In.Value[2];
  }
  UInt128 Total = Kind == Carrying::Subtract ? Left - Right - Carry : Left + Right + Carry;
  return In.Result == 0 ? Total : Total >> Bits & 1;
}

void decodeCarrying(Decoder &D, Carrying Kind, bool TakesCarry, bool GivesCarry) {
  D.I.Ty = D.takeType(CarryingTypes);
  D.I.Mods.Variant = static_cast<uint8_t>(Kind);
  D.operands(Kind >= Carrying::MultiplyLow ? 3 : 2);
  D.addSource(TakesCarry ? D.Builder.carry() : D.constant(0, Type::U32));
  if (GivesCarry)
    D.addResult(D.Builder.carry());
  computeByLane(D.I, computeWithCarry);
}

Carrying takeProductHalf(Decoder &D) {
  return D.requireOneOf({"lo", "hi"}) ? Carrying::MultiplyHigh : Carrying::MultiplyLow;
}

template <bool Subtracts>
void decodeAdd(Decoder &D) {
  if (D.take("cc"))
    return decodeCarrying(D, Subtracts ? Carrying::Subtract : Carrying::Add, false, true);
  bool Saturates = D.take("sat");
  D.I.Ty = D.takeType(Saturates   ? TypeSet{Type::S32}
                      : Subtracts ? IntegerTypes
                                  : IntegerTypes | PackedIntegerTypes);
  D.operands(2);
  if (Saturates)
    return computeByLane(D.I, [](const Inputs &In) {
      return saturateToWord(valueOf(In, 0) + (Subtracts ? -valueOf(In, 1) : valueOf(In, 1)));
    });
  if (isPacked(D.I.Ty))
    return computeLanewise<onHalves<add<uint16_t>, uint32_t, uint32_t>>(D, anyUnknownByElement);
  withUnsigned(D.I.Ty, [&]<class T>(T) {
    computeLanewise<Subtracts ? subtract<T> : add<T>>(D, Subtracts ? differenceRule : sumRule);
  });
}

void decodeWideMultiply(Decoder &D, bool Adds) {
  Type T = D.I.Ty = D.takeType(WordTypes | TypeSet{Type::U16, Type::S16});
  Type Wide = bytesOf(T) == 2 ? Type::B32 : Type::B64;
  D.result(Wide);
  D.source(T);
  D.source(T);
  if (Adds)
    D.source(Wide);
  withInteger(T, [&]<class Narrow>(Narrow) {
    if constexpr (sizeof(Narrow) < 8)
      Adds ? computeLanewise<multiplyAddWide<Narrow>>(D, productRule)
           : computeLanewise<multiplyWide<Narrow>>(D, productRule);
  });
}

uint64_t addAddend(const Inputs &In, uint64_t Product) {
  return In.I->Mods.Saturate ? saturateToWord(static_cast<int32_t>(Product) + valueOf(In, 2))
                             : Product + In.Value[2];
}

template <bool Adds>
void decodeMultiply(Decoder &D) {
  if (D.take("wide"))
    return decodeWideMultiply(D, Adds);
  Carrying Half = takeProductHalf(D);
  if (Adds && D.take("cc"))
    return decodeCarrying(D, Half, false, true);
  D.I.Mods.Saturate = Adds && Half == Carrying::MultiplyHigh && D.take("sat");
  D.I.Ty = D.takeType(D.I.Mods.Saturate ? TypeSet{Type::S32} : IntegerTypes);
  D.operands(Adds ? 3 : 2);
  if (Half == Carrying::MultiplyHigh)
    return computeByLane(D.I, [](const Inputs &In) { return addAddend(In, highProduct(In)); });
  withUnsigned(D.I.Ty, [&]<class T>(T) {
    if constexpr (Adds)
      computeLanewise<multiplyAdd<T>>(D, productRule);
    else
      computeLanewise<multiply<T>>(D, productRule);
  });
}

uint64_t product24Rule(const Inputs &In) {
  return ((In.Unknown[0] | In.Unknown[1]) & maskTrailingOnes<uint64_t>(24)) || In.Unknown[2]
             ? AllBits
             : 0;
}

template <bool Adds>
void decodeMultiply24(Decoder &D) {
  D.I.Mods.Variant = static_cast<uint8_t>(takeProductHalf(D));
  D.I.Mods.Saturate = Adds && D.I.variant<Carrying>() == Carrying::MultiplyHigh && D.take("sat");
  D.I.Ty = D.takeType(D.I.Mods.Saturate ? TypeSet{Type::S32} : WordTypes);
  D.operands(Adds ? 3 : 2);
  computeByLane(D.I, [](const Inputs &In) {
    int64_t Product = extendAs(In.I->Ty, In.Value[0], 24) * extendAs(In.I->Ty, In.Value[1], 24);
    return addAddend(In,
                     In.I->variant<Carrying>() == Carrying::MultiplyHigh ? Product >> 16 : Product);
  });
  D.I.UnknownBits = product24Rule;
}

template <bool IsMax>
uint64_t computeExtremeWithRelu(const Inputs &In) {
  unsigned Bits = elementBitsOf(In.I->Ty);
  uint64_t Result = 0;
  for (unsigned Shift = 0; Shift < 32; Shift += Bits) {
    int64_t Chosen = extreme<int64_t, IsMax>(SignExtend64(In.Value[0] >> Shift, Bits),
                                             SignExtend64(In.Value[1] >> Shift, Bits));
    Result |= std::max<int64_t>(Chosen, 0) << Shift;
  }
  return Result;
}

template <bool IsMax>
void decodeExtreme(Decoder &D) {
  bool Relu = D.take("relu");
  D.I.Ty = D.takeType(Relu ? TypeSet{Type::S32, Type::S16x2} : IntegerTypes | PackedIntegerTypes);
  D.operands(2);
  if (Relu)
    computeByLane(D.I, computeExtremeWithRelu<IsMax>);
  else if (D.I.Ty == Type::S16x2)
    computeLanewise<onHalves<extreme<int16_t, IsMax>, uint32_t, uint32_t>>(D);
  else if (D.I.Ty == Type::U16x2)
    computeLanewise<onHalves<extreme<uint16_t, IsMax>, uint32_t, uint32_t>>(D);
  else
    withInteger(D.I.Ty, [&]<class T>(T) { computeLanewise<extreme<T, IsMax>>(D); });
  D.I.UnknownBits = anyUnknownByElement;
}

/// PTX leaves the result of dividing by zero open; here it is all ones.
template <bool IsRemainder>
void decodeDivide(Decoder &D) {
  D.I.Ty = D.takeType(IntegerTypes);
  D.operands(2);
  computeByLane(D.I, [](const Inputs &In) -> uint64_t {
    if (In.Value[1] == 0)
      return AllBits;
    return IsRemainder ? valueOf(In, 0) % valueOf(In, 1) : valueOf(In, 0) / valueOf(In, 1);
  });
}

void decodeNegate(Decoder &D) {
  D.I.Ty = D.takeType(SignedTypes);
  D.result(D.I.Ty);
  D.addSource(D.constant(0, D.I.Ty));
  D.source(D.I.Ty);
  withUnsigned(D.I.Ty, [&]<class T>(T) { computeLanewise<subtract<T>>(D, differenceRule); });
}

Int128 magnitude(Int128 Value) { return Value < 0 ? -Value : Value; }

void decodeAbsolute(Decoder &D) {
  D.I.Ty = D.takeType(SignedTypes);
  D.operands(1);
  computeByLane(D.I, [](const Inputs &In) -> uint64_t { return magnitude(valueOf(In, 0)); });
}

void decodeAbsoluteDifference(Decoder &D) {
  D.I.Ty = D.takeType(IntegerTypes);
  D.operands(3);
  computeByLane(D.I, [](const Inputs &In) -> uint64_t {
    return magnitude(valueOf(In, 0) - valueOf(In, 1)) + In.Value[2];
  });
}

/// `Terms` elements of the first source, by as many bytes of the second. NVVM leaves the other
/// bytes unwritten.
template <unsigned Terms>
Partial dotProduct(const Inputs &In) {
  constexpr unsigned Bits = 32 / Terms;
  Partial Sum = partial(In, 2);
  for (unsigned Term = 0; Term < Terms; ++Term)
    Sum = productPlus(fieldOf(partial(In, 0), In.I->Ty, Bits, Bits * Term),
                      fieldOf(partial(In, 1), In.I->SourceTy, 8, 8 * (Term + In.I->Mods.Variant)),
                      Sum);
  return Sum;
}

template <unsigned Terms>
void decodeDotProduct(Decoder &D) {
  D.I.Mods.Variant = Terms == 2 ? 2 * D.requireOneOf({"lo", "hi"}) : 0;
  D.I.Ty = D.takeType(WordTypes);
  D.I.SourceTy = D.takeType(WordTypes);
  D.operands(3);
  computeByLane(
      D.I, [](const Inputs &In) { return dotProduct<Terms>(In).Value; },
      [](const Inputs &In) { return dotProduct<Terms>(In).Unknown; });
}

constexpr Opcode Opcodes[] = {
    {"add", decodeAdd<false>},
    {"sub", decodeAdd<true>},
    {"addc", [](Decoder &D) { decodeCarrying(D, Carrying::Add, true, D.take("cc")); }},
    {"subc", [](Decoder &D) { decodeCarrying(D, Carrying::Subtract, true, D.take("cc")); }},
    {"madc", [](Decoder &D) { decodeCarrying(D, takeProductHalf(D), true, D.take("cc")); }},
    {"mul", decodeMultiply<false>},
    {"mad", decodeMultiply<true>},
    {"mul24", decodeMultiply24<false>},
    {"mad24", decodeMultiply24<true>},
    {"min", decodeExtreme<false>},
    {"max", decodeExtreme<true>},
    {"div", decodeDivide<false>},
    {"rem", decodeDivide<true>},
    {"neg", decodeNegate},
    {"abs", decodeAbsolute},
    {"sad", decodeAbsoluteDifference},
    {"dp2a", decodeDotProduct<2>},
    {"dp4a", decodeDotProduct<4>},
};

} // namespace

ArrayRef<Opcode> integerOpcodes() { return Opcodes; }

} // namespace lanesmith::sim
