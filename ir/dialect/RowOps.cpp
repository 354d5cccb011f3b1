// The relatives of a reduction, which work along an axis and keep it.

#include "ir/dialect/Combiner.h"
#include "ir/dialect/OpFeatures.h"
#include "ir/dialect/Verifiers.h"

using namespace mlir;

namespace lanesmith::lane {

static void addRowFeatures(Type Tensor, unsigned Axis, FeatureSet &Found) {
  const Layout L = layoutOf(Tensor);
  addSpanFeatures(L, Axis, Found);
  Found.set(Feature::UnitAxis, L.shape().extents()[Axis] == 1);
}

void ScanOp::build(OpBuilder &B, OperationState &State, ValueRange Inputs, unsigned Axis,
                   ArrayRef<Combiner> Named, bool Reverse) {
  build(B, State, Inputs.getTypes(), Inputs, combinerList(B.getContext(), Named), Axis, Reverse);
}

Combiners ScanOp::getNamed() {
  return llvm::map_to_vector<2>(getCombiners().getAsRange<CombinerAttr>(),
                                [](CombinerAttr Each) { return Each.getValue(); });
}

LogicalResult ScanOp::verify() {
  if (failed(verifyOneLayout(*this, getOperandTypes())) || failed(verifyResultPerInput(*this)) ||
      failed(verifyAxis(*this, getAxis(), cast<RankedTensorType>(getOperandTypes().front()))))
    return failure();
  SmallVector<Type> Elements;
  for (auto [Input, Result] : llvm::zip_equal(getOperandTypes(), getResultTypes())) {
    if (failed(verifyType(*this, "a result", Input, Result)))
      return failure();
    Elements.push_back(getElementTypeOrSelf(Input));
  }
  if (!fits(getNamed(), Elements))
    return emitOpError() << "needs combiners that fit operands of " << Elements;
  return success();
}

void ScanOp::tieTypes(TypeTies &Ties) {
  Ties.sameTypes(getInputs(), getResults());
  for (Value Input : getInputs())
    Ties.sameLayout(Input, getInputs().front());
  ValueRange Members = getInputs();
  for (Combiner C : getNamed()) {
    if (C == Combiner::Affine)
      Ties.sameElements(Members[0], Members[1]);
    Members = Members.drop_front(numOperandsOf(C));
  }
}

void ScanOp::addFeatures(FeatureSet &Found) {
  const Combiners Named = getNamed();
  Found.set(Feature::Scans);
  Found.set(Feature::Reversed, getReverse());
  Found.set(Feature::Tuples, Named.size() > 1);
  for (Combiner C : Named) {
    Found.set(featureOf(C));
    addFlavourFeatures(C, Found);
  }
  addRowFeatures(getResultTypes().front(), getAxis(), Found);
}

LogicalResult SortOp::verify() { return verifyAxis(*this, getAxis(), getType()); }

void SortOp::tieTypes(TypeTies &Ties) { Ties.sameTypes(getInput(), getResult()); }

void SortOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Sorts);
  Found.set(Feature::Reversed, getDescending());
  addRowFeatures(getType(), getAxis(), Found);
}

LogicalResult FlipOp::verify() { return verifyAxis(*this, getAxis(), getType()); }

void FlipOp::tieTypes(TypeTies &Ties) { Ties.sameTypes(getInput(), getResult()); }

void FlipOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Flips);
  addRowFeatures(getType(), getAxis(), Found);
}

} // namespace lanesmith::lane
