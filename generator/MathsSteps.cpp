// Functions of one element, and the casts of 8-bit floats.

#include "generator/Recipes.h"
#include "generator/Steps.h"

using namespace mlir;

namespace lanesmith {

static RankedTensorType typeOf(Value Tensor) { return cast<RankedTensorType>(Tensor.getType()); }

/// An earlier tensor or an input, of floats with at most so many bits.
static Value floats(Draft &D, unsigned MostBits = 64) {
  auto Fits = [&](RankedTensorType T) {
    return !T.getElementType().isInteger() && T.getElementTypeBitWidth() <= MostBits;
  };
  if (Value Earlier = D.Draw.chance(D.Mix.Reuse + 20) ? D.pickTensor(Fits) : Value())
    return Earlier;
  RankedTensorType T = D.pickTensorType();
  return D.load(Fits(T) ? T : T.clone(D.getF32Type()));
}

static Value apply(Draft &D, StringRef Name, ValueRange Operands) {
  return Operands.front() ? D.addNamed(Name, Operands, Operands.front().getType()) : Value();
}

static Value addClamp(Draft &D, Value X) {
  const RankedTensorType T = typeOf(X);
  // Bounds that mirror each other have an instruction of their own.
  if (D.Draw.chance(30)) {
    Value Most = apply(D, "math.absf", operandFor(D, T));
    return apply(D, "lane.clampf", {X, apply(D, "subf", {D.splat(T, 0), Most}), Most});
  }
  const int64_t Most = D.Draw.between(0, 6);
  Value Least = D.splat(T, D.Draw.chance(50) ? -Most : Most - D.Draw.between(0, 8));
  return apply(D, "lane.clampf", {X, Least, D.splat(T, Most)});
}

bool addMaths(Draft &D) {
  Value X = D.Draw.chance(30) ? D.operand() : floats(D);
  if (!X)
    return false;
  if (typeOf(X).getElementType().isInteger())
    return apply(D, "math.absi", X) != nullptr;
  if (D.Draw.chance(30))
    return addClamp(D, X) != nullptr;
  if (D.Draw.chance(60))
    return apply(D, D.Draw.pick({"math.absf", "math.floor"}), X) != nullptr;
  Value Factor = operandFor(D, typeOf(X));
  return apply(D, "math.fma", {X, Factor, operandFor(D, typeOf(X))}) != nullptr;
}

/// At least 1, as the variance with its epsilon is in a normalisation.
static Value positive(Draft &D, Value X) {
  if (!X)
    return {};
  Value Magnitude = D.Mix.uses(Feature::Maths) && D.Draw.chance(50) ? apply(D, "math.absf", X)
                                                                    : apply(D, "mulf", {X, X});
  return apply(D, "addf", {Magnitude, D.splat(typeOf(X), 1)});
}

bool addApproximation(Draft &D) {
  const StringRef Name =
      D.Draw.pick({"math.exp", "math.exp", "math.log", "math.sqrt", "math.rsqrt", "divf", "divf"});
  Value X = floats(D, Name == "math.exp" || Name == "math.log" ? 32 : 64);
  if (!X)
    return false;
  if (Name != "divf")
    return apply(D, Name, X) || (Name != "math.exp" && apply(D, Name, positive(D, X)));
  Value Y = D.Draw.chance(30) ? D.splat(typeOf(X), D.Draw.pick({2, 3, 10, 64, -7}))
                              : operandFor(D, typeOf(X));
  return apply(D, Name, {X, Y}) || apply(D, Name, {X, positive(D, Y)});
}

bool addFp8Cast(Draft &D) {
  const auto Format = D.Draw.pick({lane::Fp8::E4M3, lane::Fp8::E5M2});
  auto IsOfBytes = [](RankedTensorType T) { return T.getElementType().isInteger(8); };
  Value Bits;
  if (D.Draw.chance(55)) {
    Value X = floats(D, 32);
    // Most of these need rounding, and some saturate.
    if (X && D.Draw.chance(40))
      X = D.add<lane::LoadOp>(
          typeOf(X), D.Draw.chance(50) && D.Mix.uses(Feature::SpecialFloats)
                         ? makeRecipe(D.Draw, D.getContext(), lane::Pattern::Bits)
                         : makeRecipe(D.Draw, D.getContext(), lane::Pattern::Range, {-500, 500}));
    Bits = X ? D.add<lane::ToFp8Op>(typeOf(X).clone(D.getI8Type()), Format, X) : X;
    if (!Bits || D.Draw.chance(60))
      return Bits != nullptr;
  } else {
    Bits = D.pickTensor(IsOfBytes);
    Bits = Bits ? Bits : D.load(D.pickTensorType().clone(D.getI8Type()));
  }
  const Type Element = D.Draw.pick<Type>({D.getF32Type(), D.getF16Type(), D.getBF16Type()});
  return Bits && D.add<lane::FromFp8Op>(typeOf(Bits).clone(Element), Format, Bits);
}

} // namespace lanesmith
