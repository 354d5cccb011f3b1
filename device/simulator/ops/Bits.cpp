// Logic, shifts and the manipulation of bits.

#include "device/simulator/ops/Lanewise.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr TypeSet LogicTypes = BitTypes | TypeSet{Type::Pred};
constexpr TypeSet LongBitTypes{Type::B32, Type::B64};
constexpr TypeSet LongIntegerTypes{Type::U32, Type::S32, Type::U64, Type::S64};

template <class T, class Operator>
T combine(T A, T B) {
  return Operator()(A, B);
}

uint64_t andRule(const Inputs &In) { return unknownOfAnd(partial(In, 0), partial(In, 1)); }
uint64_t orRule(const Inputs &In) { return unknownOfOr(partial(In, 0), partial(In, 1)); }
uint64_t xorRule(const Inputs &In) { return In.Unknown[0] | In.Unknown[1]; }

template <class Operator>
void computeLogic(const Decoder &D, Instruction &I, LaneFunction Rule) {
  I.result().isWide() ? computeLanewise<combine<uint64_t, Operator>>(D, I, Rule)
                      : computeLanewise<combine<uint32_t, Operator>>(D, I, Rule);
}

template <class Operator, LaneFunction Rule>
void decodeLogic(Decoder &D) {
  D.I.Ty = D.takeType(LogicTypes);
  D.operands(2);
  computeLogic<Operator>(D, D.I, Rule);
}

void decodeNot(Decoder &D) {
  D.I.Ty = D.takeType(LogicTypes);
  D.operands(1);
  D.addSource(D.constant(maskTrailingOnes<uint64_t>(bitsOf(D.I.Ty)), D.I.Ty));
  computeLogic<std::bit_xor<>>(D, D.I, xorRule);
}

void decodeLogicalNot(Decoder &D) {
  D.I.Ty = D.takeType(BitTypes);
  D.operands(1);
  computeByLane(
      D.I, [](const Inputs &In) -> uint64_t { return In.Value[0] == 0; },
      [](const Inputs &In) -> uint64_t { return partial(In, 0).least() == 0; });
}

uint64_t lookUp(uint8_t Table, uint64_t A, uint64_t B, uint64_t C) {
  uint64_t Result = 0;
  for (unsigned Row : LanesOf(Table))
    Result |= (Row & 4 ? A : ~A) & (Row & 2 ? B : ~B) & (Row & 1 ? C : ~C);
  return Result;
}

void decodeLookUp(Decoder &D) {
  D.I.Ty = D.takeType({Type::B32});
  D.operands(3);
  D.I.Mods.Variant = D.integer();
  computeByLane(
      D.I,
      [](const Inputs &In) {
        return lookUp(In.I->Mods.Variant, In.Value[0], In.Value[1], In.Value[2]);
      },
      [](const Inputs &In) {
        uint64_t Varies = 0, Actual = In.I->Compute(In);
        for (unsigned Flips = 1; Flips < 8; ++Flips) {
          auto Flipped = [&](unsigned N) {
            return In.Value[N] ^ (Flips >> N & 1 ? In.Unknown[N] : 0);
          };
          Varies |= Actual ^ lookUp(In.I->Mods.Variant, Flipped(0), Flipped(1), Flipped(2));
        }
        return Varies;
      });
}

template <class T>
T shiftLeft(T A, uint32_t Count) {
  return Count < 8 * sizeof(T) ? A << Count : 0;
}

template <class T>
T shiftRight(T A, uint32_t Count) {
  constexpr uint32_t Bits = 8 * sizeof(T);
  return std::is_signed_v<T> || Count < Bits ? A >> std::min(Count, Bits - 1) : 0;
}

template <bool IsLeft>
void decodeShift(Decoder &D) {
  D.I.Ty = D.takeType(IsLeft ? BitTypes : BitTypes | IntegerTypes);
  D.operands(1);
  D.source(Type::U32);
  if constexpr (IsLeft)
    withUnsigned(D.I.Ty, [&]<class T>(T) { computeLanewise<shiftLeft<T>>(D, movedUnknown<2>); });
  else
    withInteger(D.I.Ty, [&]<class T>(T) { computeLanewise<shiftRight<T>>(D, movedUnknown<2>); });
}

