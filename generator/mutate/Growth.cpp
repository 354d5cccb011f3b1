// The mutation that lets the generator go on in the middle of a program. What it writes there takes
// on the layouts, the loops and the passes of the ops around it.

#include "generator/Steps.h"
#include "generator/mutate/Mutant.h"

using namespace mlir;

namespace lanesmith {

static bool isTensor(Value V) { return isa<TensorType>(V.getType()); }

/// A compiler chooses special layouts for what enters and leaves these.
static bool anchorsLayout(Operation *Op) {
  return isa_and_present<lane::DotOp, lane::ReduceOp, lane::BroadcastOp>(Op);
}

static OpOperand *pickUse(Mutant &M) {
  SmallVector<OpOperand *> Uses;
  SmallVector<unsigned> Weights;
  for (Operation *Op : M.ops())
    for (OpOperand &Use : Op->getOpOperands())
      if (Operation *Source = Use.get().getDefiningOp(); isTensor(Use.get())) {
        const bool Multiplies = isa<lane::DotOp>(Op) || isa_and_present<lane::DotOp>(Source);
        Uses.push_back(&Use);
        Weights.push_back((anchorsLayout(Op) || anchorsLayout(Source) ? 4 : 1) *
                          (Multiplies ? 4 : 1) * (Op->getParentOfType<scf::ForOp>() ? 4 : 1));
      }
  return Uses.empty() ? nullptr : Uses[M.Draw.weighted(Weights)];
}

static bool addOpOnElements(Draft &D) {
  auto If = [&](Feature F, unsigned Weight) { return D.Mix.uses(F) ? Weight : 0; };
  constexpr std::array Steps{addElementwise, addCast, addMaths, addApproximation, addFp8Cast};
  return Steps[D.Draw.weighted({4, If(Feature::Casts, 4), If(Feature::Maths, 2),
                                If(Feature::Approximations, 2), If(Feature::Fp8, 1)})](D);
}

/// The steps that keep account of the whole program are left out.
static Policy mixForGrowth(Mutant &M, const FeatureFilter &Filter) {
  using enum Feature;
  Policy Mix(M.Draw, Filter, M.Program->getArch());
  Mix.WarpBits = M.Mix.WarpBits;
  Mix.BlockBits = M.Mix.BlockBits;
  Mix.Enabled = (Mix.Enabled | FeatureSet{Elementwise, Casts, Maths, Division, Approximations} |
                 FeatureSet::of(FeatureGroup::Type)) &
                Filter.Allowed &
                ~FeatureSet{Calls, Buffers, Slices, Temporaries, Markers, Handovers};
  if (!M.Program->getInexact() && !Mix.uses(Rounding))
    Mix.Enabled.set(Approximations, false);
  const ArrayRef<int32_t> Grid = M.Program->getGrid().value_or(ArrayRef<int32_t>());
  Mix.Grid.assign(Grid.begin(), Grid.end());
  Mix.Reuse = 85;
  return Mix;
}

bool growOps(Mutant &M) {
  OpOperand *Use = pickUse(M);
  const std::optional<FeatureFilter> Filter = M.Filter.without(~M.Way.Accepted);
  if (!Use || !Filter)
    return false;
  const Policy Mix = mixForGrowth(M, *Filter);
  if (Mix.uses(Feature::Approximations))
    M.Program->setInexact(true);
  Draft D(std::move(M.Program), M.Draw, Mix, *Filter, M.Way.Declines);
  const Value Root = Use->get();
  if (D.resumeBefore(Use->getOwner())) {
    D.Scope.Tensors = {Root};
    for (int64_t Left = D.StepsLeft = M.Draw.between(2, 12); Left; --Left)
      if (M.Draw.chance(80))
        addOpOnElements(D);
      else
        addSteps(D, 1);
    // The op then takes what was computed from its operand.
    const auto T = cast<RankedTensorType>(Root.getType());
    Value Last = D.pickTensor([&](auto Own) { return Own.clone(T.getElementType()) == T; });
    if (Value Back = M.Draw.chance(60) ? castTo(D, Last, T.getElementType()) : Value())
      Use->set(Back);
  }
  M.Program = std::move(D.Program);
  for (Value Made : D.Scope.Tensors)
    if (Operation *Op = Made.getDefiningOp())
      M.observe(Op);
  return D.Scope.Tensors.size() > 1;
}

} // namespace lanesmith
