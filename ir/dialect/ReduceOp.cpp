#include "ir/dialect/Forms.h"
#include "ir/dialect/OpFeatures.h"
#include "ir/dialect/Verifiers.h"

using namespace mlir;

namespace lanesmith::lane {

void ReduceOp::build(OpBuilder &B, OperationState &State, ValueRange Inputs, unsigned Axis,
                     ArrayRef<Combiner> Named) {
  SmallVector<Type> Results, Elements;
  for (Type Input : Inputs.getTypes()) {
    Results.push_back(sliceOf(Input, Axis));
    Elements.push_back(getElementTypeOrSelf(Input));
  }
  build(B, State, Results, Inputs, Axis, /*first=*/nullptr, /*allreduce=*/false);
  buildCombiner(*State.regions.front(), Named, Elements, State.location);
}

LogicalResult ReduceOp::verify() {
  if (failed(verifyOneLayout(*this, getInputs().getTypes())) ||
      failed(verifyAxis(*this, getAxis(), getInputType())) || failed(verifyResultPerInput(*this)))
    return failure();
  for (auto [Input, Result] : llvm::zip_equal(getInputs().getTypes(), getResultTypes()))
    if (failed(verifyType(*this, "a result", sliceOf(Input, getAxis()), Result)))
      return failure();
  if (int64_t Whole = getInputType().getDimSize(getAxis()); getExtent() < 1 || getExtent() > Whole)
    return emitOpError() << "needs 'first' from 1 to " << Whole << ", found " << getExtent();
  return success();
}

LogicalResult ReduceOp::verifyRegions() {
  SmallVector<Type> Elements;
  for (Type Input : getInputs().getTypes())
    Elements.push_back(getElementTypeOrSelf(Input));
  SmallVector<Type> Twice = Elements;
  Twice.append(Elements);
  if (!llvm::equal(getBody()->getArgumentTypes(), Twice))
    return emitOpError() << "needs a combiner that takes " << Twice;
  auto Yield = dyn_cast<YieldOp>(getBody()->getTerminator());
  if (!Yield || !llvm::equal(Yield.getValues().getTypes(), Elements))
    return emitOpError() << "needs a combiner that yields " << Elements;
  for (Operation &Op : getBody()->without_terminator())
    if (!isa<arith::ArithDialect>(Op.getDialect()) ||
        !llvm::all_of(Op.getResultTypes(), isElementType))
      return Op.emitOpError() << "cannot stand in a combiner, which holds scalar arith ops";
  if ((getFirst() || getAllreduce()) && !matchCombiner(getCombiner()))
    return emitOpError() << "needs named combiners, whose identities are known, for 'first' and "
                         << "'allreduce'";
  return success();
}

void ReduceOp::tieTypes(TypeTies &Ties) {
  for (auto [Input, Result] : llvm::zip_equal(getInputs(), getResults())) {
    Ties.sameLayout(Input, getInputs().front());
    Ties.sameLayout(Result, getResult(0));
    Ties.sliced(Input, Result, getAxis());
  }
}

static bool loadsReals(Value V) {
  auto Load = V.getDefiningOp<LoadOp>();
  auto Recipe = Load ? dyn_cast<RecipeAttr>(Load.getSource()) : nullptr;
  return Recipe && Recipe.getPattern() == Pattern::Reals;
}

static void addCombinerFeatures(ReduceOp Reduce, FeatureSet &Found) {
  Combiners Named = matchCombiner(Reduce.getCombiner()).value_or(Combiners());
  ValueRange Members = Reduce.getInputs();
  for (Combiner C : Named) {
    Found.set(featureOf(C));
    addFlavourFeatures(C, Found);
    Found.addIf(Feature::InexactSums, C == Combiner::AddF && loadsReals(Members.front()));
    Members = Members.drop_front(numOperandsOf(C));
  }
  Found.set(Feature::Tuples, Named.size() > 1);
  Found.set(Feature::Chained, llvm::any_of(Reduce.getInputs(), [](Value V) {
              return V.getDefiningOp<ReduceOp>() != nullptr;
            }));
}

/// Whether the run of lane bits from the first that moves along the axis, each flipped alone, fails
/// to reach all that the lanes hold of a row.
static bool hasSplitLanes(const Layout &L, unsigned Axis) {
  auto ReachOf = [&](unsigned Start, unsigned Count) {
    Layout Run = L;
    Run[Level::Lane] = BitsList(ArrayRef(L[Level::Lane]).slice(Start, Count));
    return Run.axisBitsWithin(Axis, Level::Lane) - L.axisBitsWithin(Axis, Level::Register);
  };
  unsigned Steps = ReachOf(0, LaneBits), Start = 0;
  while (Steps && !ReachOf(0, Start + 1))
    ++Start;
  return ReachOf(Start, Steps) < Steps;
}

static void addAxisFeatures(ReduceOp Reduce, FeatureSet &Found) {
  Layout L = layoutOf(Reduce.getInputType());
  unsigned Axis = Reduce.getAxis();
  Found.set(rankFeature(L.shape().rank()));
  Found.set(Feature::UnitAxis, Reduce.getExtent() == 1);
  Found.set(Feature::Partial, Reduce.getExtent() < L.shape().extents()[Axis]);

  addSpanFeatures(L, Axis, Found);
  Found.set(Feature::SplitLanes, hasSplitLanes(L, Axis));

  Found.set(Feature::Ternary, hasTernaryForm(Reduce));
  Found.set(Feature::Packed, hasPackedForm(Reduce));
  Found.set(Feature::Redux, hasReduxFormInSomeRound(Reduce));
  if (Reduce.getAllreduce()) {
    Found.set(Feature::AllReduce);
    const AllReducePath Path = allReduceShape(Reduce).Path;
    Found.set(Feature::AllReduceWarp, Path == AllReducePath::OneWarp);
    Found.set(Feature::AllReduceWarps, Path == AllReducePath::SeveralWarps);
    Found.set(Feature::AllReduceTree, Path == AllReducePath::SharedTree);
    Found.addIf(Feature::SharedMemory, Path != AllReducePath::OneWarp);
  }
}

void ReduceOp::addFeatures(FeatureSet &Found) {
  addCombinerFeatures(*this, Found);
  addAxisFeatures(*this, Found);
}

void YieldOp::tieTypes(TypeTies &) {}

void YieldOp::addFeatures(FeatureSet &) {}

} // namespace lanesmith::lane
