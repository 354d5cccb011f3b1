#pragma once

#include "ir/dialect/OpFeatures.h"

#include "llvm/ADT/MapVector.h"

namespace lanesmith {

/// For each op outside the combiners, its own features and those that it has from its place among
/// the others.
llvm::MapVector<mlir::Operation *, FeatureSet> featuresByOp(lane::ProgramOp Program);

FeatureSet featuresOf(lane::ProgramOp Program);

} // namespace lanesmith
