#include "ir/interpreter/Arithmetic.h"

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

namespace {
/// An element, or none where the op has no single defined result.
using Maybe = std::optional<Element>;

/// One op's operands, and the loop over their elements.
struct Mapper {
  template <typename Function>
  llvm::Expected<Tensor> operator()(StringRef Otherwise, Function Apply) const {
    Tensor Result(Op->getResult(0).getType());
    for (auto [I, E] : llvm::enumerate(Result.Elements)) {
      Maybe Value;
      if constexpr (std::is_invocable_v<Function, Element>)
        Value = Apply(Operands[0]->Elements[I]);
      else if constexpr (std::is_invocable_v<Function, Element, Element>)
        Value = Apply(Operands[0]->Elements[I], Operands[1]->Elements[I]);
      else
        Value = Apply(Operands[0]->Elements[I], Operands[1]->Elements[I], Operands[2]->Elements[I]);
      if (!Value)
        return undefined(Otherwise + " at element " + llvm::Twine(I));
      E = *Value;
    }
    return Result;
  }

  Operation *Op;
  ArrayRef<const Tensor *> Operands;
};
} // namespace

static Maybe exactFloat(ElementType T, double Value, bool SignIsLoose) {
  std::optional<uint64_t> Encoded = T.exactly(Value);
  return Encoded ? Maybe({*Encoded, SignIsLoose && Value == 0}) : std::nullopt;
}

static Maybe addFloats(ElementType T, Element Left, Element Right) {
  double A = T.asDouble(Left.Value), B = T.asDouble(Right.Value), Sum = A + B;
  // Taking the larger term from a rounded sum is exact, so it shows any rounding.
  if (std::isfinite(A) && std::isfinite(B) && (Sum - A != B || Sum - B != A))
    return std::nullopt;
  return exactFloat(T, Sum, Left.EitherZero || Right.EitherZero);
}

static Maybe multiplyFloats(ElementType T, Element Left, Element Right) {
  double A = T.asDouble(Left.Value), B = T.asDouble(Right.Value);
  // A double holds the product of any two narrower floats.
  if (T.width() == 64 && std::isfinite(A) && std::isfinite(B) &&
      APFloat(A).multiply(APFloat(B), APFloat::rmNearestTiesToEven) != APFloat::opOK)
    return std::nullopt;
  return exactFloat(T, A * B, Left.EitherZero || Right.EitherZero);
}

static Maybe integerToFloat(ElementType To, long double Value) {
  auto Rounded = static_cast<double>(Value);
  return Rounded == Value ? exactFloat(To, Rounded, false) : std::nullopt;
}

static Maybe floatToInteger(ElementType To, double Value, bool IsSigned) {
  double Whole = std::trunc(Value), Limit = std::ldexp(1, To.width() - IsSigned);
  if (!(Whole < Limit && Whole >= (IsSigned ? -Limit : 0)))
    return std::nullopt;
  return Element{To.wrap(IsSigned ? static_cast<int64_t>(Whole) : static_cast<uint64_t>(Whole))};
}

static llvm::Expected<Tensor> evaluateCast(const Mapper &Map) {
  ElementType From = Map.Operands[0]->Type, To(Map.Op->getResult(0).getType());
  if (isa<arith::ExtSIOp>(Map.Op))
    return Map("", [&](Element E) { return Element{To.wrap(From.asSigned(E.Value))}; });
  if (isa<arith::ExtUIOp, arith::TruncIOp>(Map.Op))
    return Map("", [&](Element E) { return Element{To.wrap(E.Value)}; });
  if (isa<arith::ExtFOp, arith::TruncFOp>(Map.Op))
    return Map("rounds",
               [&](Element E) { return exactFloat(To, From.asDouble(E.Value), E.EitherZero); });
  if (isa<arith::SIToFPOp>(Map.Op))
    return Map("rounds", [&](Element E) { return integerToFloat(To, From.asSigned(E.Value)); });
  if (isa<arith::UIToFPOp>(Map.Op))
    return Map("rounds", [&](Element E) { return integerToFloat(To, E.Value); });
  if (isa<arith::FPToSIOp, arith::FPToUIOp>(Map.Op))
    return Map("is out of range", [&, IsSigned = isa<arith::FPToSIOp>(Map.Op)](Element E) {
      return floatToInteger(To, From.asDouble(E.Value), IsSigned);
    });
  if (!isa<arith::BitcastOp>(Map.Op))
    return unknownOp();
  return Map("shows the bits of a NaN or of a zero of either sign, or makes a signalling NaN",
             [&](Element E) {
               bool Defined = !E.EitherZero && !From.isNan(E.Value) && !To.isSignalling(E.Value);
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
  Mapper Map{Op, Operands};
  ElementType T = Operands.back()->Type;
  auto Negate = [&](Element E) { return Element{E.Value ^ T.signBit(), E.EitherZero}; };
  if (isa<arith::AddFOp>(Op))
    return Map("rounds", [&](Element A, Element B) { return addFloats(T, A, B); });
  if (isa<arith::SubFOp>(Op))
    return Map("rounds", [&](Element A, Element B) { return addFloats(T, A, Negate(B)); });
  if (isa<arith::MulFOp>(Op))
    return Map("rounds", [&](Element A, Element B) { return multiplyFloats(T, A, B); });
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
    return Map("", [](Element If, Element Then, Element Else) { return If.Value ? Then : Else; });
  if (auto Compare = dyn_cast<arith::CmpIOp>(Op))
    return Map("", [&, Predicate = Compare.getPredicate()](Element A, Element B) {
      return Element{arith::applyCmpPredicate(Predicate, APInt(T.width(), A.Value),
                                              APInt(T.width(), B.Value))};
    });
  if (auto Compare = dyn_cast<arith::CmpFOp>(Op))
    return Map("", [&, Predicate = Compare.getPredicate()](Element A, Element B) {
      return Element{arith::applyCmpPredicate(Predicate, APFloat(T.asDouble(A.Value)),
                                              APFloat(T.asDouble(B.Value)))};
    });
  return evaluateCast(Map);
}

llvm::Expected<Tensor> evaluateElementwise(Operation *Op, ArrayRef<const Tensor *> Operands) {
  llvm::Expected<Tensor> Result = evaluateElements(Op, Operands);
  if (Result)
    Result->HasWrapped = wraps(Op, Operands);
  return Result;
}

} // namespace lanesmith
