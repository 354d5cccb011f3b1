#pragma once

#include "ir/dialect/Lane.h"
#include "ir/features/Feature.h"

#include "llvm/ADT/MapVector.h"

namespace lanesmith {

/// The features that `Op` gives its program by itself, without the ops in its regions.
FeatureSet featuresOfOp(mlir::Operation *Op);

/// The same for each op outside the combiners, with those that it has from its place among the
/// others.
llvm::MapVector<mlir::Operation *, FeatureSet> featuresByOp(lane::ProgramOp Program);

FeatureSet featuresOf(lane::ProgramOp Program);

/// Whether it is an infinity, a NaN, a subnormal, or the least or largest normal number.
bool isSpecial(const llvm::APFloat &Number);

Feature featureOf(mlir::Type Element);
Feature featureOf(lane::Combiner C);

} // namespace lanesmith
