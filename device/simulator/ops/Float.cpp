// Floating-point arithmetic, in every format.

#include "device/simulator/ops/HostFloat.h"
#include "device/simulator/ops/Lanewise.h"

#include <cmath>

using namespace llvm;

namespace lanesmith::sim {
namespace {

using Elements = std::array<uint64_t, 3>;

/// Applies `Compute` to each element of the sources, with the modifiers that all operations share.
template <uint64_t (*Compute)(const Instruction &, FloatFormat, Elements)>
uint64_t byElement(const Inputs &In) {
  const Instruction &I = *In.I;
  FloatFormat Format = formatOf(I.Ty);
  uint64_t Result = 0;
  for (unsigned Shift = 0; Shift < bitsOf(I.Ty); Shift += Format.bits()) {
    Elements Sources;
    for (auto [Element, Value] : zip_first(Sources, In.Value)) {
      Element = Value >> Shift & maskTrailingOnes<uint64_t>(Format.bits());
      Element = I.Mods.FlushToZero ? Format.flushed(Element) : Element;
    }
    Result |= Format.finish(Compute(I, Format, Sources), I.Mods) << Shift;
  }
  return Result;
}

template <class Host, auto Fn>
void computeOnElements(Decoder &D) {
  if constexpr (sizeof(typename Host::Bits) == 2)
    if (isPacked(D.I.Ty))
      return computeLanewise<onHalves<Fn, uint32_t, uint32_t>>(D, anyUnknownByElement);
  computeLanewise<Fn>(D);
}

bool takeRounding(Decoder &D) {
  std::optional<unsigned> Mode = D.takeOneOf({"rn", "rz", "rm", "rp"});
  D.I.Mods.Round = static_cast<Rounding>(Mode.value_or(0));
  return Mode.has_value();
}

void takeTypeAndFlush(Decoder &D, TypeSet Allowed) {
  D.I.Ty = D.takeType(Allowed);
  D.I.Mods.FlushToZero = D.I.Ty != Type::F64 && D.take("ftz");
}

/// Which of two NaNs comes out must not depend on their order. The partners of a butterfly add in
/// opposite orders, and their stores of one sum would else differ, and count as a race.
template <class Host, class Operator, class Bits = Host::Bits>
Bits hostArithmetic(Bits A, Bits B) {
  return Host::encode(Operator()(Host::decode(A), Host::decode(B)), std::min(A, B), std::max(A, B));
}

template <class Host, class Bits = Host::Bits>
Bits hostMultiplyAdd(Bits A, Bits B, Bits C) {
  return Host::encode(std::fma(Host::decode(A), Host::decode(B), Host::decode(C)), A, B, C);
}

uint64_t arithmetic(const Instruction &I, FloatFormat Format, Elements X) {
  return calculate(I.variant<FloatOperation>(), Format, I.Mods.Round, X[0], X[1], X[2]);
}

/// The sources of a sum. In the mixed forms, all but the last are 16-bit floats, and widen exactly.
void takeSummands(Decoder &D, unsigned Count) {
  bool IsMixed = D.I.Ty == Type::F32 && D.hasType({Type::F16, Type::BF16});
  Type Narrow = IsMixed ? D.takeType({Type::F16, Type::BF16}) : D.I.Ty;
  D.result(D.I.Ty);
  while (--Count > 0) {
    D.separate();
    Operand Source = D.parseSource(Narrow, Decoder::Exact);
    if (IsMixed) {
      Operand Wide = D.Builder.temporary(4);
      D.before(makeWiden(D, Wide, Source, Narrow));
      Source = Wide;
    }
    D.addSource(Source);
  }
  D.source(D.I.Ty);
}

/// Whether the host's own arithmetic will do instead.
bool computeExactly(Decoder &D, FloatOperation Operation) {
  bool IsPlain = D.I.Mods == Modifiers();
  D.I.Mods.Variant = static_cast<uint8_t>(Operation);
  D.I.PropagatesNan = D.I.Ty == Type::F32;
  computeByLane(D.I, byElement<arithmetic>, anyUnknownByElement);
  return IsPlain;
}

template <FloatOperation Operation, class Operator>
void decodeArithmetic(Decoder &D) {
  takeRounding(D);
  takeTypeAndFlush(D, SummableFloatTypes);
  D.I.Mods.Saturate = D.I.Ty != Type::F64 && D.take("sat");
  takeSummands(D, 2);
  if (!computeExactly(D, Operation))
    return;
  if (D.I.Ty == Type::F32x2)
    computeLanewise<onWords<hostArithmetic<HostSingle, Operator>, uint64_t, uint64_t>>(
        D, anyUnknownByElement);
  else
    withHostFloat(D.I.Ty, [&]<class Host>(Host) {
      computeOnElements<Host, hostArithmetic<Host, Operator>>(D);
    });
}

void decodeMultiplyAdd(Decoder &D) {
  D.require(takeRounding(D));
  takeTypeAndFlush(D, SummableFloatTypes);
  D.I.Mods.Saturate = D.I.Ty != Type::F64 && D.take("sat");
  D.I.Mods.Relu = HalfTypes.has(D.I.Ty) && D.take("relu");
  takeSummands(D, 3);
  if (!computeExactly(D, FloatOperation::MultiplyAdd))
    return;
  if (D.I.Ty == Type::F32)
    computeLanewise<hostMultiplyAdd<HostSingle>>(D);
  else if (D.I.Ty == Type::F32x2)
    computeLanewise<onWords<hostMultiplyAdd<HostSingle>, uint64_t, uint64_t, uint64_t>>(
        D, anyUnknownByElement);
  else if (D.I.Ty == Type::F64)
    computeLanewise<hostMultiplyAdd<HostDouble>>(D);
}

template <FloatOperation Operation, unsigned NumSources, Approximated Otherwise>
void decodeRoundedOrApproximate(Decoder &D) {
  if (D.take("approx"))
    return decodeApproximation(D, Otherwise);
  if (NumSources == 2 && D.take("full"))
    return decodeApproximation(D, Approximated::Quotient);
  D.require(takeRounding(D));
  takeTypeAndFlush(D, FullFloatTypes);
  D.result(D.I.Ty);
  if (Operation == FloatOperation::Divide && NumSources == 1)
    D.addSource(D.constant(formatOf(D.I.Ty).one(), D.I.Ty));
  for (unsigned Source = 0; Source < NumSources; ++Source)
    D.source(D.I.Ty);
  if (computeExactly(D, Operation) && Operation == FloatOperation::Divide && D.I.Ty == Type::F32)
    computeLanewise<hostArithmetic<HostSingle, std::divides<>>>(D);
}

template <class Host, bool IsMax, bool KeepNaN, class Bits = Host::Bits>
Bits hostExtreme(Bits A, Bits B) {
  return floatExtreme(Host::Format, IsMax, KeepNaN, std::min(A, B), std::max(A, B));
}

template <bool IsMax>
uint64_t extreme(const Instruction &I, FloatFormat Format, Elements X) {
  auto Source = [&](unsigned Index) { return I.Mods.Abs ? Format.magnitude(X[Index]) : X[Index]; };
  uint64_t Result = Source(0);
  for (unsigned Index = 1; Index < I.numSources(); ++Index)
    Result = floatExtreme(Format, IsMax, I.Mods.KeepNaN, Result, Source(Index));
  return I.Mods.XorSign && !Format.isNaN(Result) ? Result | ((X[0] ^ X[1]) & Format.sign())
                                                 : Result;
}

template <bool IsMax>
void decodeExtreme(Decoder &D) {
  Modifiers &Mods = D.I.Mods;
  takeTypeAndFlush(D, FloatTypes);
  Mods.KeepNaN = D.I.Ty != Type::F64 && D.take("NaN");
  Mods.Abs = D.I.Ty != Type::F64 && D.take("abs");
  Mods.XorSign = Mods.Abs && D.take("xorsign");
  D.operands(2);
  bool IsTernary = D.I.Ty == Type::F32 && !Mods.XorSign && D.operandsLeft() > 0;
  if (IsTernary)
    D.source(D.I.Ty);
  if (IsTernary && !Mods.Abs && !Mods.FlushToZero && !Mods.KeepNaN)
    return computeLanewise<+[](uint32_t A, uint32_t B, uint32_t C) {
      return floatExtreme(Single, IsMax, false, floatExtreme(Single, IsMax, false, A, B), C);
    }>(D);
  if (IsTernary || Mods.Abs || Mods.FlushToZero)
    return computeByLane(D.I, byElement<extreme<IsMax>>, anyUnknownByElement);
  withHostFloat(D.I.Ty, [&]<class Host>(Host) {
    Mods.KeepNaN ? computeOnElements<Host, hostExtreme<Host, IsMax, true>>(D)
                 : computeOnElements<Host, hostExtreme<Host, IsMax, false>>(D);
  });
}

/// The hardware does these with an adder, so a NaN comes out as from any other arithmetic.
template <bool Negates>
uint64_t changeSign(const Instruction &, FloatFormat Format, Elements X) {
  if (Format.isNaN(X[0]))
    return Format == Double ? doubleNaN(X[0]) : Format.canonicalNaN();
  return Negates ? X[0] ^ Format.sign() : Format.magnitude(X[0]);
}

template <bool Negates>
uint32_t changeSignOfSingle(uint32_t Bits) {
  return HostSingle::encode(
      HostSingle::decode(Negates ? Bits ^ Single.sign() : Single.magnitude(Bits)));
}

template <bool Negates>
void decodeSign(Decoder &D) {
  takeTypeAndFlush(D, FloatTypes);
  D.operands(1);
  computeByLane(D.I, byElement<changeSign<Negates>>, anyUnknownByElement);
  if (D.I.Ty == Type::F32 && !D.I.Mods.FlushToZero)
    computeLanewise<changeSignOfSingle<Negates>>(D);
}

template <class Bits>
Bits copySign(Bits Sign, Bits Magnitude) {
  constexpr Bits Rest = static_cast<Bits>(-1) >> 1;
  return (Sign & ~Rest) | (Magnitude & Rest);
}

void decodeCopySign(Decoder &D) {
  D.I.Ty = D.takeType(FullFloatTypes);
  D.operands(2);
  D.I.Ty == Type::F32 ? computeLanewise<copySign<uint32_t>>(D, movedUnknown<>)
                      : computeLanewise<copySign<uint64_t>>(D, movedUnknown<>);
}

void decodeTest(Decoder &D) {
  D.I.Mods.Variant =
      D.requireOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  D.I.Ty = D.takeType(FullFloatTypes);
  D.result(Type::Pred);
  D.source(D.I.Ty);
  computeByLane(D.I, [](const Inputs &In) -> uint64_t {
    FloatFormat Format = formatOf(In.I->Ty);
    uint64_t Magnitude = Format.magnitude(In.Value[0]);
    bool Finite = Magnitude < Format.infinity(), NaN = Format.isNaN(Magnitude);
    // PTX counts the zeros as normal.
    bool Subnormal = Magnitude != 0 && Magnitude < Format.leastNormal();
    bool Answers[] = {Finite, !Finite && !NaN, !NaN, NaN, Finite && !Subnormal, Subnormal};
    return truth(Answers[In.I->Mods.Variant]);
  });
}

constexpr Opcode Opcodes[] = {
    {"add", decodeArithmetic<FloatOperation::Add, std::plus<>>},
    {"sub", decodeArithmetic<FloatOperation::Subtract, std::minus<>>},
    {"mul", decodeArithmetic<FloatOperation::Multiply, std::multiplies<>>},
    {"fma", decodeMultiplyAdd},
    {"mad", decodeMultiplyAdd},
    {"div", decodeRoundedOrApproximate<FloatOperation::Divide, 2, Approximated::FastQuotient>},
    {"rcp", decodeRoundedOrApproximate<FloatOperation::Divide, 1, Approximated::Reciprocal>},
    {"sqrt", decodeRoundedOrApproximate<FloatOperation::SquareRoot, 1, Approximated::SquareRoot>},
    {"min", decodeExtreme<false>},
    {"max", decodeExtreme<true>},
    {"abs", decodeSign<false>},
    {"neg", decodeSign<true>},
    {"copysign", decodeCopySign},
    {"testp", decodeTest},
};

} // namespace

ArrayRef<Opcode> floatOpcodes() { return Opcodes; }

} // namespace lanesmith::sim
