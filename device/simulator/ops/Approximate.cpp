// Instructions whose results PTX gives only within a bound. Each is worked out in double precision
// and rounded to nearest, which is within every such bound.

#include "device/simulator/machine/Machine.h"
#include "device/simulator/ops/HostFloat.h"
#include "device/simulator/ops/Lanewise.h"

#include <cmath>
#include <numbers>

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// The upper word of a double, which is all that the `.ftz` forms on f64 read and write.
constexpr FloatFormat UpperWord{11, 20};

/// Within a few places of a double, which is all that narrower results need. It has no branch or
/// call, so that it runs on vectors.
[[gnu::always_inline]] inline double powerOfTwo(double Exponent) {
  // Adding this leaves a whole number in the low bits.
  constexpr double Shifter = 0x1.8p52;
  constexpr unsigned Degree = 12;
  constexpr auto Taylor = [] {
    std::array<double, Degree + 1> Terms{1};
    for (unsigned Power = 1; Power <= Degree; ++Power)
      Terms[Power] = Terms[Power - 1] * std::numbers::ln2 / Power;
    return Terms;
  }();
  double Bounded = std::clamp(Exponent, -200.0, 200.0), Shifted = Bounded + Shifter;
  double Fraction = Bounded - (Shifted - Shifter);
  double Sum = [&]<size_t... Step>(std::index_sequence<Step...>) {
    double Horner = Taylor[Degree];
    ((Horner = Horner * Fraction + Taylor[Degree - 1 - Step]), ...);
    return Horner;
  }(std::make_index_sequence<Degree>());
  return Sum * std::bit_cast<double>((std::bit_cast<uint64_t>(Shifted) + Double.bias())
                                     << Double.FractionBits);
}

[[gnu::always_inline]] inline double evaluate(Approximated What, double A, double B) {
  switch (What) {
  case Approximated::FastQuotient:
    // It multiplies by a reciprocal that it flushes to zero.
    return std::abs(B) > 0x1p126 ? A * std::copysign(0.0, B) : A / B;
  case Approximated::Quotient:
    return A / B;
  case Approximated::Reciprocal:
    return 1 / A;
  case Approximated::SquareRoot:
    return std::sqrt(A);
  case Approximated::ReciprocalSquareRoot:
    return 1 / std::sqrt(A);
  case Approximated::Sine:
    return std::sin(A);
  case Approximated::Cosine:
    return std::cos(A);
  case Approximated::Logarithm:
    return std::log2(A);
  case Approximated::Power:
    return powerOfTwo(A);
  case Approximated::HyperbolicTangent:
    return std::tanh(A);
  }
  llvm_unreachable("no such function");
}

struct Estimate {
  uint64_t Bits = 0;
  /// PTX's tables fix the results for zeros, infinities and NaNs, and outside a function's domain.
  bool IsFixed = true;
};

Estimate estimate(const Instruction &I, uint64_t First, uint64_t Second) {
  bool IsGross = I.Ty == Type::F64 && I.Mods.FlushToZero;
  FloatFormat Format = IsGross ? UpperWord : formatOf(I.Ty);
  Estimate Result;
  for (unsigned Shift = IsGross ? 32 : 0; Shift < bitsOf(I.Ty); Shift += Format.bits()) {
    auto Decode = [&](uint64_t Source) {
      uint64_t Element = Source >> Shift & maskTrailingOnes<uint64_t>(Format.bits());
      Element = I.Mods.FlushToZero ? Format.flushed(Element) : Element;
      return IsGross ? Double.decode(Element << 32) : Format.decode(Element);
    };
    double A = Decode(First), B = I.numSources() == 2 ? Decode(Second) : 1;
    double Exact = evaluate(I.variant<Approximated>(), A, B);
    Result.Bits |= Format.finish(Format.encode(Exact, Rounding::NearestEven), I.Mods) << Shift;
    Result.IsFixed &=
        !std::isfinite(A) || !std::isfinite(B) || A == 0 || B == 0 || std::isnan(Exact);
  }
  return Result;
}

