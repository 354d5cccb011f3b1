// Moves, packs, and the conversion of addresses.

#include "device/simulator/ops/Lanewise.h"
#include "device/simulator/state/Memory.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

using namespace address;

constexpr TypeSet AddressTypes{Type::U32, Type::U64};

[[gnu::always_inline]] inline void move(Warp &W, const Instruction &I, LaneMask Lanes) {
  Register *To = W.at(I.result());
  const Register *From = W.at(I.Operands[1]);
  To[0].copy(From[0], Lanes);
  if (I.result().isWide())
    To[1].copy(From[1], Lanes);
}

void computeMove(const Decoder &D, Instruction &I) {
  computeByLane(I, [](const Inputs &In) { return In.Value[0]; }, movedUnknown<>);
  I.Run = D.vectorized<move>();
}

[[gnu::always_inline]] inline void joinWords(Warp &W, const Instruction &I, LaneMask Lanes) {
  for (unsigned Word = 0; Word < 2; ++Word)
    W.at(I.result())[Word].copy(*W.at(I.source(Word)), Lanes);
}

[[gnu::always_inline]] inline void splitWords(Warp &W, const Instruction &I, LaneMask Lanes) {
  for (unsigned Word = 0; Word < 2; ++Word)
    W.at(I.result(Word))->copy(W.at(I.source(0))[Word], Lanes);
}

[[gnu::always_inline]] inline void splitHalves(Warp &W, const Instruction &I, LaneMask Lanes) {
  const Register &From = *W.at(I.source(0));
  if (From.Tainted & Lanes)
    return runByLane(W, I, Lanes);
  W.at(I.result(0))->setKnown(From.Value, Lanes);
  W.at(I.result(1))
      ->setKnown(planeOf([&](unsigned Lane) { return From.Value[Lane] >> 16; }), Lanes);
}

uint32_t joinHalves(uint16_t Low, uint16_t High) { return Low | uint32_t{High} << 16; }

Type partOf(Decoder &D, unsigned Count) {
  D.require(BitTypes.has(D.I.Ty) && (Count == 2 || Count == 4) && bytesOf(D.I.Ty) >= Count);
  unsigned Bytes = bytesOf(D.I.Ty) / Count;
  return Bytes == 4 ? Type::B32 : Bytes == 2 ? Type::B16 : Type::B8;
}

void decodeUnpack(Decoder &D, unsigned Count) {
  Type Part = partOf(D, Count);
  D.results(Part, Count);
  D.source(D.I.Ty);
  computeByLane(
      D.I, [](const Inputs &In) { return In.Value[0] >> (In.Result * 8 * In.I->result().Bytes); },
      movedUnknown<>);
  if (Count == 2 && Part != Type::B8)
    D.I.Run = Part == Type::B32 ? D.vectorized<splitWords>() : D.vectorized<splitHalves>();
}

void decodePack(Decoder &D, unsigned Count) {
  Type Part = partOf(D, Count);
  D.sources(Part, Count);
  if (Count == 2 && Part == Type::B16)
    return computeLanewise<joinHalves>(D, movedUnknown<>);
  computeByLane(
      D.I,
      [](const Inputs &In) {
        uint64_t Whole = 0;
        for (unsigned Index = 0; Index < In.I->numSources(); ++Index)
          Whole |= In.Value[Index] << (Index * 8 * In.I->source(0).Bytes);
        return Whole;
      },
      movedUnknown<>);
  if (Part == Type::B32)
    D.I.Run = D.vectorized<joinWords>();
}

void decodeVectorMove(Decoder &D, unsigned Count) {
  D.require(Count <= Inputs::MaxSources);
  D.results(D.I.Ty, Count);
  D.sources(D.I.Ty, Count);
  computeByLane(D.I, [](const Inputs &In) { return In.Value[In.Result]; }, movedUnknown<>);
}

void decodeMove(Decoder &D) {
  D.I.Moves = true;
  const bool IsPair = D.take("b128");
  D.I.Ty = IsPair ? Type::B64 : D.takeType(PlainTypes | TypeSet{Type::Pred});
  if (unsigned Count = IsPair ? 2 : D.takeVectorLength(); Count > 1)
    return decodeVectorMove(D, Count);
  if (unsigned Count = D.listLength(); Count > 1)
    return decodeUnpack(D, Count);
  D.results(D.I.Ty, 1);
  if (unsigned Count = D.listLength(); Count > 1)
    return decodePack(D, Count);
  D.sources(D.I.Ty, 1);
  computeMove(D, D.I);
}

