// The ops on tensors, but for the reduction and its relatives.

#include "ir/dialect/OpFeatures.h"
#include "ir/dialect/Verifiers.h"

using namespace mlir;

namespace lanesmith::lane {

LogicalResult LoadOp::verify() {
  if (isa<RecipeAttr>(getSource()))
    return success();
  auto Values = dyn_cast<DenseIntOrFPElementsAttr>(getSource());
  if (!Values)
    return emitOpError() << "needs dense values";
  return verifyType(*this, "values", getType().dropEncoding(), Values.getType());
}

void LoadOp::tieTypes(TypeTies &) {}

void LoadOp::addFeatures(FeatureSet &Found) {
  addLayoutFeatures(getType(), Found);
  addInputFeatures(getSource(), getType(), Found);
}

void StoreOp::tieTypes(TypeTies &) {}

void StoreOp::addFeatures(FeatureSet &) {}

LogicalResult IotaOp::verify() {
  if (!getType().getElementType().isInteger())
    return emitOpError() << "needs an integer type, found " << getType().getElementType();
  return verifyAxis(*this, getAxis(), getType());
}

void IotaOp::tieTypes(TypeTies &) {}

void IotaOp::addFeatures(FeatureSet &Found) { addLayoutFeatures(getType(), Found); }

LogicalResult BroadcastOp::verify() {
  if (failed(verifyAxis(*this, getAxis(), getType())))
    return failure();
  return verifyType(*this, "an operand", sliceOf(getType(), getAxis()), getInput().getType());
}

void BroadcastOp::tieTypes(TypeTies &Ties) { Ties.sliced(getResult(), getInput(), getAxis()); }

void BroadcastOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Broadcast);
  addLayoutFeatures(getType(), Found);
}

void ConvertOp::build(OpBuilder &B, OperationState &State, ValueRange Inputs, const Layout &To) {
  SmallVector<Type> Results;
  for (Type Input : Inputs.getTypes())
    Results.push_back(tensorOf(To, getElementTypeOrSelf(Input)));
  build(B, State, Results, Inputs);
}

LogicalResult ConvertOp::verify() {
  if (failed(verifyOneLayout(*this, getInputs().getTypes())) || failed(verifyResultPerInput(*this)))
    return failure();
  Attribute Encoding = cast<RankedTensorType>(getResultTypes().front()).getEncoding();
  if (!Encoding)
    return emitOpError() << "needs tensors of rank 1 or more";
  for (auto [Input, Result] : llvm::zip_equal(getInputs().getTypes(), getResultTypes())) {
    auto From = cast<RankedTensorType>(Input), To = cast<RankedTensorType>(Result);
    if (From.dropEncoding() != To.dropEncoding() || To.getEncoding() != Encoding)
      return emitOpError() << "may only change " << From << " to one new layout, found " << To;
  }
  return success();
}

void ConvertOp::tieTypes(TypeTies &Ties) {
  for (auto [Input, Result] : llvm::zip_equal(getInputs(), getResults())) {
    Ties.sameLayout(Input, getInputs().front());
    Ties.sameLayout(Result, getResult(0));
    Ties.sameShape(Input, Result);
    Ties.sameElements(Input, Result);
  }
}

void ConvertOp::addFeatures(FeatureSet &Found) {
  const Type From = getInputs().front().getType(), To = getResult(0).getType();
  const Level Reach = conversionReach(layoutOf(From), layoutOf(To));
  Found.set(Feature::Convert);
  Found.set(Feature::ConvertInThread, Reach == Level::Register);
  Found.set(Feature::ConvertInWarp, Reach == Level::Lane);
  Found.set(Feature::ConvertInCta, Reach == Level::Warp);
  Found.set(Feature::ConvertInCluster, Reach == Level::Block);
  addExchangeFeatures(Reach, Found);
  addLayoutFeatures(To, Found);
}

void ScalarOp::tieTypes(TypeTies &Ties) { Ties.sameElements(getInput(), getResult()); }

void ScalarOp::addFeatures(FeatureSet &) {}

LogicalResult SplatOp::verify() {
  if (!getType().getRank())
    return emitOpError() << "needs a tensor of rank 1 or more";
  return success();
}

void SplatOp::tieTypes(TypeTies &Ties) { Ties.sameElements(getInput(), getResult()); }

void SplatOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Splats);
  addLayoutFeatures(getType(), Found);
}

LogicalResult TransposeOp::verify() {
  const RankedTensorType From = getInput().getType();
  if (!From.getRank() || !isOrderOf(getOrder(), From.getRank()))
    return emitOpError() << "needs an order that names each dimension once";
  return verifyType(*this, "a result",
                    tensorOf(layoutOf(From).transposed(getOrder()), From.getElementType()),
                    getType());
}

void TransposeOp::tieTypes(TypeTies &Ties) { Ties.transposed(getInput(), getResult(), getOrder()); }

void TransposeOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Transposes);
  addLayoutFeatures(getType(), Found);
}

} // namespace lanesmith::lane
