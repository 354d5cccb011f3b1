#include "generator/Policy.h"

namespace lanesmith {

/// The percentage of programs in which a feature is enabled.
static unsigned shareOf(Feature F) {
  switch (F) {
  case Feature::Calls:
  case Feature::Convert:
  case Feature::Buffers:
  case Feature::TensorCalls:
  case Feature::BufferCalls:
  case Feature::Scrambled:
  case Feature::Rank2:
  case Feature::SpecialFloats:
  case Feature::Elementwise:
  case Feature::Recurrences:
  case Feature::Masks:
  case Feature::Arguments:
  case Feature::Encodings:
    return 60;
  case Feature::I32:
  case Feature::Stages:
  case Feature::Views:
  case Feature::Temporaries:
  case Feature::Mma:
  case Feature::InexactSums:
  case Feature::Add:
  case Feature::Min:
  case Feature::Max:
  case Feature::Loops:
  case Feature::Ranges:
  case Feature::Addresses:
  case Feature::Pointers:
  case Feature::Tiles:
    return 45;
  // Each is a network of many exchanges.
  case Feature::Sorts:
  case Feature::Flips:
  // Each of these is one narrow lowering, or takes the place of the usual loop.
  case Feature::Gathers:
  case Feature::Histograms:
  case Feature::WhileLoops:
  case Feature::NegativeSteps:
    return 15;
  default:
    return 33;
  }
}

Policy::Policy(Random &Draw, const FeatureFilter &Filter, lane::Arch Target) {
  for (Feature F : Filter.Allowed.members())
    Enabled.set(F, featureGroup(F) == FeatureGroup::Trait || Draw.chance(shareOf(F)));
  Enabled.set(Feature::Atomics, uses(Feature::Atomics) && uses(Feature::Addresses));
  Enabled = (Enabled | withPrerequisites(Filter.AnyOf)) & Filter.Allowed;
  for (FeatureGroup Group :
       {FeatureGroup::Type, FeatureGroup::Combiner, FeatureGroup::Rank, FeatureGroup::Layout})
    if (FeatureSet Members = FeatureSet::of(Group) & Filter.Allowed; (Members & Enabled).empty())
      Enabled.set(Draw.pick(Members.members()));

  WarpBits = Draw.weighted({14, 22, 30, 18, 10, 6});
  BlockBits = uses(Feature::Clusters) ? 1 + Draw.weighted({35, 30, 22, 13}) : 0;
  BlockBits = std::min(BlockBits, llvm::Log2_32(lane::architectureOf(Target).ClusterCtas));
  RegisterBits = Draw.weighted({6, 12, 30, 34, 15, 3});
  ZeroBasis = uses(Feature::ZeroBases) ? Draw.pick({0, 10, 25, 45}) : 0;
  Reuse = Draw.pick({25, 55, 85});
  auto ShareIf = [&](Feature F) { return uses(F) ? Draw.pick({35U, 70U}) : 0; };
  Tuple = ShareIf(Feature::Tuples);
  Partial = ShareIf(Feature::Partial);
  AllReduce = ShareIf(Feature::AllReduce);
  Inexact = ShareIf(Feature::InexactSums);
  Kernels = uses(Feature::Stages) ? Draw.between(2, 3) : 1;
  Steps = Draw.chance(8) ? Draw.between(21, 40) : Draw.between(6, 20);
  CallDepth = Draw.between(1, 5);
  Records = Draw.pick({2, 4, 16, 16, 64});
}

Feature Policy::pick(Random &Draw, FeatureGroup Group) const {
  return Draw.pick((Enabled & FeatureSet::of(Group)).members());
}

} // namespace lanesmith
