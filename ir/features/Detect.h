#pragma once

#include "ir/dialect/Lane.h"
#include "ir/features/Feature.h"

namespace lanesmith {

/// The features that `Op` gives its program by itself, without the ops in its regions.
FeatureSet featuresOfOp(mlir::Operation *Op);

FeatureSet featuresOf(lane::ProgramOp Program);

Feature featureOf(mlir::Type Element);
Feature featureOf(lane::Combiner C);

} // namespace lanesmith