void approximate(Warp &W, const Instruction &I, LaneMask Lanes) {
  LaneMask Inexact = 0;
  for (unsigned Lane : LanesOf(Lanes)) {
    Datum A = W.read(I.source(0), Lane), B = W.read(I.source(I.numSources() - 1), Lane);
    Estimate Result = estimate(I, A.Value, B.Value);
    uint64_t Unknown = anyUnknownByElement({.I = &I, .Unknown = {A.Unknown, B.Unknown}});
    W.write(I.result(), Lane, {Result.Bits, Unknown, Origins::prefer(A.Origin, B.Origin)});
    Inexact |= Result.IsFixed ? 0 : laneBit(Lane);
  }
  W.M->Approximations.markInexact(Inexact);
}

/// The same bits as `estimate` gives for f32. A quotient or a root of floats is the same whether or
/// not it is rounded to a double first.
template <Approximated What, bool Flushes>
[[gnu::always_inline]] inline uint32_t estimateSingle(uint32_t First, uint32_t Second) {
  auto Flush = [](uint32_t Bits) { return Flushes ? flushedSingle(Bits) : Bits; };
  float A = HostSingle::decode(Flush(First)), B = HostSingle::decode(Flush(Second));
  return Flush(HostSingle::encode(What == Approximated::Quotient ? A / B
                                  : What == Approximated::SquareRoot
                                      ? std::sqrt(A)
                                      : static_cast<float>(evaluate(What, A, B))));
}

template <Approximated What, bool Flushes>
[[gnu::always_inline]] inline void approximateSingles(Warp &W, const Instruction &I,
                                                      LaneMask Lanes) {
  const Register &A = *W.at(I.source(0)), &B = *W.at(I.source(I.numSources() - 1));
  if (W.M->TracksApproximations || (A.Tainted | B.Tainted) & Lanes)
    return approximate(W, I, Lanes);
  W.at(I.result())
      ->setKnown(planeOf([&](unsigned Lane) __attribute__((always_inline)) {
                   return estimateSingle<What, Flushes>(A.Value[Lane], B.Value[Lane]);
                 }),
                 Lanes);
}

template <Approximated... Common>
void vectorizeIfAmong(Decoder &D, Approximated What) {
  auto Choose = [&]<Approximated Each>() {
    if (What == Each)
      D.I.Run = D.I.Mods.FlushToZero ? D.vectorized<approximateSingles<Each, true>>()
                                     : D.vectorized<approximateSingles<Each, false>>();
  };
  (Choose.template operator()<Common>(), ...);
}

template <Approximated What>
void decodeFunction(Decoder &D) {
  D.require(D.take("approx"));
  decodeApproximation(D, What);
}

constexpr Opcode Opcodes[] = {
    {"rsqrt", decodeFunction<Approximated::ReciprocalSquareRoot>},
    {"sin", decodeFunction<Approximated::Sine>},
    {"cos", decodeFunction<Approximated::Cosine>},
    {"lg2", decodeFunction<Approximated::Logarithm>},
    {"ex2", decodeFunction<Approximated::Power>},
    {"tanh", decodeFunction<Approximated::HyperbolicTangent>},
};

} // namespace

ArrayRef<Opcode> approximateOpcodes() { return Opcodes; }

void decodeApproximation(Decoder &D, Approximated What) {
  using enum Approximated;
  Instruction &I = D.I;
  I.Mods.Variant = static_cast<uint8_t>(What);
  I.Mods.FlushToZero = What != HyperbolicTangent && D.take("ftz");
  TypeSet Allowed{Type::F32};
  if (What == Power || What == HyperbolicTangent)
    Allowed = Allowed | HalfTypes;
  else if (What == ReciprocalSquareRoot || (What == Reciprocal && I.Mods.FlushToZero))
    Allowed = FullFloatTypes;
  I.Ty = D.takeType(Allowed);
  D.operands(What == FastQuotient || What == Quotient ? 2 : 1);
  computeByLane(
      I, [](const Inputs &In) { return estimate(*In.I, In.Value[0], In.Value[1]).Bits; },
      anyUnknownByElement);
  I.Run = approximate;
  if (I.Ty == Type::F32)
    vectorizeIfAmong<Quotient, Reciprocal, SquareRoot, ReciprocalSquareRoot, Power>(D, What);
  D.Parent.M.Approximates = true;
}

} // namespace lanesmith::sim
