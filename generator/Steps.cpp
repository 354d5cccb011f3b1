#include "generator/Steps.h"

#include "generator/Recipes.h"
#include "ir/dialect/Hints.h"

namespace lanesmith {

void addHints(Draft &D, mlir::Operation *Op) {
  // The flags of a pipeline only turn something off, so they are rarer.
  for (const lane::Hint *H : lane::hintsFor(Op))
    if (D.Mix.uses(H->Gives) &&
        D.Draw.chance(H->Gives == Feature::Pipelining && !H->Most ? 12 : 50))
      drawHint(D.Draw, *H, Op);
}

void addSteps(Draft &D, unsigned Count) {
  constexpr unsigned TriesPerStep = 4;
  auto If = [&](Feature F, unsigned Weight) { return D.Mix.uses(F) ? Weight : 0; };
  const bool Indexes = D.Mix.Leans == Leaning::Indexing;
  const bool Multiplies = D.Mix.Leans == Leaning::Multiplying;
  for (unsigned Tries = Count * TriesPerStep; Count && Tries && D.StepsLeft; --Tries) {
    // A callee is short, so it needs more weight on calls to make a deep chain.
    bool Deepens = D.Scope.CallDepth && D.Scope.CallDepth < D.Mix.CallDepth;
    const std::pair<bool (*)(Draft &), unsigned> Steps[] = {
        {addReduction, 30},
        {addProduct, If(Feature::Products, Multiplies ? 50 : 10)},
        {addProductLoop,
         D.Mix.uses(Feature::Loops) ? If(Feature::Products, Multiplies ? 150 : 5) : 0},
        {addScan, If(Feature::Scans, 12)},
        {addSort, If(Feature::Sorts, 10)},
        {addFlip, If(Feature::Flips, 8)},
        {addGather, If(Feature::Gathers, 10)},
        {addHistogram, If(Feature::Histograms, 8)},
        {addReshape, If(Feature::Reshapes, 12)},
        {addJoin, If(Feature::Joins, 6)},
        {addSplit, If(Feature::Joins, 6)},
        {addLoadAt, If(Feature::Addresses, Indexes ? 120 : 12)},
        {addStoreAt, If(Feature::Addresses, Indexes ? 30 : 10)},
        {addAtomic, If(Feature::Atomics, 12)},
        {addHandover, D.Mix.Grid.empty() ? 0 : If(Feature::Handovers, 10)},
        {addTranspose, If(Feature::Transposes, 10)},
        {addSplat, If(Feature::Splats, D.Mix.Grid.empty() ? 3 : 8)},
        {addOutput, D.Scope.Counters.empty() ? 4 : 20},
        {addIndexArithmetic, If(Feature::Elementwise, Indexes ? 30 : 4)},
        {addConversion, If(Feature::Convert, 16)},
        {addBroadcast, If(Feature::Broadcast, 8)},
        {addElementwise, If(Feature::Elementwise, 8)},
        {addMaths, If(Feature::Maths, 8)},
        {addApproximation, If(Feature::Approximations, 16)},
        {addFp8Cast, If(Feature::Fp8, 12)},
        {addCast, If(Feature::Casts, 10)},
        {addBuffer, If(Feature::Buffers, 12)},
        {addSlice, If(Feature::Slices, 16)},
        {addTemporary, If(Feature::Temporaries, 12)},
        {addBufferAccess, D.Scope.Buffers.empty() ? 0 : 12},
        {addCall, If(Feature::Calls, Deepens ? 40 : 22)},
        {addLoop, If(Feature::Loops, D.Mix.Leans == Leaning::Accumulating || Multiplies ? 45 : 12)},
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
