#include "generator/Filter.h"

namespace lanesmith {

static FeatureSet feasiblePart(FeatureSet Allowed) {
  for (Feature F : Allowed.members())
    Allowed.set(F, Allowed.includes(withPrerequisites({F})));
  if (!Allowed.has(Feature::Scans) && !Allowed.has(Feature::Sorts))
    Allowed.set(Feature::Reversed, false);
  return Allowed;
}

llvm::Expected<FeatureFilter> FeatureFilter::make(FeatureSet Only, FeatureSet Without,
                                                  lane::Arch Target) {
  using enum Feature;
  FeatureSet Needed = withPrerequisites(Only);
  Needed.addIf(Buffers, !(Only & FeatureSet{Views, Volatile, BufferCalls, Tiles}).empty() &&
                            !Needed.has(Slices));
  Needed.addIf(Scans, Only.has(Reversed) &&
                          !(Only & FeatureSet::of(FeatureGroup::Construct)).empty() &&
                          !Needed.has(Sorts));
  Needed.addIf(Arguments, Only.has(Assumptions) && !Needed.has(Grids));
  Needed.addIf(Splats, Needed.has(Arguments) && !Needed.has(Addresses) && !Needed.has(Branches) &&
                           !Needed.has(Ranges));
  // The index of an argmin or argmax is an integer.
  if (!(Only & FeatureSet{ArgMin, ArgMax}).empty() &&
      (Only & FeatureSet{I8, I16, I32, I64}).empty() &&
      !(Only & FeatureSet::of(FeatureGroup::Type)).empty())
    Needed.set(!Without.has(I32) ? I32 : !Without.has(I64) ? I64 : I16);
  if (FeatureSet Both = Needed & Without; !Both.empty())
    return llvm::createStringError("--only needs " + Both.str() + ", which --without leaves out");
  const Architecture &Gpu = lane::architectureOf(Target);
  FeatureSet Missing;
  Missing.addIf(Clusters, Gpu.ClusterCtas == 1);
  Missing.addIf(Fp8, !Gpu.HasFp8);
  Missing.addIf(Packed, !Gpu.HasPacked16);
  if (FeatureSet Both = Needed & Missing; !Both.empty())
    return llvm::createStringError("--only needs " + Both.str() + ", which " + Gpu.Name +
                                   " does not have");
  Without = Without | Missing;

  FeatureFilter Filter{~Without};
  for (FeatureGroup Group : {FeatureGroup::Type, FeatureGroup::Combiner, FeatureGroup::Rank,
                             FeatureGroup::Layout, FeatureGroup::Construct}) {
    FeatureSet Members = FeatureSet::of(Group);
    if (!(Members & Only).empty())
      Filter.Allowed = Filter.Allowed & (Needed | ~Members);
    if (Group != FeatureGroup::Construct && (Members & Filter.Allowed).empty())
      return llvm::createStringError("every program needs one of " + Members.str());
  }
  Filter.Allowed = feasiblePart(Filter.Allowed);
  Filter.AnyOf =
      Only & (FeatureSet::of(FeatureGroup::Construct) | FeatureSet::of(FeatureGroup::Trait));
  Filter.NeedsReduction =
      !(Only & (FeatureSet::of(FeatureGroup::Combiner) | FeatureSet::of(FeatureGroup::Rank)))
           .empty();
  return Filter;
}

FeatureSet FeatureFilter::unmetBy(const FeatureSet &Offered) const {
  const FeatureSet Left = feasiblePart(Allowed & Offered);
  FeatureSet Unmet = (AnyOf & Left).empty() ? AnyOf : FeatureSet();
  for (FeatureGroup Group :
       {FeatureGroup::Type, FeatureGroup::Combiner, FeatureGroup::Rank, FeatureGroup::Layout})
    if ((FeatureSet::of(Group) & Left).empty())
      Unmet = Unmet | (FeatureSet::of(Group) & Allowed);
  return Unmet;
}

std::optional<FeatureFilter> FeatureFilter::without(const FeatureSet &More) const {
  if ((Allowed & More).empty())
    return *this;
  if (!unmetBy(~More).empty())
    return std::nullopt;
  const FeatureSet Left = feasiblePart(Allowed & ~More);
  return FeatureFilter{Left, AnyOf & Left, NeedsReduction};
}

} // namespace lanesmith
