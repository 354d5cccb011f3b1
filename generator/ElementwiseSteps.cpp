#include "generator/Recipes.h"
#include "generator/Steps.h"

using namespace mlir;

namespace lanesmith {

static Value addNamed(Draft &D, StringRef Name, ValueRange Operands, Type Result) {
  Operation *Op =
      D.OpBuilder::create(D.getLoc(), D.getStringAttr("arith." + Name), Operands, Result);
  return D.commit(Op) ? Op->getResult(0) : Value();
}

static Value addSplat(Draft &D, RankedTensorType T, int64_t Number) {
  Type Element = T.getElementType();
  Attribute Scalar = Element.isInteger()
                         ? Attribute(D.getIntegerAttr(
                               Element, APInt(64, Number).trunc(Element.getIntOrFloatBitWidth())))
                         : D.getFloatAttr(Element, Number);
  return D.add<arith::ConstantOp>(cast<TypedAttr>(DenseElementsAttr::get(T, Scalar)));
}

Value combineElementwise(Draft &D, Value Left, Value Right) {
  static constexpr std::array<StringRef, 10> OnIntegers = {
      "addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"};
  static constexpr std::array<StringRef, 9> OnFloats = {
      "addf", "addf", "subf", "mulf", "mulf", "minnumf", "maxnumf", "minimumf", "maximumf"};
  StringRef Name =
      getElementTypeOrSelf(Left).isInteger() ? D.Draw.pick(OnIntegers) : D.Draw.pick(OnFloats);
  return addNamed(D, Name, {Left, Right}, Left.getType());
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
                 ? addSplat(D, T, D.Draw.between(0, Most))
                 : D.add<lane::LoadOp>(
                       T, makeRecipe(D.Draw, D.getContext(), lane::Pattern::Range, {0, Most}));
  return By ? addNamed(D, D.Draw.pick({"shli", "shrsi", "shrui"}), {Shifted, By}, T) : By;
}

bool addElementwise(Draft &D) {
  Value Left = D.operand();
  if (!Left)
    return false;
  auto T = cast<RankedTensorType>(Left.getType());
  if (D.Draw.chance(15))
    return (T.getElementType().isInteger() ? addShift(D, Left) : D.add<arith::NegFOp>(Left)) !=
           nullptr;
  Value Right = D.Draw.chance(25) ? addSplat(D, T, D.Draw.between(-4, 4)) : D.operand(T);
  return Right &&
         (D.Draw.chance(20) ? addSelect(D, Left, Right) : combineElementwise(D, Left, Right));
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

bool addCast(Draft &D) {
  Value Input = D.operand();
  Type To = D.pickElementType();
  if (!Input || To == getElementTypeOrSelf(Input))
    return false;
  auto T = cast<RankedTensorType>(Input.getType());
  return addNamed(D, castBetween(D, T.getElementType(), To), Input, T.clone(To)) != nullptr;
}

} // namespace lanesmith
