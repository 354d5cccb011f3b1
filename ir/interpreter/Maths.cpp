#include "ir/interpreter/Maths.h"

#include <cmath>

using namespace mlir;
using llvm::RoundingMode;

namespace lanesmith {

static uint64_t bitsOf(const APFloat &Number) { return Number.bitcastToAPInt().getZExtValue(); }

Maybe roundedEitherWay(const Mapper &Map, bool SignIsLoose,
                       function_ref<APFloat(RoundingMode)> Compute) {
  const APFloat Down = Compute(RoundingMode::TowardNegative),
                Up = Compute(RoundingMode::TowardPositive);
  // An exact zero has the sign that rounding up gives it.
  if (Up.isNaN() || Down == Up)
    return Element{bitsOf(Up), SignIsLoose && Up.isZero()};
  return Map.MayRound ? between(Map.Result, bitsOf(Down), bitsOf(Up)) : std::nullopt;
}

/// An approximate instruction, or libdevice, may flush what lies below this. 16-bit floats are
/// worked on as f32.
static long double leastUnflushed(ElementType T) {
  return T.width() == 64 ? T.smallestNormal() : std::numeric_limits<float>::min();
}

static bool mayBeFlushed(ElementType T, long double Value) {
  return Value != 0 && std::abs(Value) < leastUnflushed(T);
}

/// Within 2^-21 of `Scale` in f32, which is over the bound that PTX gives `div.full`,
/// `sqrt.approx`, `rsqrt.approx`, `ex2.approx` or `lg2.approx`, with room for one more rounding.
static Maybe around(ElementType T, long double Exact, long double Scale) {
  const long double Error = std::ldexp(std::abs(Scale), 3 - std::max<int>(T.precision(), 24));
  long double Least = Exact - Error, Most = Exact + Error;
  if (std::abs(Exact) < 2 * leastUnflushed(T)) {
    Least = std::min(Least, Exact < 0 ? -2 * leastUnflushed(T) : 0);
    Most = std::max(Most, Exact > 0 ? 2 * leastUnflushed(T) : 0);
  }
  return std::isfinite(Exact) ? between(T, T.below(Least), T.above(Most)) : std::nullopt;
}

static Maybe approximate(const Mapper &Map, Element First, Element Second = {}) {
  const ElementType T = Map.Result;
  const long double X = T.asDouble(First.Value), Y = T.asDouble(Second.Value);
  // This is how a softmax leaves out the elements that it masks.
  if (isa<math::ExpOp>(Map.Op) && std::isinf(X) && X < 0)
    return Element();
  if (!std::isfinite(X) || !std::isfinite(Y) || mayBeFlushed(T, X) || mayBeFlushed(T, Y))
    return std::nullopt;
  // The argument is rounded when it is scaled to a power of two.
  if (isa<math::ExpOp>(Map.Op))
    return around(T, std::exp(X), std::exp(X) * (1 + std::abs(X) / 4));
  // Near 1, the error of a logarithm is absolute.
  if (isa<math::LogOp>(Map.Op))
    return around(T, std::log(X), std::max(std::abs(std::log(X)), 1.0L));
  const long double Exact = isa<arith::DivFOp>(Map.Op)  ? X / Y
                            : isa<math::SqrtOp>(Map.Op) ? std::sqrt(X)
                                                        : 1 / std::sqrt(X);
  return around(T, Exact, Exact);
}

static Maybe clamp(ElementType T, Element Clamped, Element Least, Element Most) {
  const double X = T.asDouble(Clamped.Value), Low = T.asDouble(Least.Value),
               High = T.asDouble(Most.Value);
  if (std::isnan(X) || !(Low <= High))
    return std::nullopt;
  const double Result = std::clamp(X, Low, High);
  return Element{T.nearest(Result), Result == 0};
}

static Maybe multiplyAndAdd(const Mapper &Map, Element A, Element B, Element C) {
  return roundedEitherWay(
      Map, A.EitherZero || B.EitherZero || C.EitherZero, [&](RoundingMode Mode) {
        APFloat Result = Map.Result.asFloat(A.Value);
        Result.fusedMultiplyAdd(Map.Result.asFloat(B.Value), Map.Result.asFloat(C.Value), Mode);
        return Result;
      });
}

static const llvm::fltSemantics &semanticsOf(lane::Fp8 Format) {
  return Format == lane::Fp8::E4M3 ? APFloat::Float8E4M3FN() : APFloat::Float8E5M2();
}

static Maybe toFp8(const llvm::fltSemantics &Format, ElementType From, Element E) {
  if (E.EitherZero || From.isNan(E.Value))
    return std::nullopt;
  const double Largest = APFloat::getLargest(Format).convertToDouble();
  APFloat Narrow(std::clamp(From.asDouble(E.Value), -Largest, Largest));
  bool Rounded = false;
  Narrow.convert(Format, RoundingMode::NearestTiesToEven, &Rounded);
  return Element{bitsOf(Narrow)};
}

llvm::Expected<Tensor> evaluateMaths(const Mapper &Map) {
  constexpr StringLiteral Outside = "has an operand outside its domain, or overflows";
  const ElementType T = Map.Operands[0]->Type;
  return llvm::TypeSwitch<Operation *, llvm::Expected<Tensor>>(Map.Op)
      .Case([&](math::AbsIOp) {
        return Map("has the least integer, which libdevice negates with no regard for overflow,",
                   [&](Element E) -> Maybe {
                     if (E.Value == T.signBit())
                       return std::nullopt;
                     return Element{T.asSigned(E.Value) < 0 ? T.wrap(-E.Value) : E.Value};
                   });
      })
      .Case([&](math::AbsFOp) {
        return Map("", [&](Element E) { return Element{E.Value & ~T.signBit()}; });
      })
      .Case([&](math::FloorOp) {
        return Map("has a subnormal, which libdevice may flush,", [&](Element E) -> Maybe {
          if (mayBeFlushed(T, T.asDouble(E.Value)))
            return std::nullopt;
          return Element{T.nearest(std::floor(T.asDouble(E.Value))), E.EitherZero};
        });
      })
      .Case([&](lane::ClampFOp) {
        return Map("has a NaN, or crossed bounds",
                   [&](Element X, Element Low, Element High) { return clamp(T, X, Low, High); });
      })
      .Case([&](math::FmaOp) {
        return Map("rounds",
                   [&](Element A, Element B, Element C) { return multiplyAndAdd(Map, A, B, C); });
      })
      .Case([&](arith::DivFOp) {
        return Map(Outside, [&](Element A, Element B) { return approximate(Map, A, B); });
      })
      .Case<math::SqrtOp, math::RsqrtOp, math::ExpOp, math::LogOp>(
          [&](auto) { return Map(Outside, [&](Element E) { return approximate(Map, E); }); })
      .Case([&](lane::ToFp8Op Cast) {
        return Map("shows the bits of a NaN or of a zero of either sign",
                   [&](Element E) { return toFp8(semanticsOf(Cast.getFormat()), T, E); });
      })
      .Case([&](lane::FromFp8Op Cast) {
        return Map("", [&](Element E) {
          const APFloat Narrow(semanticsOf(Cast.getFormat()), APInt(8, E.Value));
          return Element{Map.Result.nearest(Narrow.isNaN() ? NAN : Narrow.convertToDouble())};
        });
      })
      .Default([](Operation *) { return unknownOp(); });
}

} // namespace lanesmith
