// The ops through which the programs of a grid tell themselves apart, and meet.

#include "ir/dialect/OpFeatures.h"

using namespace mlir;

namespace lanesmith::lane {

void ProgramIdOp::tieTypes(TypeTies &) {}

void ProgramIdOp::addFeatures(FeatureSet &Found) { Found.set(Feature::Grids); }

void NumProgramsOp::tieTypes(TypeTies &) {}

void NumProgramsOp::addFeatures(FeatureSet &Found) { Found.set(Feature::Grids); }

LogicalResult HandoverOp::verify() {
  if (getType().getElementType().isInteger(1))
    return emitOpError() << "needs elements of a byte or more";
  return success();
}

void HandoverOp::tieTypes(TypeTies &Ties) { Ties.sameTypes(getInput(), getResult()); }

void HandoverOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Grids);
  Found.set(Feature::Handovers);
}

} // namespace lanesmith::lane
