#include "generator/Recipes.h"

#include "ir/dialect/Combiner.h"
#include "ir/interpreter/Reduction.h"

using namespace mlir;

namespace lanesmith {

using lane::Combiner;
using lane::Pattern;

namespace {
struct Choice {
  Pattern Kind;
  SmallVector<int64_t, 2> Arguments;
};
} // namespace

lane::RecipeAttr makeRecipe(Random &Draw, MLIRContext *Context, Pattern Kind,
                            ArrayRef<int64_t> Arguments) {
  return lane::RecipeAttr::get(Context, Kind, Arguments, Draw.below(1000));
}

static Choice forIntegers(Random &Draw, ElementType T, Combiner C, int64_t Extent) {
  // About half the bits of a result are then set.
  int64_t Rarity = std::max<int64_t>(2 * Extent / T.width(), 1);
  bool IsBit = T.width() == 1;
  bool ActsAsAnd = C == Combiner::AndI ||
                   (IsBit && (C == Combiner::MulI || C == Combiner::MinUI || C == Combiner::MaxSI));
  if (ActsAsAnd)
    return {Pattern::Holes, {Rarity}};
  if (C == Combiner::OrI || (IsBit && lane::isMinOrMax(C)))
    return {Pattern::Sparse, {Rarity}};
  if (C == Combiner::MulI || C == Combiner::Affine)
    return {Pattern::Factors, {1}};
  return Draw.pick<Choice>({{Pattern::Bits},
                            {Pattern::Bits},
                            {Pattern::Range, {-100, 100}},
                            {Pattern::Range, {-120, -1}},
                            {Pattern::Range, {0, 3}},
                            {Pattern::Edges, {Extent}}});
}

static Choice forFloatSum(Random &Draw, const Policy &Mix, ElementType T, int64_t Extent) {
  if (boundsInexactSum(T, Extent) && Draw.chance(Mix.Inexact))
    return {Pattern::Reals};
  int64_t Largest = std::min<int64_t>(bit(T.precision() - 1) / Extent, 100);
  if (Largest == 0 || Draw.chance(10))
    return {Pattern::Sparse, {Draw.pick<int64_t>({std::max<int64_t>(Extent / 32, 1), Extent})}};
  if (Mix.uses(Feature::SpecialFloats) && Draw.chance(25))
    return {Pattern::Nans, {2 * Extent}};
  return {Pattern::Range, {-Largest, Draw.chance(15) ? -1 : Largest}};
}

static Choice forFloatExtreme(Random &Draw, const Policy &Mix, Combiner C, int64_t Extent) {
  if (Mix.uses(Feature::SpecialFloats) && Draw.chance(60)) {
    Pattern Kind = lane::isIndexed(C) || Draw.chance(30) ? Pattern::Edges : Pattern::Nans;
    return {Kind, {Draw.pick<int64_t>({1, std::max<int64_t>(Extent / 2, 1), Extent})}};
  }
  return Draw.pick<Choice>({{Pattern::Bits},
                            {Pattern::Reals},
                            {Pattern::Range, {-100, 100}},
                            {Pattern::Range, {-120, -1}},
                            {Pattern::Range, {0, 3}},
                            {Pattern::Sparse, {Extent}}});
}

lane::RecipeAttr recipeFor(Random &Draw, const Policy &Mix, Type Element, Combiner C,
                           int64_t Extent) {
  ElementType T(Element);
  Choice Chosen = !T.isFloat()          ? forIntegers(Draw, T, C, Extent)
                  : C == Combiner::AddF ? forFloatSum(Draw, Mix, T, Extent)
                  : C == Combiner::MulF
                      ? Choice{Pattern::Factors, {std::max<int64_t>(Extent / 3, 1)}}
                      : forFloatExtreme(Draw, Mix, C, Extent);
  return makeRecipe(Draw, Element.getContext(), Chosen.Kind, Chosen.Arguments);
}

lane::RecipeAttr anyRecipe(Random &Draw, const Policy &Mix, Type Element) {
  // Small whole numbers stay exact through most of what may follow.
  Choice Chosen = {Pattern::Range, {-8, 8}};
  if (!Element.isInteger() && Mix.uses(Feature::Rounding) && Draw.chance(45))
    Chosen = {Pattern::Reals};
  else if (Draw.chance(Element.isInteger() ? 60 : 10))
    Chosen = {Pattern::Bits};
  else if ((Element.isInteger() || Mix.uses(Feature::SpecialFloats)) && Draw.chance(20))
    Chosen = {Draw.pick({Pattern::Edges, Pattern::Nans}), {8}};
  return makeRecipe(Draw, Element.getContext(), Chosen.Kind, Chosen.Arguments);
}

void drawHint(Random &Draw, const lane::Hint &H, mlir::Operation *Op) {
  mlir::Builder B(Op->getContext());
  if (!H.Most)
    return Op->setAttr(H.Name, B.getUnitAttr());
  if (H.Gives == Feature::RaggedThreads)
    return Op->setAttr(
        H.Name, B.getI32IntegerAttr(Draw.chance(85)
                                        ? WarpSize * Draw.pick({3, 3, 3, 6, 6, 6, 12, 12, 24, 5, 7})
                                        : Draw.pick({3, 12, 24, 48, 80, 100})));
  // A large count only multiplies the code.
  const int32_t Most = std::min(H.Least + (H.Gives == Feature::Pipelining ? 3 : 2), H.Most);
  const int64_t Number = H.IsPowerOfTwo
                             ? bit(Draw.between(llvm::Log2_32(H.Least), llvm::Log2_32(H.Most)))
                             : Draw.between(H.Least, Most);
  Op->setAttr(H.Name, B.getI32IntegerAttr(Number));
}

} // namespace lanesmith
