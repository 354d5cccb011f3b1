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

static LogicalResult verifyIndices(Operation *Op, RankedTensorType Indices) {
  if (!Indices.getElementType().isInteger(32))
    return Op->emitOpError() << "needs indices of i32, found " << Indices.getElementType();
  return success();
}

LogicalResult GatherOp::verify() {
  RankedTensorType From = getInput().getType(), Indices = getIndices().getType();
  if (failed(verifyIndices(*this, Indices)) || failed(verifyAxis(*this, getAxis(), From)) ||
      failed(verifyAxis(*this, getAxis(), Indices)))
    return failure();
  if (shapeOf(From).without(getAxis()) != shapeOf(Indices).without(getAxis()))
    return emitOpError() << "needs indices with the shape of " << From.dropEncoding()
                         << " off the axis, found " << Indices.dropEncoding();
  return verifyType(*this, "a result", Indices.clone(From.getElementType()), getType());
}

void GatherOp::tieTypes(TypeTies &Ties) {
  Ties.sameElements(getInput(), getResult());
  Ties.sameLayout(getIndices(), getResult());
  for (unsigned Dim : llvm::seq<unsigned>(getType().getRank()))
    if (Dim != getAxis())
      Ties.sameExtent(getInput(), Dim, getResult(), Dim);
}

void GatherOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Gathers);
  addScratchFeatures(programOf(*this), Found);
}

LogicalResult HistogramOp::verify() {
  if (getInput().getType().getRank() != 1 || getType().getRank() != 1)
    return emitOpError() << "needs tensors of rank 1";
  if (failed(verifyIndices(*this, getInput().getType())))
    return failure();
  return verifyType(*this, "counts", getInput().getType().getElementType(),
                    getType().getElementType());
}

void HistogramOp::tieTypes(TypeTies &Ties) {
  if (getMask())
    Ties.sameLayout(getMask(), getInput());
}

void HistogramOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Histograms);
  addScratchFeatures(programOf(*this), Found);
  addLayoutFeatures(getType(), Found);
}

} // namespace lanesmith::lane
