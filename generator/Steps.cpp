#include "generator/Steps.h"

namespace lanesmith {

void addSteps(Draft &D, unsigned Count) {
  constexpr unsigned TriesPerStep = 4;
  auto If = [&](Feature F, unsigned Weight) { return D.Mix.uses(F) ? Weight : 0; };
  for (unsigned Tries = Count * TriesPerStep; Count && Tries && D.StepsLeft; --Tries) {
    // A callee is short, so it needs more weight on calls to make a deep chain.
    bool Deepens = D.Scope.CallDepth && D.Scope.CallDepth < D.Mix.CallDepth;
    const std::pair<bool (*)(Draft &), unsigned> Steps[] = {
        {addReduction, 30},
        {addScan, If(Feature::Scans, 12)},
        {addSort, If(Feature::Sorts, 10)},
        {addFlip, If(Feature::Flips, 8)},
        {addTranspose, If(Feature::Transposes, 10)},
        {addSplat, If(Feature::Splats, 3)},
        {addOutput, D.Scope.Counters.empty() ? 4 : 20},
        {addIndexArithmetic, If(Feature::Elementwise, 4)},
        {addConversion, If(Feature::Convert, 16)},
        {addBroadcast, If(Feature::Broadcast, 8)},
        {addElementwise, If(Feature::Elementwise, 8)},
        {addCast, If(Feature::Casts, 10)},
        {addBuffer, If(Feature::Buffers, 12)},
        {addSlice, If(Feature::Slices, 16)},
        {addTemporary, If(Feature::Temporaries, 12)},
        {addBufferAccess, D.Scope.Buffers.empty() ? 0 : 12},
        {addCall, If(Feature::Calls, Deepens ? 40 : 22)},
        {addLoop, If(Feature::Loops, 12)},
        {addBranch, If(Feature::Branches, 9)},
        {addMarkers, If(Feature::Markers, 10)}};
    auto Step = Steps[D.Draw.weighted(llvm::to_vector(llvm::make_second_range(Steps)))].first;
    --D.StepsLeft;
    if (Step(D))
      --Count;
    else
      ++D.StepsLeft;
  }
}

void fillBlock(Draft &D, unsigned Count) {
  size_t Outer = D.Scope.Buffers.size();
  // No block stays empty for want of steps.
  D.StepsLeft = std::max(D.StepsLeft, 1U);
  addSteps(D, Count);
  readUnreadBuffers(D, Outer);
}

} // namespace lanesmith
