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
  case Feature::Handovers:
    return 45;
  // Each multiplies the time of a run, or keeps other ops from the values.
  case Feature::Grids:
  case Feature::Ragged:
  case Feature::Approximations:
    return 22;
  // Each is a network of many exchanges.
  case Feature::Sorts:
  case Feature::Flips:
  // Each of these is one narrow lowering, or takes the place of the usual loop.
  case Feature::Gathers:
  case Feature::Histograms:
  case Feature::WhileLoops:
  case Feature::NegativeSteps:
  case Feature::Rounding:
  case Feature::Fp8:
  case Feature::Descriptors:
  case Feature::Products:
  case Feature::Batches:
  case Feature::BlockScales:
  case Feature::RaggedThreads:
    return 15;
  default:
    return 33;
  }
}

static unsigned shareOf(Feature F, Leaning Leans) {
  using enum Feature;
  if (Leans == Leaning::None)
    return shareOf(F);
  const auto [Usual, Frequent] =
      Leans == Leaning::Indexing
          ? std::pair<FeatureSet, FeatureSet>({I32, Rank2, Addresses, Elementwise, Division},
                                              {F32, F16, I8, Add, Rank1})
      : Leans == Leaning::Accumulating
          ? std::pair<FeatureSet, FeatureSet>(
                {F32, Add, Rank2, Loops, Elementwise},
                {I32, Max, Rank1, Broadcast, Addresses, Ranges, Splats, Descriptors, Pipelining})
          : std::pair<FeatureSet, FeatureSet>(
                {Products, F32, Rank2, Blocked, Loops, Addresses},
                {F16, Add, Max, Descriptors, Pipelining, WarpSpecialization, Casts});
  if (Usual.has(F))
    return 90;
  if (Frequent.has(F))
    return 55;
  const bool IsAlternative = featureGroup(F) <= FeatureGroup::Rank;
  return IsAlternative || FeatureSet{Calls, Clusters, Tuples, Partial}.has(F) ? 8 : shareOf(F);
}

static Leaning drawLeaning(Random &Draw, const FeatureFilter &Filter) {
  return Leaning(Draw.weighted({65, 20, Filter.Allowed.has(Feature::Addresses) ? 15U : 0,
                                Filter.Allowed.has(Feature::Products) ? 30U : 0}));
}

Policy::Policy(Random &Draw, const FeatureFilter &Filter, lane::Arch Target)
    : Leans(drawLeaning(Draw, Filter)) {
  for (Feature F : Filter.Allowed.members())
    Enabled.set(F, featureGroup(F) == FeatureGroup::Trait || Draw.chance(shareOf(F, Leans)));
  Enabled.set(Feature::Atomics, uses(Feature::Atomics) && uses(Feature::Addresses));
  Enabled.set(Feature::Handovers, uses(Feature::Handovers) && uses(Feature::Grids));
  Enabled.set(Feature::Descriptors, uses(Feature::Descriptors) && uses(Feature::Addresses));
  Enabled.addIf(Feature::Ragged, uses(Feature::RaggedThreads) && Draw.chance(70));
  Enabled.addIf(Feature::Rounding, uses(Feature::Approximations));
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
  Records = uses(Feature::Markers) ? Draw.pick({2, 4, 16, 16, 64}) : 16;
  if (Leans == Leaning::Multiplying) {
    // The instructions of a warpgroup need four warps or eight.
    WarpBits = Draw.weighted({4, 8, 60, 25, 3});
    Steps = Draw.between(2, 6);
    MostRegisterBits = lane::MaxRegisterBits - 1;
  }
  if (uses(Feature::Grids))
    drawGrid(Draw, Filter);
  if (uses(Feature::Ragged))
    drawRaggedExtents(Draw);
  // Only a compiler that takes a cap on its registers is expected to cope.
  if (Leans != Leaning::Multiplying && uses(Feature::CompileOptions) && Draw.chance(8))
    drawOutsize(Draw, Filter);
}

void Policy::drawGrid(Random &Draw, const FeatureFilter &Filter) {
  const FeatureSet Unshared{Feature::Temporaries, Feature::Markers};
  if (!(withPrerequisites(Filter.AnyOf) & Unshared).empty() && Draw.chance(50))
    return;
  Enabled = Enabled & ~Unshared;
  constexpr unsigned ManyThreadBits = 10;
  using Extents = decltype(Grid);
  Grid = threadBits() >= ManyThreadBits
             ? Draw.pick<Extents>({{2}, {2}, {1, 2}})
             : Draw.pick<Extents>({{2}, {3}, {3}, {4}, {2, 2}, {2, 3}, {1, 3}, {2, 1, 2}});
}

/// Real sizes are mostly multiples of a power of two. Those of a product must suit a tensor core.
void Policy::drawRaggedExtents(Random &Draw) {
  const int64_t Least = uses(Feature::Products) ? lane::LeastDepth : 1;
  // An odd count of threads mostly has the factor 3.
  const bool SuitsThreads = uses(Feature::RaggedThreads) && Draw.chance(70);
  for (int64_t Tile = 4 * Least; Tile <= int64_t{1} << MaxIndexBits; Tile *= 2) {
    const int64_t Unit =
        SuitsThreads ? Tile / 4 : std::max(Draw.pick<int64_t>({Tile / 4, Tile / 16, 2, 1}), Least);
    if (Unit <= Tile / 4 && Draw.chance(SuitsThreads ? 90 : 65))
      RaggedExtents.push_back(Tile - (Unit * Draw.between(1, (Tile / 2 / Unit) - 1)));
  }
}

/// Tiles that spill registers, or now and then a kernel of many ops.
void Policy::drawOutsize(Random &Draw, const FeatureFilter &Filter) {
  using enum Feature;
  if (Draw.chance(12)) {
    Steps = Draw.between(120, 240);
    RegisterBits = std::min(RegisterBits, 1U);
    return;
  }
  // Its scratch takes most of the shared memory.
  const FeatureSet Costly{Buffers, Slices, Calls, Markers, Atomics, Clusters};
  if (!(withPrerequisites(Filter.AnyOf) & Costly).empty())
    return;
  Enabled = Enabled & ~Costly;
  BlockBits = ZeroBasis = 0;
  WarpBits = Draw.between(1, 2);
  RegisterBits = MostRegisterBits = Draw.between(6, lane::MaxRegisterBits);
  MostIndexBits = 14;
  MostScratchBytes = 64 << 10;
  Steps = Draw.between(2, 5);
}

bool fitsScratch(mlir::Operation *Op, uint64_t MostBytes) {
  // The operands of a product pass through it one at a time.
  if (llvm::isa<lane::DotOp>(Op))
    return llvm::all_of(Op->getOperandTypes(), [=](mlir::Type T) {
      return lane::bytesOf(getElementTypeOrSelf(T)) * lane::shapeOf(T).size() <= MostBytes;
    });
  uint64_t Bytes = 0;
  for (mlir::Value Operand : Op->getOperands())
    Bytes += lane::bytesOf(getElementTypeOrSelf(Operand));
  return Bytes * lane::shapeOf(Op->getOperand(0).getType()).size() <= MostBytes;
}

Feature Policy::pick(Random &Draw, FeatureGroup Group) const {
  return Draw.pick((Enabled & FeatureSet::of(Group)).members());
}

} // namespace lanesmith
