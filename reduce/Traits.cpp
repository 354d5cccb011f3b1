#include "reduce/Traits.h"

#include "ir/features/Detect.h"

using namespace mlir;

namespace lanesmith {

ArrayRef<Feature> tellingTraits() {
  using enum Feature;
  // clang-format off
  static constexpr Feature Ranked[] = {
      Stages, Loops, Branches, Markers, DeepCalls, BufferCalls, TensorCalls, Calls,
      SharedTemporary, PrivateTemporary, Temporaries, Views, Slices, OverlappingSlices, Volatile,
      Buffers, LiveAcrossCall, MemoryBeforeCall, MemoryAfterCall,
      Broadcast, Casts, Elementwise, AllReduce, AllReduceTree, AllReduceWarps, AllReduceWarp,
      ArgMin, ArgMax, Tuples, CrossCta, CtaExchange, Clusters, Partial, UnitAxis, XorBases,
      Redux, Packed, Ternary, SplitLanes, CrossWarp, ConvertInWarp, SharedMemory, CrossLane,
      InThread, ConvertInThread, MixedWidths,
      I1, F64, I64, BF16, F16, I8, I16, I32,
      Xor, Or, And, Mul, Unsigned, NanPropagation, Min, Max, InexactSums, SpecialFloats};
  // clang-format on
  return Ranked;
}

llvm::MapVector<Operation *, FeatureSet> traitsByOp(lane::ProgramOp Program) {
  FeatureSet Telling;
  for (Feature F : tellingTraits())
    Telling.set(F);
  llvm::DenseMap<Type, FeatureSet> OfType;
  auto TraitsOfType = [&](Type T) {
    auto [Entry, IsNew] = OfType.try_emplace(T);
    if (IsNew && isa<TensorType>(T)) {
      Entry->second.set(featureOf(getElementTypeOrSelf(T)));
      Entry->second.set(Feature::XorBases, !Program.layoutOf(T).isPermutation());
    }
    return Entry->second;
  };

  llvm::MapVector<Operation *, FeatureSet> Traits = featuresByOp(Program);
  for (auto &[Op, Own] : Traits) {
    for (TypeRange Types : {TypeRange(Op->getOperandTypes()), TypeRange(Op->getResultTypes())})
      for (Type T : Types)
        Own = Own | TraitsOfType(T);
    Own = Own & Telling;
  }
  Traits[Program].set(Feature::Stages, Program.getKernels().size() > 1);
  Traits[Program].set(Feature::Clusters, Program.getCtas() > 1);
  return Traits;
}

FeatureSet traitsOf(lane::ProgramOp Program) {
  FeatureSet All;
  for (const auto &[Op, Own] : traitsByOp(Program))
    All = All | Own;
  return All;
}

llvm::MapVector<Operation *, FeatureSet> traitsAndTwinsByOp(lane::ProgramOp Program) {
  using enum Feature;
  llvm::MapVector<Operation *, FeatureSet> Traits = traitsByOp(Program);
  for (auto &[Op, Own] : Traits) {
    // The index needs some type of integer.
    if (Own.has(ArgMin) || Own.has(ArgMax))
      Own = Own | FeatureSet{ArgMax, I32};
    Own.addIf(Max, Own.has(Min));
    Own.addIf(CrossLane, Own.has(CrossWarp) || Own.has(CrossCta) || Own.has(AllReduce));
    Own.addIf(InThread, isa<lane::ReduceOp>(Op));
    Own.addIf(ConvertInThread, isa<lane::ConvertOp>(Op));
  }
  return Traits;
}

bool isActive(Operation *Op) {
  if (isa<arith::ArithDialect>(Op->getDialect()))
    return Op->getNumOperands() && isa<TensorType>(Op->getResult(0).getType());
  return !Op->hasTrait<OpTrait::IsTerminator>() &&
         !isa<lane::ProgramOp, func::FuncOp, lane::LoadOp, lane::StoreOp, lane::IotaOp,
              lane::ScalarOp>(Op);
}

} // namespace lanesmith
