#include "device/simulator/ops/FloatFormat.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace lanesmith::sim {
namespace {

double evaluate(FloatOperation Operation, double A, double B, double C) {
  switch (Operation) {
  case FloatOperation::Add:
    return A + B;
  case FloatOperation::Subtract:
    return A - B;
  case FloatOperation::Multiply:
    return A * B;
  case FloatOperation::MultiplyAdd:
    return std::fma(A, B, C);
  case FloatOperation::Divide:
    return A / B;
  case FloatOperation::SquareRoot:
    return std::sqrt(A);
  }
  __builtin_unreachable();
}

/// The volatile copies keep the arithmetic between the two changes of mode.
double evaluateDirected(FloatOperation Operation, Rounding Mode, double A, double B, double C) {
  volatile double Sources[] = {A, B, C};
  std::fesetround(Mode == Rounding::Zero ? FE_TOWARDZERO
                  : Mode == Rounding::Up ? FE_UPWARD
                                         : FE_DOWNWARD);
  volatile double Result = evaluate(Operation, Sources[0], Sources[1], Sources[2]);
  std::fesetround(FE_TONEAREST);
  return Result;
}

/// The sum, or if that is inexact its neighbour with an odd last bit. Rounding this once more, to
/// fewer bits, is the same as rounding the exact sum.
double addRoundingToOdd(double A, double B) {
  double Sum = A + B, FromB = Sum - A;
  double Error = (A - (Sum - FromB)) + (B - FromB);
  if (!std::isfinite(Sum) || Error == 0 || std::bit_cast<uint64_t>(Sum) % 2 == 1)
    return Sum;
  return std::nextafter(Sum, Error * INFINITY);
}

} // namespace

double FloatFormat::decode(uint64_t Bits) const {
  if (isNaN(Bits))
    return NAN;
  if (*this == Double)
    return std::bit_cast<double>(Bits);
  uint64_t Field = magnitude(Bits) >> FractionBits, Fraction = Bits & (leastNormal() - 1);
  uint64_t Scale = std::max<uint64_t>(Field, 1) + Double.bias() - bias() - FractionBits;
  double Value = static_cast<double>(Field ? Fraction | leastNormal() : Fraction) *
                 std::bit_cast<double>(Scale << Double.FractionBits);
  Value = magnitude(Bits) > greatestFinite() ? INFINITY : Value;
  return Bits & sign() ? -Value : Value;
}

uint64_t FloatFormat::encode(double Value, Rounding Mode) const {
  if (std::isnan(Value))
    return canonicalNaN();
  bool Negative = std::signbit(Value);
  if (std::isinf(Value))
    return (Negative ? sign() : 0) | (greatestFinite() + HasInfinity);
  auto Bits = std::bit_cast<uint64_t>(Value);
  int Field = Double.magnitude(Bits) >> Double.FractionBits;
  uint64_t Significand = (Bits & (Double.leastNormal() - 1)) | (Field ? Double.leastNormal() : 0);
  return encode(Negative, Significand, std::max(Field, 1) - Double.bias() - Double.FractionBits,
                Mode);
}

uint64_t FloatFormat::encode(bool Negative, uint64_t Significand, int Exponent,
                             Rounding Mode) const {
  uint64_t Sign = Negative ? sign() : 0;
  if (Significand == 0)
    return Sign;
  int Field = std::max(static_cast<int>(std::bit_width(Significand)) - 1 + Exponent + bias(), 1);
  int Dropped = Field - bias() - static_cast<int>(FractionBits) - Exponent;

  // `Rest` is what is dropped, as a fraction of the last place that is kept.
  uint64_t Kept = 0, Rest = 1;
  if (Dropped <= 0) {
    Kept = Significand << -Dropped;
    Rest = 0;
  } else if (Dropped <= 64) {
    Kept = Significand >> (Dropped - 1) >> 1;
    Rest = Significand << (64 - Dropped);
  }
  constexpr uint64_t Halfway = uint64_t{1} << 63;
  bool ToNearest = Mode == Rounding::NearestEven || Mode == Rounding::NearestAway;
  bool Outwards = Mode == (Negative ? Rounding::Down : Rounding::Up);
  bool TieGoesOut = Mode == Rounding::NearestAway || Kept % 2 == 1;
  Kept += ToNearest ? Rest > Halfway || (Rest == Halfway && TieGoesOut) : Outwards && Rest != 0;

  // The leading bit of `Kept`, and any carry out of it, add to the exponent field.
  uint64_t Magnitude = (static_cast<uint64_t>(Field - 1) << FractionBits) + Kept;
  return Sign | std::min(Magnitude, greatestFinite() + (HasInfinity && (ToNearest || Outwards)));
}

uint64_t FloatFormat::finish(uint64_t Bits, const Modifiers &Mods) const {
  if (isNaN(Bits))
    return Mods.Saturate ? 0 : Mods.Relu ? canonicalNaN() : Bits;
  if (Mods.FlushToZero)
    Bits = flushed(Bits);
  if ((Mods.Saturate || Mods.Relu) && (Bits & sign()))
    return 0;
  if (Mods.SaturateFinite)
    Bits = (Bits & sign()) | std::min(magnitude(Bits), greatestFinite());
  return Mods.Saturate ? std::min(Bits, one()) : Bits;
}

uint64_t calculate(FloatOperation Operation, FloatFormat Format, Rounding Mode, uint64_t A,
                   uint64_t B, uint64_t C) {
  // Going through a double is harmless for a narrower format: a directed rounding can be done in
  // steps, and one to nearest can too when there are over twice the bits, except in a fused sum.
  double X = Format.decode(A), Y = Format.decode(B), Z = Format.decode(C), Result;
  if (Mode != Rounding::NearestEven)
    Result = evaluateDirected(Operation, Mode, X, Y, Z);
  else if (Operation == FloatOperation::MultiplyAdd && Format != Double)
    Result = addRoundingToOdd(X * Y, Z);
  else
    Result = evaluate(Operation, X, Y, Z);
  return Format == Double && std::isnan(Result) ? doubleNaN(A, B, C) : Format.encode(Result, Mode);
}

} // namespace lanesmith::sim
