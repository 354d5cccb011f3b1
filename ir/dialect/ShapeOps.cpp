// The ops that give elements another shape. Each may choose any layout for its result.

#include "ir/dialect/OpFeatures.h"
#include "ir/dialect/Verifiers.h"

using namespace mlir;

namespace lanesmith::lane {

static LogicalResult verifyRanked(Operation *Op) {
  for (TypeRange Types : {TypeRange(Op->getOperands()), TypeRange(Op->getResults())})
    for (Type T : Types)
      if (!shapeOf(T).rank())
        return Op->emitOpError() << "needs tensors of rank 1 or more";
  return success();
}

static void addShapeFeatures(Operation *Op, Feature Kind, const Layout &From, const Layout &To,
                             FeatureSet &Found) {
  Found.set(Kind);
  addExchangeFeatures(conversionReach(From, To), Found);
  addLayoutFeatures(Op->getResultTypes().front(), Found);
}

LogicalResult ReshapeOp::verify() {
  RankedTensorType From = getInput().getType(), To = getType();
  if (From.getNumElements() != To.getNumElements() || From.getElementType() != To.getElementType())
    return emitOpError() << "needs " << From.getNumElements() << " elements of "
                         << From.getElementType() << ", found " << To.dropEncoding();
  return verifyRanked(*this);
}

void ReshapeOp::tieTypes(TypeTies &Ties) { Ties.sameElements(getInput(), getResult()); }

void ReshapeOp::addFeatures(FeatureSet &Found) {
  const Layout To = layoutOf(getType());
  addShapeFeatures(*this, Feature::Reshapes, layoutOf(getInput().getType()).reshaped(To.shape()),
                   To, Found);
}

static LogicalResult verifyPairs(Operation *Op, RankedTensorType Half, RankedTensorType Whole) {
  SmallVector<int64_t> Extents(Half.getShape());
  Extents.push_back(2);
  if (failed(verifyRanked(Op)))
    return failure();
  return verifyType(Op, "pairs", RankedTensorType::get(Extents, Half.getElementType()),
                    Whole.dropEncoding());
}

static void tiePairs(Value First, Value Second, Value Whole, TypeTies &Ties) {
  Ties.sameTypes(First, Second);
  Ties.sameElements(First, Whole);
  Ties.sameShape(First, Whole);
}

LogicalResult JoinOp::verify() { return verifyPairs(*this, getFirst().getType(), getType()); }

void JoinOp::tieTypes(TypeTies &Ties) { tiePairs(getFirst(), getSecond(), getResult(), Ties); }

void JoinOp::addFeatures(FeatureSet &Found) {
  addShapeFeatures(*this, Feature::Joins, joinedLayout(layoutOf(getFirst().getType())),
                   layoutOf(getType()), Found);
}

LogicalResult SplitOp::verify() {
  return verifyPairs(*this, getFirst().getType(), getInput().getType());
}

void SplitOp::tieTypes(TypeTies &Ties) { tiePairs(getFirst(), getSecond(), getInput(), Ties); }

void SplitOp::addFeatures(FeatureSet &Found) {
  addShapeFeatures(*this, Feature::Joins, layoutOf(getInput().getType()),
                   joinedLayout(layoutOf(getFirst().getType())), Found);
}

} // namespace lanesmith::lane
