#pragma once

#include "ir/dialect/Feature.h"
#include "ir/dialect/Lane.h"

#include "llvm/ADT/MapVector.h"

namespace lanesmith {

/// The features that the reducer tries to take away. The others are those of the plainest programs,
/// such as an f32 sum, or come and go by chance as a case shrinks.
FeatureSet removableFeatures();

/// Those of them that nearly every program has, so that they tell no bug from another.
FeatureSet commonFeatures();

/// Those that follow from layouts, and mean nothing to a compiler that chooses its own.
FeatureSet layoutFeatures();

/// The removable features of each op outside the combiners, with the types and layouts that it
/// touches. The program itself has those that belong to no op.
llvm::MapVector<mlir::Operation *, FeatureSet> removableFeaturesByOp(lane::ProgramOp Program);

/// The ops that do more than bring values in or out, hold other ops, or compute scalars.
bool isActive(mlir::Operation *Op);

} // namespace lanesmith
