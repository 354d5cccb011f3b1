// Comparison and selection.

#include "device/simulator/ops/HostFloat.h"
#include "device/simulator/ops/Lanewise.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// How two values can stand. A comparison is the set of these that make it true.
enum Relation : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

enum class Connective : uint8_t { And, Or, Xor };

template <class T>
uint32_t relate(T A, T B) {
  return A < B ? Less : A == B ? Equal : A > B ? Greater : Unordered;
}

/// With the relations known when it is compiled, this is a single comparison.
template <class T, uint32_t Accepted>
uint32_t compareIntegers(T A, T B) {
  return truth(relate(A, B) & Accepted);
}

template <class Host, class Bits = Host::Bits>
uint32_t compareFloats(Bits A, Bits B, uint32_t Accepted) {
  return truth(relate(Host::decode(A), Host::decode(B)) & Accepted);
}

/// The relations that element `Index` of the first two sources may be in.
unsigned possibleRelations(const Inputs &In, unsigned Index) {
  const Instruction &I = *In.I;
  unsigned Bits = elementBitsOf(I.SourceTy);
  auto Element = [&](unsigned Source) -> Partial {
    uint64_t Mask = maskTrailingOnes<uint64_t>(Bits);
    return {In.Value[Source] >> (Index * Bits) & Mask, In.Unknown[Source] >> (Index * Bits) & Mask};
  };
  Partial A = Element(0), B = Element(1);
  if (isFloat(I.SourceTy)) {
    FloatFormat Format = formatOf(I.SourceTy);
    auto Decode = [&](uint64_t X) {
      return Format.decode(I.Mods.FlushToZero ? Format.flushed(X) : X);
    };
    return A.Unknown || B.Unknown ? Less | Equal | Greater | Unordered
                                  : relate(Decode(A.Value), Decode(B.Value));
  }
  uint64_t Flip = uint64_t{isSigned(I.SourceTy)} << (Bits - 1);
  A.Value ^= Flip;
  B.Value ^= Flip;
  return (A.least() < B.greatest() ? Less : 0) | (A.greatest() > B.least() ? Greater : 0) |
         ((A.Value ^ B.Value) & ~(A.Unknown | B.Unknown) ? 0 : Equal);
}

/// The third source is the accepted relations, and the fourth, if any, a predicate to combine with.
Partial decide(const Inputs &In, unsigned Index, bool Inverted) {
  unsigned Possible = possibleRelations(In, Index), Accepted = In.Value[2];
  Partial Verdict{truth(((Possible & Accepted) != 0) != Inverted),
                  truth((Possible & Accepted) && (Possible & ~Accepted))};
  if (In.I->numSources() == 3)
    return Verdict;
  Partial Other = partial(In, 3);
  switch (In.I->variant<Connective>()) {
  case Connective::And:
    return {Verdict.Value & Other.Value, unknownOfAnd(Verdict, Other)};
  case Connective::Or:
    return {Verdict.Value | Other.Value, unknownOfOr(Verdict, Other)};
  case Connective::Xor:
    return {Verdict.Value ^ Other.Value, Verdict.Unknown | Other.Unknown};
  }
  llvm_unreachable("no such connective");
}

/// A second result is for the upper halves of packed sources, and otherwise the opposite.
template <uint64_t Partial::*Part>
uint64_t setPredicate(const Inputs &In) {
  bool IsPacked = isPacked(In.I->SourceTy);
  return decide(In, IsPacked ? In.Result : 0, !IsPacked && In.Result == 1).*Part;
}

template <uint64_t Partial::*Part>
uint64_t setValue(const Inputs &In) {
  unsigned Count = isPacked(In.I->SourceTy) ? 2 : 1, Bits = bitsOf(In.I->Ty) / Count;
  uint64_t True = isFloat(In.I->Ty) ? formatOf(In.I->Ty).one() : maskTrailingOnes<uint64_t>(Bits);
  uint64_t Result = 0;
  for (unsigned Index = 0; Index < Count; ++Index)
    Result |= (decide(In, Index, false).*Part & True) << (Index * Bits);
  return Result;
}