uint64_t addBase(uint64_t Address, uint64_t Base) { return Address + Base; }

void decodeConvertAddress(Decoder &D) {
  bool ToSpace = D.take("to");
  Space In = D.takeSpace();
  D.require(In != Space::Generic);
  D.I.Ty = D.takeType(AddressTypes);
  D.operands(1);
  if (In == Space::Global || D.I.Ty == Type::U32)
    return computeMove(D, D.I);
  D.addSource(D.constant(ToSpace ? -GenericWindow : GenericWindow, Type::U64));
  computeLanewise<addBase>(D);
}

/// A rank that no cluster has still gives a shared address, which is refused when it is used.
template <class Address>
Address mapToRank(Address Local, uint32_t Rank) {
  constexpr uint32_t LastRank = (LocalBase >> RankShift) - 1;
  return (Local & ~Address{LastRank << RankShift}) | std::min(Rank, LastRank) << RankShift;
}

void decodeMapAddress(Decoder &D) {
  D.take("shared::cluster");
  D.I.Ty = D.takeType(AddressTypes);
  D.operands(1);
  D.source(Type::U32);
  D.I.Ty == Type::U32 ? computeLanewise<mapToRank<uint32_t>>(D)
                      : computeLanewise<mapToRank<uint64_t>>(D);
  D.Parent.M.MapsSharedMemory = true;
}

void addOwnRank(Decoder &D) {
  Operand Rank = D.Builder.temporary(4);
  D.before(*makeSpecialRegisterRead("%cluster_ctarank", Rank));
  D.addSource(Rank);
}

uint64_t rankOf(const Inputs &In) { return static_cast<uint32_t>(In.Value[0]) >> RankShift; }

void decodeGetRank(Decoder &D) {
  D.take("shared::cluster");
  D.I.Ty = D.takeType(AddressTypes);
  D.result(Type::U32);
  D.source(D.I.Ty);
  computeByLane(D.I, rankOf);
}

void decodeIsInSpace(Decoder &D) {
  D.I.Mods.Variant = static_cast<uint8_t>(D.takeSpace());
  D.require(D.I.variant<Space>() != Space::Generic);
  D.result(Type::Pred);
  D.source(Type::U64);
  addOwnRank(D);
  computeByLane(D.I, [](const Inputs &In) -> uint64_t {
    Space Actual = isInWindow(In.Value[0]) ? spaceOf(In.Value[0]) : Space::Global;
    switch (auto Asked = In.I->variant<Space>()) {
    case Space::Shared:
      return truth(Actual == Space::Shared && rankOf(In) == In.Value[1]);
    case Space::SharedCluster:
      return truth(Actual == Space::Shared);
    case Space::Global:
      // PTX puts the window of a kernel's parameters inside the global one.
      return truth(Actual == Space::Global || Actual == Space::Param);
    default:
      return truth(Actual == Asked);
    }
  });
}

void takeFrameAddress(Warp &W, const Instruction &I, LaneMask Lanes) {
  uint64_t Address = uint64_t{LocalBase} + 4 * W.Ctx->FrameBase + I.Immediate;
  for (unsigned Word = 0; Word <= unsigned{I.result().isWide()}; ++Word)
    W.at(I.result())[Word].setKnown(splat(Address >> (32 * Word)), Lanes);
}

constexpr Opcode Opcodes[] = {
    {"mov", decodeMove},           {"cvta", decodeConvertAddress}, {"mapa", decodeMapAddress},
    {"getctarank", decodeGetRank}, {"isspacep", decodeIsInSpace},
};

} // namespace

ArrayRef<Opcode> moveOpcodes() { return Opcodes; }

Instruction makeMove(const Decoder &D, Operand Result, Operand Source) {
  Instruction I = makeInstruction(nullptr, Result, Source);
  computeMove(D, I);
  return I;
}

Instruction makeFrameAddress(Operand Result, int64_t Offset) {
  Instruction I = makeInstruction(takeFrameAddress, Result, {});
  I.Immediate = Offset;
  return I;
}

} // namespace lanesmith::sim
