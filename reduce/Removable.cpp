#include "reduce/Removable.h"

#include "ir/features/Detect.h"

using namespace mlir;

namespace lanesmith {

FeatureSet removableFeatures() {
  using enum Feature;
  const FeatureSet Plain{F32,       Add,     Blocked,      Mma,
                         Scrambled, Convert, ConvertInCta, ConvertInCluster};
  const FeatureSet ByChance{ZeroBases, UnusedMember, Chained, SharedCallee};
  return ~(Plain | ByChance | FeatureSet::of(FeatureGroup::Rank));
}

FeatureSet commonFeatures() {
  using enum Feature;
  return {InThread, CrossLane, ConvertInThread, ConvertInWarp, I32};
}

FeatureSet layoutFeatures() {
  using enum Feature;
  return FeatureSet::of(FeatureGroup::Layout) |
         FeatureSet{ZeroBases,        InThread,      Ternary,         Packed,        CrossLane,
                    SplitLanes,       Redux,         CrossWarp,       CrossCta,      AllReduceWarp,
                    AllReduceWarps,   AllReduceTree, ConvertInThread, ConvertInWarp, ConvertInCta,
                    ConvertInCluster, CtaExchange};
}

llvm::MapVector<Operation *, FeatureSet> removableFeaturesByOp(lane::ProgramOp Program) {
  llvm::DenseMap<Type, FeatureSet> OfType;
  auto FeaturesOfType = [&](Type T) {
    auto [Entry, IsNew] = OfType.try_emplace(T);
    if (IsNew && isa<TensorType>(T)) {
      Entry->second.set(featureOf(getElementTypeOrSelf(T)));
      Entry->second.set(Feature::XorBases, !Program.layoutOf(T).isPermutation());
    }
    return Entry->second;
  };

  const FeatureSet Removable = removableFeatures();
  llvm::MapVector<Operation *, FeatureSet> Features = featuresByOp(Program);
  for (auto &[Op, Own] : Features) {
    // The mask of a window is no use of i1 that could go.
    for (ValueRange Values : {ValueRange(Op->getOperands()), ValueRange(Op->getResults())})
      for (Value Each : Values)
        if (auto Window = Each.getDefiningOp<lane::WindowOp>(); !Window || Each != Window.getMask())
          Own = Own | FeaturesOfType(Each.getType());
    Own = Own & Removable;
  }
  Features[Program] = lane::featuresOfOp(Program);
  return Features;
}

bool isActive(Operation *Op) {
  using enum lane::Movement;
  const lane::Movement Moves = lane::movementOf(Op);
  // Work on scalars belongs to the loop or the branch that it serves.
  if (Moves == Elementwise || Moves == InThread)
    return isa<TensorType>(Op->getResult(0).getType());
  return !llvm::is_contained({Structure, Source, Sink}, Moves);
}

} // namespace lanesmith
