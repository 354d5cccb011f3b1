#include "generator/Recipes.h"
#include "generator/Steps.h"

using namespace mlir;

namespace lanesmith {

Value combineElementwise(Draft &D, Value Left, Value Right) {
  static constexpr std::array<StringRef, 10> OnIntegers = {
      "addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"};
  static constexpr std::array<StringRef, 9> OnFloats = {
      "addf", "addf", "subf", "mulf", "mulf", "minnumf", "maxnumf", "minimumf", "maximumf"};
  StringRef Name =
      getElementTypeOrSelf(Left).isInteger() ? D.Draw.pick(OnIntegers) : D.Draw.pick(OnFloats);
  return D.addNamed(Name, {Left, Right}, Left.getType());
}

static Value addSelect(Draft &D, Value Left, Value Right) {
  Value Holds =
      getElementTypeOrSelf(Left).isInteger()
          ? D.add<arith::CmpIOp>(
                arith::CmpIPredicate(D.Draw.below(arith::getMaxEnumValForCmpIPredicate() + 1)),
                Left, Right)
          : D.add<arith::CmpFOp>(
                arith::CmpFPredicate(D.Draw.below(arith::getMaxEnumValForCmpFPredicate() + 1)),
                Left, Right);
  return D.add<arith::SelectOp>(Holds, Left, Right);
}

static Value addShift(Draft &D, Value Shifted) {
  auto T = cast<RankedTensorType>(Shifted.getType());
  int64_t Most = T.getElementTypeBitWidth() - 1;
  Value By = D.Draw.chance(50)
                 ? D.splat(T, D.Draw.between(0, Most))
                 : D.add<lane::LoadOp>(
                       T, makeRecipe(D.Draw, D.getContext(), lane::Pattern::Range, {0, Most}));
  return By ? D.addNamed(D.Draw.pick({"shli", "shrsi", "shrui"}), {Shifted, By}, T) : By;
}

static Value addDivision(Draft &D, Value Dividend) {
  auto T = cast<RankedTensorType>(Dividend.getType());
  const int64_t Sign = D.Draw.chance(20) ? -1 : 1;
  Value By;
  if (D.Draw.chance(60))
    By = D.splat(T, Sign * D.Draw.pick({2, 3, 4, 7, 8, 16, 64}));
  else if (D.Draw.chance(30))
    By = operandFor(D, T);
  else
    By = D.add<lane::LoadOp>(T, makeRecipe(D.Draw, D.getContext(), lane::Pattern::Range,
                                           {std::min(Sign, 9 * Sign), std::max(Sign, 9 * Sign)}));
  return D.addNamed(D.Draw.pick({"divsi", "divsi", "remsi", "remsi", "divui", "remui"}),
                    {Dividend, By}, T);
}

static Value applyTo(Draft &D, Value Left) {
  auto T = cast<RankedTensorType>(Left.getType());
  const bool IsInteger = T.getElementType().isInteger();
  if (IsInteger && D.Mix.uses(Feature::Division) && D.Draw.chance(35))
    return addDivision(D, Left);
  if (D.Draw.chance(15))
    return IsInteger ? addShift(D, Left) : D.add<arith::NegFOp>(Left);
  Value Right;
  if (D.Draw.chance(25)) {
    const int64_t Scale = IsInteger ? D.Draw.pick({1, 1, 4, 16}) : 1;
    Right = D.splat(T, Scale * D.Draw.between(-4, 4));
  } else {
    Right = operandFor(D, T);
  }
  if (!Right)
    return {};
  if (D.Draw.chance(30))
    std::swap(Left, Right);
  return D.Draw.chance(20) ? addSelect(D, Left, Right) : combineElementwise(D, Left, Right);
}

bool addElementwise(Draft &D) {
  Value Start = D.operand(), Last = Start;
  for (int64_t Count = D.Draw.pick({1, 1, 2, 4}); Start && Count > 0; --Count)
    if (Value Next = applyTo(D, Last))
      Last = Next;
  return Last != Start;
}

static StringRef castBetween(Draft &D, Type From, Type To) {
  unsigned FromWidth = From.getIntOrFloatBitWidth(), ToWidth = To.getIntOrFloatBitWidth();
  bool Signed = D.Draw.chance(65);
  if (FromWidth == ToWidth && (From.isInteger() == To.isInteger() || D.Draw.chance(40)))
    return "bitcast";
  if (From.isInteger() && To.isInteger())
    return FromWidth > ToWidth ? "trunci" : Signed ? "extsi" : "extui";
  if (From.isInteger())
    return Signed ? "sitofp" : "uitofp";
  if (To.isInteger())
    return Signed ? "fptosi" : "fptoui";
  return FromWidth > ToWidth ? "truncf" : "extf";
}

Value castTo(Draft &D, Value Input, Type Element) {
  if (!Input || Element == getElementTypeOrSelf(Input))
    return Input;
  auto T = cast<RankedTensorType>(Input.getType());
  return D.addNamed(castBetween(D, T.getElementType(), Element), Input, T.clone(Element));
}

bool addCast(Draft &D) {
  Value Input = D.operand();
  Value Result = castTo(D, Input, D.pickElementType());
  return Result && Result != Input;
}

} // namespace lanesmith