template <bool IsLeft, bool Clamps>
uint32_t funnelShift(uint32_t Low, uint32_t High, uint32_t Count) {
  Count = Clamps ? std::min(Count, 32U) : Count % 32;
  return (uint64_t{High} << 32 | Low) >> (IsLeft ? 32 - Count : Count);
}

void decodeFunnelShift(Decoder &D) {
  bool IsLeft = D.requireOneOf({"r", "l"}), Clamps = D.requireOneOf({"wrap", "clamp"});
  D.I.Ty = D.takeType({Type::B32});
  D.operands(3);
  if (IsLeft)
    Clamps ? computeLanewise<funnelShift<true, true>>(D)
           : computeLanewise<funnelShift<true, false>>(D);
  else
    Clamps ? computeLanewise<funnelShift<false, true>>(D)
           : computeLanewise<funnelShift<false, false>>(D);
  D.I.UnknownBits = movedUnknown<4>;
}

template <class T>
T extractField(T A, uint32_t Position, uint32_t Length) {
  using Unsigned = std::make_unsigned_t<T>;
  constexpr uint32_t Bits = 8 * sizeof(T);
  Length &= 0xFF;
  uint32_t Excess = Bits - std::min(Length, Bits);
  T Field = shiftLeft<Unsigned>(shiftRight(A, Position & 0xFF), Excess);
  return shiftRight(Field, Excess);
}

void decodeExtract(Decoder &D) {
  D.I.Ty = D.takeType(LongIntegerTypes);
  D.operands(1);
  D.source(Type::U32);
  D.source(Type::U32);
  withInteger(D.I.Ty, [&]<class T>(T) {
    if constexpr (sizeof(T) >= 4)
      computeLanewise<extractField<T>>(D, movedUnknown<6>);
  });
}

template <class T>
T insertField(T Field, T Into, uint32_t Position, uint32_t Length) {
  T Mask = shiftLeft<T>(~shiftLeft<T>(~T{0}, Length & 0xFF), Position & 0xFF);
  return (Into & ~Mask) | (shiftLeft(Field, Position & 0xFF) & Mask);
}

void decodeInsert(Decoder &D) {
  D.I.Ty = D.takeType(LongBitTypes);
  D.operands(2);
  D.source(Type::U32);
  D.source(Type::U32);
  D.I.Ty == Type::B32 ? computeLanewise<insertField<uint32_t>>(D, movedUnknown<12>)
                      : computeLanewise<insertField<uint64_t>>(D, movedUnknown<12>);
}

uint32_t permute(uint32_t Low, uint32_t High, uint32_t Selectors) {
  auto Pick = [=](unsigned Index) {
    uint32_t Selector = Selectors >> (4 * Index);
    uint32_t Byte = (Selector & 4 ? High : Low) >> (8 * (Selector & 3)) & 0xFF;
    return (Selector & 8 ? (Byte >> 7) * 0xFF : Byte) << (8 * Index);
  };
  return Pick(0) | Pick(1) | Pick(2) | Pick(3);
}

