#include "reduce/Cause.h"

#include "ir/features/Route.h"
#include "reduce/Traits.h"

#include <set>

using namespace mlir;

namespace lanesmith {

/// Some traits are only one of several ways to have another, and which is left is chance.
static FeatureSet withoutIncidentals(FeatureSet Traits, bool HasSeveralBuffers) {
  using enum Feature;
  // The steps within a warp leave copies behind, so the later ones cannot tell the two apart. An
  // all-reduce deals the elements out anew, wherever they were.
  if (Traits.has(CrossWarp) || Traits.has(CrossCta) || Traits.has(AllReduce))
    Traits = withPrerequisites(Traits & ~FeatureSet{InThread, CrossLane, ZeroBases});
  // Among ops that share memory, a type is a way to have buffers of some size.
  if (Traits.has(MixedWidths) || HasSeveralBuffers)
    Traits = Traits & (~FeatureSet::of(FeatureGroup::Type) | FeatureSet{I1});
  return Traits;
}

Cause Cause::of(lane::ProgramOp Reduced, bool NeedsCopies) {
  Cause Result{.Route = routeOf(Reduced).str()};
  std::set<std::string> Names;
  unsigned ActiveOps = 0, Exchanges = 0;
  for (const auto &[Op, Own] : traitsByOp(Reduced)) {
    Result.Traits = Result.Traits | Own;
    ActiveOps += isActive(Op);
    Exchanges += isa<lane::AllocOp, lane::SliceOp, lane::ConvertOp, lane::ReduceOp>(Op) &&
                 Own.has(Feature::SharedMemory);
    if (isa<arith::ArithDialect>(Op->getDialect()) && isActive(Op))
      Names.insert(Op->getName().stripDialect().str());
  }
  Result.NeedsSeveralOps = ActiveOps > 1;
  Result.Traits.set(Feature::ZeroBases, NeedsCopies);
  Result.Traits = withoutIncidentals(Result.Traits, Exchanges > 1 && Names.empty());
  Result.Arithmetic.assign(Names.begin(), Names.end());
  return Result;
}

FeatureSet Cause::essence() const {
  FeatureSet Essence = Traits;
  for (Feature F : Traits.members())
    Essence = Essence & ~(withPrerequisites({F}) & ~FeatureSet{F});
  return Essence;
}

Cause Cause::structure() const {
  using enum Feature;
  const FeatureSet Structural{
      Loops, Branches, Markers,           DeepCalls,      BufferCalls,      TensorCalls,
      Calls, Slices,   OverlappingSlices, LiveAcrossCall, MemoryBeforeCall, MemoryAfterCall};
  return {withPrerequisites((Traits & Structural) | FeatureSet{SharedMemory}), {}, Route, true};
}

std::string Cause::key() const {
  return Route + ":" + Traits.str() + ":" + llvm::join(Arithmetic, ",") +
         (NeedsSeveralOps ? ":several" : "");
}

std::string Cause::describe() const {
  FeatureSet Essence = essence();
  std::vector<std::string> Phrases;
  SmallVector<Feature> Ranked(tellingTraits());
  Ranked.push_back(Feature::ZeroBases);
  for (Feature F : Ranked)
    if (Essence.has(F) && F != Feature::Casts && F != Feature::Elementwise)
      Phrases.push_back(featureGroup(F) == FeatureGroup::Type ? featureName(F).str() + " elements"
                                                              : featureMeaning(F).str());
  for (const std::string &Name : Arithmetic)
    Phrases.push_back("arith." + Name);
  if (Phrases.empty())
    return "even the plainest program";
  std::string Last = Phrases.back();
  Phrases.pop_back();
  return Phrases.empty() ? Last : llvm::join(Phrases, ", ") + " and " + Last;
}

} // namespace lanesmith
