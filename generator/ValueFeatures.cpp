#include "generator/ValueFeatures.h"

#include "ir/features/Detect.h"

#include <cmath>

namespace lanesmith {

bool hasOnly(const FeatureSet &Allowed, const Tensor &Values) {
  if (!Allowed.has(Feature::InexactSums) && !Allowed.has(Feature::Rounding) && Values.hasRanges())
    return false;
  return !Values.Type.isFloat() || Allowed.has(Feature::SpecialFloats) ||
         llvm::none_of(Values.Elements,
                       [&](Element E) { return isSpecial(Values.Type.asFloat(E.Value)); });
}

bool givesOnly(const FeatureSet &Allowed, const Interpretation &Wanted) {
  auto Fits = [&](const auto &Entry) { return hasOnly(Allowed, *Entry.second); };
  return llvm::all_of(Wanted.Inputs, Fits) &&
         llvm::all_of(Wanted.Outputs, [&](const auto &Own) { return llvm::all_of(Own, Fits); });
}

bool hasTellingBounds(const Tensor &Values) {
  double Widest = 0, Largest = 0;
  for (Element E : Values.Elements)
    if (const double Least = Values.Type.asDouble(E.Value); std::isfinite(Least)) {
      Widest = std::max(Widest, Values.Type.asDouble(E.most().Value) - Least);
      Largest = std::max(Largest, std::abs(Least));
    }
  return Widest <= Largest / 8;
}

} // namespace lanesmith