/// Takes the modifiers and the sources that `setp` and `set` share. Returns the accepted relations.
unsigned decodeComparison(Decoder &D) {
  static constexpr uint8_t Ordered[] = {Equal,        Less | Greater, Less,
                                        Less | Equal, Greater,        Greater | Equal};
  Type T = D.I.SourceTy = D.takeType(BitTypes | IntegerTypes | FloatTypes);
  unsigned Accepted = 0;
  if (std::optional<unsigned> Index = D.takeOneOf({"eq", "ne", "lt", "le", "gt", "ge"}))
    Accepted = Ordered[*Index];
  else if (UnsignedTypes.has(T))
    Accepted = Ordered[2 + D.requireOneOf({"lo", "ls", "hi", "hs"})];
  else if (!isFloat(T))
    D.require(false);
  else if (std::optional<unsigned> IsNaN = D.takeOneOf({"num", "nan"}))
    Accepted = *IsNaN ? Unordered : Less | Equal | Greater;
  else
    Accepted = Unordered | Ordered[D.requireOneOf({"equ", "neu", "ltu", "leu", "gtu", "geu"})];
  D.I.Mods.FlushToZero = isFloat(T) && T != Type::F64 && D.take("ftz");

  D.source(T);
  D.source(T);
  D.addSource(D.constant(Accepted, Type::U32));
  if (std::optional<unsigned> How = D.takeOneOf({"and", "or", "xor"})) {
    D.I.Mods.Variant = *How;
    D.source(Type::Pred);
  }
  return Accepted;
}

template <class T, uint32_t... Choices>
void computeComparison(Decoder &D, unsigned Accepted, LaneFunction Rule) {
  ((Accepted == Choices ? computeLanewise<compareIntegers<T, Choices>>(D, Rule) : void()), ...);
}

void decodeSetPredicate(Decoder &D) {
  D.result(Type::Pred);
  D.secondResult();
  unsigned Accepted = decodeComparison(D);
  constexpr LaneFunction Rule = setPredicate<&Partial::Unknown>;
  Type T = D.I.SourceTy;
  computeByLane(D.I, setPredicate<&Partial::Value>, Rule);
  if (D.I.NumOperands > 4 || isPacked(T) || D.I.Mods.FlushToZero)
    return;
  if (isFloat(T))
    withHostFloat(T, [&]<class Host>(Host) { computeLanewise<compareFloats<Host>>(D, Rule); });
  else
    withInteger(
        T, [&]<class Int>(Int) { computeComparison<Int, 1, 2, 3, 4, 5, 6>(D, Accepted, Rule); });
}

void decodeSet(Decoder &D) {
  D.I.Ty = D.takeType(HalfTypes | TypeSet{Type::U16, Type::S16, Type::U32, Type::S32, Type::F32});
  D.result(D.I.Ty);
  decodeComparison(D);
  D.require(isPacked(D.I.SourceTy) ? bytesOf(D.I.Ty) == 4 && D.I.Ty != Type::F32
                                   : !isPacked(D.I.Ty));
  computeByLane(D.I, setValue<&Partial::Value>, setValue<&Partial::Unknown>);
}

template <class T>
T select(T A, T B, uint32_t Condition) {
  return Condition ? A : B;
}

void decodeSelect(Decoder &D) {
  D.I.Ty = D.takeType(PlainTypes);
  D.operands(2);
  D.source(Type::Pred);
  D.I.Selects = true;
  LaneFunction Rule = [](const Inputs &In) {
    return unknownOfChoice(In.Value[2], !In.Unknown[2], partial(In, 0), partial(In, 1));
  };
  bytesOf(D.I.Ty) == 8 ? computeLanewise<select<uint64_t>>(D, Rule)
                       : computeLanewise<select<uint32_t>>(D, Rule);
}

bool isNotNegative(const Inputs &In) {
  if (In.I->SourceTy == Type::S32)
    return static_cast<int32_t>(In.Value[2]) >= 0;
  return Single.decode(In.I->Mods.FlushToZero ? Single.flushed(In.Value[2]) : In.Value[2]) >= 0;
}

void decodeSelectBySign(Decoder &D) {
  D.I.Ty = D.takeType(PlainTypes);
  D.I.SourceTy = D.takeType({Type::S32, Type::F32});
  D.I.Mods.FlushToZero = D.I.SourceTy == Type::F32 && D.take("ftz");
  D.operands(2);
  D.source(D.I.SourceTy);
  computeByLane(
      D.I, [](const Inputs &In) { return In.Value[isNotNegative(In) ? 0 : 1]; },
      [](const Inputs &In) {
        return unknownOfChoice(isNotNegative(In), !In.Unknown[2], partial(In, 0), partial(In, 1));
      });
}

constexpr Opcode Opcodes[] = {
    {"setp", decodeSetPredicate},
    {"set", decodeSet},
    {"selp", decodeSelect},
    {"slct", decodeSelectBySign},
};

} // namespace

ArrayRef<Opcode> compareOpcodes() { return Opcodes; }

} // namespace lanesmith::sim