void decodePermute(Decoder &D) {
  // What each mode does, written as the selectors of the general form.
  static constexpr uint16_t Modes[][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  std::optional<unsigned> Mode = D.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  D.I.Ty = D.takeType({Type::B32});
  D.operands(3);
  if (!Mode)
    return computeLanewise<permute>(D, movedUnknown<4>);
  D.I.Mods.Variant = *Mode;
  computeByLane(
      D.I,
      [](const Inputs &In) -> uint64_t {
        return permute(In.Value[0], In.Value[1], Modes[In.I->Mods.Variant][In.Value[2] & 3]);
      },
      movedUnknown<4>);
}

void decodeCount(Decoder &D, TypeSet Types, LaneFunction Compute) {
  D.I.Ty = D.takeType(Types);
  D.result(Type::U32);
  D.source(D.I.Ty);
  computeByLane(D.I, Compute);
}

uint64_t countOnes(const Inputs &In) { return popcount(In.Value[0]); }
uint64_t countLeadingZeros(const Inputs &In) { return bitsOf(In.I->Ty) - bit_width(In.Value[0]); }

void decodeFindHighest(Decoder &D) {
  D.I.Mods.Variant = D.take("shiftamt");
  decodeCount(D, LongIntegerTypes, [](const Inputs &In) -> uint64_t {
    int64_t Value = extendAs(In.I->Ty, In.Value[0]);
    unsigned Width = bit_width<uint64_t>(isSigned(In.I->Ty) && Value < 0 ? ~Value : Value);
    return Width && In.I->Mods.Variant ? bitsOf(In.I->Ty) - Width : Width - 1;
  });
}

void decodeFindNth(Decoder &D) {
  D.I.Ty = D.takeType({Type::B32});
  D.operands(3);
  computeByLane(D.I, [](const Inputs &In) -> uint64_t {
    int64_t Offset = SignExtend64<32>(In.Value[2]), Left = std::abs(Offset);
    for (uint64_t Bit = In.Value[1]; Bit < 32; Bit += Offset > 0 ? 1 : -1) {
      if ((In.Value[0] >> Bit & 1) && --Left <= 0)
        return Bit;
      if (Offset == 0)
        break;
    }
    return AllBits;
  });
}

void decodeReverse(Decoder &D) {
  D.I.Ty = D.takeType(LongBitTypes);
  D.operands(1);
  computeByLane(
      D.I, [](const Inputs &In) { return reverseBits(In.Value[0]) >> (64 - bitsOf(In.I->Ty)); },
      movedUnknown<>);
}

/// A count of bits, as `.wrap` or `.clamp` takes it.
uint32_t limited(const Inputs &In, unsigned Source) {
  return In.I->Mods.Variant ? std::min<uint64_t>(In.Value[Source], 32) : In.Value[Source] % 32;
}

void decodeExtend(Decoder &D) {
  D.I.Mods.Variant = D.requireOneOf({"wrap", "clamp"});
  D.I.Ty = D.takeType({Type::U32, Type::S32});
  D.operands(2);
  computeByLane(
      D.I,
      [](const Inputs &In) -> uint64_t { return extendAs(In.I->Ty, In.Value[0], limited(In, 1)); },
      movedUnknown<2>);
}

void decodeMask(Decoder &D) {
  D.I.Mods.Variant = D.requireOneOf({"wrap", "clamp"});
  D.I.Ty = D.takeType({Type::B32});
  D.operands(2);
  computeByLane(D.I, [](const Inputs &In) {
    return maskTrailingOnes<uint64_t>(limited(In, 1)) << limited(In, 0);
  });
}

constexpr Opcode Opcodes[] = {
    {"and", decodeLogic<std::bit_and<>, andRule>},
    {"or", decodeLogic<std::bit_or<>, orRule>},
    {"xor", decodeLogic<std::bit_xor<>, xorRule>},
    {"not", decodeNot},
    {"cnot", decodeLogicalNot},
    {"lop3", decodeLookUp},
    {"shl", decodeShift<true>},
    {"shr", decodeShift<false>},
    {"shf", decodeFunnelShift},
    {"bfe", decodeExtract},
    {"bfi", decodeInsert},
    {"prmt", decodePermute},
    {"popc", [](Decoder &D) { decodeCount(D, LongBitTypes, countOnes); }},
    {"clz", [](Decoder &D) { decodeCount(D, LongBitTypes, countLeadingZeros); }},
    {"bfind", decodeFindHighest},
    {"fns", decodeFindNth},
    {"brev", decodeReverse},
    {"szext", decodeExtend},
    {"bmsk", decodeMask},
};

} // namespace

ArrayRef<Opcode> bitOpcodes() { return Opcodes; }

Instruction makeNot(const Decoder &D, Operand Result, Operand Source) {
  Instruction I = makeInstruction(nullptr, Result, {Source, D.Parent.constant(~0U, 4)});
  computeLogic<std::bit_xor<>>(D, I, xorRule);
  return I;
}

} // namespace lanesmith::sim
