#include "ir/interpreter/Inputs.h"

using namespace mlir;

namespace lanesmith {

/// The finaliser of SplitMix64.
static uint64_t scramble(uint64_t X) {
  X = (X ^ X >> 30) * 0xbf58476d1ce4e5b9;
  X = (X ^ X >> 27) * 0x94d049bb133111eb;
  return X ^ X >> 31;
}

static uint64_t inRange(ElementType T, int64_t Low, int64_t High, uint64_t Noise) {
  uint64_t Count = static_cast<uint64_t>(High) - Low + 1;
  return T.fromInteger(Low + (Count ? Noise % Count : Noise));
}

static uint64_t anyFinite(ElementType T, uint64_t Noise) {
  uint64_t Value = T.wrap(Noise);
  bool Finite = !T.isFloat() || (Value & T.infinity()) != T.infinity();
  return Finite ? Value : Value ^ T.signBit() >> 1;
}

/// Either sign, a full significand, and a magnitude from 1/8 up to 2.
static uint64_t real(ElementType T, uint64_t Noise) {
  unsigned Fraction = T.precision() - 1;
  uint64_t Scale = T.nearest(1.0 / (1 << (Noise >> 60 & 3)));
  return Scale | (Noise & lowBits(Fraction)) | (Noise >> 63 ? T.signBit() : 0);
}

static uint64_t edge(ElementType T, uint64_t Noise) {
  if (!T.isFloat()) {
    const std::array<uint64_t, 6> Edges = {
        0, ~uint64_t{0}, T.signBit(), T.signBit() - 1, T.signBit() + 1, T.signBit() - 2};
    return T.wrap(Edges[Noise % Edges.size()]);
  }
  const std::array<uint64_t, 5> Magnitudes = {0, 1, bit(T.precision() - 1), T.infinity() - 1,
                                              T.infinity()};
  return Magnitudes[Noise % Magnitudes.size()] | (Noise >> 63 ? T.signBit() : 0);
}

static uint64_t notFinite(ElementType T, uint64_t Noise) {
  uint64_t Quiet = Noise & 1 ? bit(T.precision() - 2) : 0;
  return T.infinity() | Quiet | (Noise >> 63 ? T.signBit() : 0);
}

static uint64_t factor(ElementType T, bool Rare, uint64_t Noise) {
  if (!T.isFloat())
    return T.wrap(Noise | 1);
  const std::array<double, 4> Magnitudes = {2, 0.5, 3, 0.25};
  return T.nearest(Rare ? Magnitudes[Noise % Magnitudes.size()] : 1) |
         (Noise >> 63 ? T.signBit() : 0);
}

static uint64_t sparse(ElementType T, bool Rare, uint64_t Noise) {
  if (!T.isFloat())
    return Rare ? bit(Noise % T.width()) : 0;
  return Rare ? inRange(T, -4, 4, Noise) : Noise >> 63 ? T.signBit() : 0;
}

uint64_t recipeValue(lane::RecipeAttr Recipe, ElementType T, uint64_t Index) {
  uint64_t Noise = scramble((uint64_t{Recipe.getSeed()} << 32 | Index) + 0x9e3779b97f4a7c15);
  ArrayRef<int64_t> Arguments = Recipe.getArguments();
  bool Rare = Arguments.size() == 1 && scramble(Noise) % Arguments[0] == 0;
  switch (Recipe.getPattern()) {
  case lane::Pattern::Range:
    return inRange(T, Arguments[0], Arguments[1], Noise);
  case lane::Pattern::Bits:
    return anyFinite(T, Noise);
  case lane::Pattern::Reals:
    return T.isFloat() ? real(T, Noise) : T.wrap(Noise);
  case lane::Pattern::Edges:
    return Rare ? edge(T, Noise) : inRange(T, -2, 2, Noise);
  case lane::Pattern::Nans:
    return Rare && T.isFloat() ? notFinite(T, Noise) : inRange(T, -2, 2, Noise);
  case lane::Pattern::Factors:
    return factor(T, Rare, Noise);
  case lane::Pattern::Sparse:
    return sparse(T, Rare, Noise);
  case lane::Pattern::Holes:
    return T.isFloat() ? sparse(T, Rare, Noise) : T.wrap(~sparse(T, Rare, Noise));
  case lane::Pattern::Codes:
    return anyFinite(T,
                     (Arguments[0] + Noise % 4 * Arguments[1]) ^ (Noise >> 63 ? T.signBit() : 0));
  }
  llvm_unreachable("unknown pattern");
}

static uint64_t bitsOf(Attribute Scalar) {
  if (auto Float = dyn_cast<FloatAttr>(Scalar))
    return Float.getValue().bitcastToAPInt().getZExtValue();
  return cast<IntegerAttr>(Scalar).getValue().getZExtValue();
}

llvm::Expected<Tensor> materialize(Attribute Source, Type T) {
  Tensor Result(T);
  auto Recipe = dyn_cast<lane::RecipeAttr>(Source);
  auto Dense = dyn_cast<DenseElementsAttr>(Source);
  if (Recipe) {
    for (auto [Index, E] : llvm::enumerate(Result.Elements))
      E.Value = recipeValue(Recipe, Result.Type, Index);
    return Result;
  }
  if (!Dense || Dense.isSplat())
    llvm::fill(Result.Elements, Element{bitsOf(Dense ? Dense.getSplatValue<Attribute>() : Source)});
  else
    for (auto [E, Scalar] : llvm::zip_equal(Result.Elements, Dense.getValues<Attribute>()))
      E.Value = bitsOf(Scalar);
  if (llvm::any_of(Result.Elements, [&](Element E) { return Result.Type.isSignalling(E.Value); }))
    return undefined("holds a signalling NaN");
  return Result;
}

} // namespace lanesmith
