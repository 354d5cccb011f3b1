#include "ir/dialect/OpFeatures.h"

#include "ir/layout/Families.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith {

Feature featureOf(Type Element) {
  if (auto Integer = dyn_cast<IntegerType>(Element))
    switch (Integer.getWidth()) {
    case 1:
      return Feature::I1;
    case 8:
      return Feature::I8;
    case 16:
      return Feature::I16;
    case 32:
      return Feature::I32;
    case 64:
      return Feature::I64;
    default:
      break;
    }
  if (Element.isF16())
    return Feature::F16;
  if (Element.isBF16())
    return Feature::BF16;
  if (Element.isF32())
    return Feature::F32;
  if (Element.isF64())
    return Feature::F64;
  llvm::reportFatalInternalError("an element type has no feature");
}

Feature rankFeature(unsigned Rank) {
  static constexpr std::array<Feature, lane::MaxRank> Ranks = {Feature::Rank1, Feature::Rank2,
                                                               Feature::Rank3, Feature::Rank4};
  return Ranks.at(Rank - 1);
}

Feature featureOf(Combiner C) {
  using enum Combiner;
  switch (C) {
  case AddI:
  case AddF:
    return Feature::Add;
  case MulI:
  case MulF:
    return Feature::Mul;
  case MinSI:
  case MinUI:
  case MinNumF:
  case MinimumF:
    return Feature::Min;
  case MaxSI:
  case MaxUI:
  case MaxNumF:
  case MaximumF:
    return Feature::Max;
  case AndI:
    return Feature::And;
  case OrI:
    return Feature::Or;
  case XOrI:
    return Feature::Xor;
  case ArgMin:
    return Feature::ArgMin;
  case ArgMax:
    return Feature::ArgMax;
  case Affine:
    return Feature::Recurrences;
  }
  llvm_unreachable("unknown combiner");
}

bool isSpecial(const APFloat &Number) {
  return !Number.isFinite() || Number.isDenormal() || Number.isSmallestNormalized() ||
         Number.isLargest();
}

static bool mayGiveSpecialFloats(Attribute Source) {
  using enum lane::Pattern;
  if (auto Recipe = dyn_cast<lane::RecipeAttr>(Source))
    return llvm::is_contained({Edges, Nans, Bits}, Recipe.getPattern());
  if (auto Listed = dyn_cast<DenseFPElementsAttr>(Source))
    return Listed.isSplat() ? isSpecial(Listed.getSplatValue<APFloat>())
                            : llvm::any_of(Listed, isSpecial);
  return isSpecial(cast<FloatAttr>(Source).getValue());
}

void addInputFeatures(Attribute Source, Type Result, FeatureSet &Found) {
  Found.set(Feature::SpecialFloats,
            isa<FloatType>(getElementTypeOrSelf(Result)) && mayGiveSpecialFloats(Source));
}

void addFlavourFeatures(Combiner C, FeatureSet &Found) {
  Found.addIf(Feature::Unsigned, C == Combiner::MinUI || C == Combiner::MaxUI);
  Found.addIf(Feature::NanPropagation, C == Combiner::MinimumF || C == Combiner::MaximumF);
}

static Feature featureOf(LayoutFamily Family) {
  switch (Family) {
  case LayoutFamily::Blocked:
    return Feature::Blocked;
  case LayoutFamily::Mma:
    return Feature::Mma;
  case LayoutFamily::Scrambled:
    return Feature::Scrambled;
  case LayoutFamily::Xor:
    return Feature::XorBases;
  }
  llvm_unreachable("unknown family of layouts");
}

void addLayoutFeatures(Type Result, FeatureSet &Found) {
  if (!lane::shapeOf(Result).rank())
    return;
  Layout L = lane::layoutOf(Result);
  Found.set(featureOf(familyOf(L)));
  Found.set(Feature::ZeroBases, L.hasZeroBasis());
}

void addExchangeFeatures(Level Reach, FeatureSet &Found) {
  Found.addIf(Feature::SharedMemory, Reach >= Level::Warp);
  Found.addIf(Feature::CtaExchange, Reach == Level::Block);
}

void addScratchFeatures(lane::ProgramOp Program, FeatureSet &Found) {
  addExchangeFeatures(Program.getCtas() > 1 ? Level::Block : Level::Warp, Found);
}

void addSpanFeatures(const Layout &L, unsigned Axis, FeatureSet &Found) {
  static constexpr std::array Spans = {Feature::InThread, Feature::CrossLane, Feature::CrossWarp,
                                       Feature::CrossCta};
  unsigned Inner = 0;
  for (auto [At, Spanned] : llvm::zip_equal(AllLevels, Spans)) {
    unsigned Within = L.axisBitsWithin(Axis, At);
    if (Within > std::exchange(Inner, Within)) {
      Found.set(Spanned);
      addExchangeFeatures(At, Found);
    }
  }
}

} // namespace lanesmith
