#include "generator/ValueFeatures.h"

#include "ir/features/Detect.h"

namespace lanesmith {

bool hasOnly(const FeatureSet &Allowed, const Tensor &Values) {
  if (!Values.Inexact.empty() && !Allowed.has(Feature::InexactSums))
    return false;
  return !Values.Type.isFloat() || Allowed.has(Feature::SpecialFloats) ||
         llvm::none_of(Values.Elements,
                       [&](Element E) { return isSpecial(Values.Type.asFloat(E.Value)); });
}

bool givesOnly(const FeatureSet &Allowed, const Interpretation &Wanted) {
  auto Fits = [&](const auto &Entry) { return hasOnly(Allowed, *Entry.second); };
  return llvm::all_of(Wanted.Inputs, Fits) && llvm::all_of(Wanted.Outputs, Fits);
}

} // namespace lanesmith
