#include "ir/interpreter/Arithmetic.h"

#include "ir/interpreter/Maths.h"
#include "ir/interpreter/Product.h"

#include <cmath>

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith {

static Element floatExtreme(ElementType T, Element Left, Element Right, bool IsMin, bool NanWins) {
  if (T.isNan(Left.Value) || T.isNan(Right.Value))
    return T.isNan(Left.Value) == NanWins ? Left : Right;
  if (!T.isZero(Left.Value) || !T.isZero(Right.Value))
    return (T.asDouble(Left.Value) < T.asDouble(Right.Value)) == IsMin ? Left : Right;
  // Only the flavour that propagates NaN puts -0 below +0.
  bool Either = Left.EitherZero || Right.EitherZero || (!NanWins && Left.Value != Right.Value);
  return {IsMin ? Left.Value | Right.Value : Left.Value & Right.Value, Either};
}

Element combineExactly(Combiner C, ElementType T, Element Left, Element Right) {
  uint64_t A = Left.Value, B = Right.Value;
  switch (C) {
  case Combiner::AddI:
    return {T.wrap(A + B)};
  case Combiner::MulI:
    return {T.wrap(A * B)};
  case Combiner::MinSI:
    return {T.asSigned(A) < T.asSigned(B) ? A : B};
  case Combiner::MaxSI:
    return {T.asSigned(A) > T.asSigned(B) ? A : B};
  case Combiner::MinUI:
    return {std::min(A, B)};
  case Combiner::MaxUI:
    return {std::max(A, B)};
  case Combiner::AndI:
    return {A & B};
  case Combiner::OrI:
    return {A | B};
  case Combiner::XOrI:
    return {A ^ B};
  case Combiner::MinNumF:
  case Combiner::MaxNumF:
    return floatExtreme(T, Left, Right, C == Combiner::MinNumF, /*NanWins=*/false);
  case Combiner::MinimumF:
  case Combiner::MaximumF:
    return floatExtreme(T, Left, Right, C == Combiner::MinimumF, /*NanWins=*/true);
  default:
    llvm_unreachable("the combiner can round, or takes a pair");
  }
}

static Maybe exactFloat(ElementType T, double Value, bool SignIsLoose) {
  std::optional<uint64_t> Encoded = T.exactly(Value);
  return Encoded ? Maybe({*Encoded, SignIsLoose && Value == 0}) : std::nullopt;
}

/// Fusing a sum with a product does not change the sum's own rounding.
static Maybe addFloats(const Mapper &Map, Element Left, Element Right) {
  const ElementType T = Map.Result;
  double A = T.asDouble(Left.Value), B = T.asDouble(Right.Value), Sum = A + B;
  // Taking the larger term from a rounded sum is exact, so it shows any rounding.
  if (!std::isfinite(A) || !std::isfinite(B) || (Sum - A == B && Sum - B == A))
    if (Maybe Exact = exactFloat(T, Sum, Left.EitherZero || Right.EitherZero))
      return Exact;
  // A double has so many more bits than a narrower float that rounding twice does no harm.
  const uint64_t Nearest = T.nearest(Sum);
  return Map.MayRound && std::isfinite(T.asDouble(Nearest)) ? Maybe({Nearest}) : std::nullopt;
}

/// A product that is fused into a sum is not rounded at all, so it has both its neighbours.
static Maybe multiplyFloats(const Mapper &Map, Element Left, Element Right) {
  return roundedEitherWay(Map, Left.EitherZero || Right.EitherZero, [&](llvm::RoundingMode Mode) {
    APFloat Product = Map.Result.asFloat(Left.Value);
    Product.multiply(Map.Result.asFloat(Right.Value), Mode);
    return Product;
  });
}

static Maybe castToFloat(const Mapper &Map, long double Value, bool SignIsLoose = false) {
  const ElementType From = Map.Operands[0]->Type, To = Map.Result;
  const auto Near = static_cast<double>(Value);
  if (Maybe Exact = exactFloat(To, Near, SignIsLoose); Exact && (Near == Value || std::isnan(Near)))
    return Exact;
  if (!Map.MayRound || std::abs(Value) > To.largest())
    return std::nullopt;
  // Compilers reach a 16-bit float by way of f32, and so may round twice.
  if (To.width() == 16 && !(From.isFloat() && From.width() == 32))
    return between(To, To.below(Value), To.above(Value));
  const uint64_t Nearest = To.nearest(To.width() == 32 ? static_cast<float>(Value) : Near);
  return Element{Nearest};
}

static Maybe floatToInteger(ElementType To, double Value, bool IsSigned) {
  double Whole = std::trunc(Value), Limit = std::ldexp(1, To.width() - IsSigned);
  if (!(Whole < Limit && Whole >= (IsSigned ? -Limit : 0)))
    return std::nullopt;
  return Element{To.wrap(IsSigned ? static_cast<int64_t>(Whole) : static_cast<uint64_t>(Whole))};
}

static llvm::Expected<Tensor> evaluateCast(const Mapper &Map) {
  ElementType From = Map.Operands[0]->Type, To = Map.Result;
  if (isa<arith::ExtSIOp>(Map.Op))
    return Map("", [&](Element E) { return Element{To.wrap(From.asSigned(E.Value))}; });
  if (isa<arith::ExtUIOp, arith::TruncIOp>(Map.Op))
    return Map("", [&](Element E) { return Element{To.wrap(E.Value)}; });
  if (isa<arith::ExtFOp, arith::TruncFOp>(Map.Op))
    return Map("rounds",
               [&](Element E) { return castToFloat(Map, From.asDouble(E.Value), E.EitherZero); });
  if (isa<arith::SIToFPOp>(Map.Op))
    return Map("rounds", [&](Element E) { return castToFloat(Map, From.asSigned(E.Value)); });
  if (isa<arith::UIToFPOp>(Map.Op))
    return Map("rounds", [&](Element E) { return castToFloat(Map, E.Value); });
  if (isa<arith::FPToSIOp, arith::FPToUIOp>(Map.Op))
    return Map("is out of range", [&, IsSigned = isa<arith::FPToSIOp>(Map.Op)](Element E) {
      return floatToInteger(To, From.asDouble(E.Value), IsSigned);
    });
  if (!isa<arith::BitcastOp>(Map.Op))
    return evaluateMaths(Map);
  return Map.withRanges(
      "shows the bits of a NaN or of a zero of either sign, or makes a signalling NaN",
      [&](Element E) {
        bool Defined =
            !E.IsRange && !E.EitherZero && !From.isNan(E.Value) && !To.isSignalling(E.Value);
        return Defined ? Maybe(E) : std::nullopt;
      });
}

static llvm::Expected<Tensor> evaluateShift(const Mapper &Map) {
  ElementType T = Map.Operands[0]->Type;
  bool Left = isa<arith::ShLIOp>(Map.Op), Signed = isa<arith::ShRSIOp>(Map.Op);
  return Map("shifts by the width or more", [&](Element A, Element By) -> Maybe {
    if (By.Value >= T.width())
      return std::nullopt;
    if (Signed)
      return Element{T.wrap(T.asSigned(A.Value) >> By.Value)};
    return Element{T.wrap(Left ? A.Value << By.Value : A.Value >> By.Value)};
  });
}

static llvm::Expected<Tensor> evaluateDivision(const Mapper &Map, bool IsSigned, bool Remainder) {
  ElementType T = Map.Operands[0]->Type;
  return Map("divides by zero, or overflows", [&](Element Left, Element Right) -> Maybe {
    const APInt A(T.width(), Left.Value), B(T.width(), Right.Value);
    if (B.isZero() || (IsSigned && A.isMinSignedValue() && B.isAllOnes()))
      return std::nullopt;
    if (Remainder)
      return Element{(IsSigned ? A.srem(B) : A.urem(B)).getZExtValue()};
    return Element{(IsSigned ? A.sdiv(B) : A.udiv(B)).getZExtValue()};
  });
}

/// Only additions and selections can be done on pointers instead.
static bool wraps(Operation *Op, ArrayRef<const Tensor *> Operands) {
  if (!isa<arith::AddIOp, arith::SelectOp>(Op))
    return false;
  if (llvm::any_of(Operands, std::mem_fn(&Tensor::HasWrapped)))
    return true;
  auto Overflows = [Sign = Operands[0]->Type.signBit()](const auto &Pair) {
    const uint64_t A = std::get<0>(Pair).Value, B = std::get<1>(Pair).Value;
    return (~(A ^ B) & (A ^ (A + B)) & Sign) != 0;
  };
  return isa<arith::AddIOp>(Op) &&
         llvm::any_of(llvm::zip_equal(Operands[0]->Elements, Operands[1]->Elements), Overflows);
}

static llvm::Expected<Tensor> evaluateElements(Operation *Op, ArrayRef<const Tensor *> Operands) {
  const Mapper Map(Op, Operands);
  ElementType T = Operands.back()->Type;
  auto Negate = [&](Element E) { return Element{E.Value ^ T.signBit(), E.EitherZero}; };
  if (isa<arith::AddFOp>(Op))
    return Map("rounds", [&](Element A, Element B) { return addFloats(Map, A, B); });
  if (isa<arith::SubFOp>(Op))
    return Map("rounds", [&](Element A, Element B) { return addFloats(Map, A, Negate(B)); });
  if (isa<arith::MulFOp>(Op))
    return Map("rounds", [&](Element A, Element B) { return multiplyFloats(Map, A, B); });
  if (isa<arith::NegFOp>(Op))
    return Map("", Negate);
  if (isa<arith::SubIOp>(Op))
    return Map("", [&](Element A, Element B) { return Element{T.wrap(A.Value - B.Value)}; });
  if (std::optional<Combiner> C = lane::symbolizeCombiner(Op->getName().stripDialect()))
    return Map("", [&](Element A, Element B) { return combineExactly(*C, T, A, B); });
  if (isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(Op))
    return evaluateShift(Map);
  if (isa<arith::DivSIOp, arith::DivUIOp>(Op))
    return evaluateDivision(Map, isa<arith::DivSIOp>(Op), /*Remainder=*/false);
  if (isa<arith::RemSIOp, arith::RemUIOp>(Op))
    return evaluateDivision(Map, isa<arith::RemSIOp>(Op), /*Remainder=*/true);
  if (isa<arith::SelectOp>(Op))
    return Map.withRanges(
        "", [](Element If, Element Then, Element Else) { return If.Value ? Then : Else; });
  if (auto Compare = dyn_cast<arith::CmpIOp>(Op))
    return Map("", [&, Predicate = Compare.getPredicate()](Element A, Element B) {
      return Element{arith::applyCmpPredicate(Predicate, APInt(T.width(), A.Value),
                                              APInt(T.width(), B.Value))};
    });
  if (auto Compare = dyn_cast<arith::CmpFOp>(Op))
    return Map.withRanges(
        "", [&, Predicate = Compare.getPredicate()](Element A, Element B) -> Maybe {
          const double Left = T.asDouble(A.Value), Right = T.asDouble(B.Value);
          if ((A.IsRange || B.IsRange) && Left <= T.asDouble(B.most().Value) &&
              Right <= T.asDouble(A.most().Value))
            return std::nullopt;
          return Element{arith::applyCmpPredicate(Predicate, APFloat(Left), APFloat(Right))};
        });
  return evaluateCast(Map);
}

llvm::Expected<Tensor> evaluateElementwise(Operation *Op, ArrayRef<const Tensor *> Operands) {
  if (isa<arith::AddFOp>(Op) && !survivesFolding(*Operands[0], *Operands[1]))
    return undefined("would round if a compiler made it part of the product before it");
  llvm::Expected<Tensor> Result = evaluateElements(Op, Operands);
  if (Result)
    Result->HasWrapped = wraps(Op, Operands);
  return Result;
}

} // namespace lanesmith
