#pragma once

#include "ir/dialect/Feature.h"
#include "ir/dialect/Lane.h"

// The features that several ops get in the same way.

namespace lanesmith {

Feature featureOf(mlir::Type Element);
Feature featureOf(lane::Combiner C);
Feature rankFeature(unsigned Rank);

/// Whether it is an infinity, a NaN, a subnormal, or the least or largest normal number.
bool isSpecial(const llvm::APFloat &Number);

/// `Source` is a recipe, a list of values or one value.
void addInputFeatures(mlir::Attribute Source, mlir::Type Result, FeatureSet &Found);
/// For an op that chooses the layout of its result. Any other inherits one.
void addLayoutFeatures(mlir::Type Result, FeatureSet &Found);
/// What sets a minimum or a maximum apart, in a reduction or element by element.
void addFlavourFeatures(lane::Combiner C, FeatureSet &Found);
/// For an op whose elements travel as far as `Reach`.
void addExchangeFeatures(Level Reach, FeatureSet &Found);
/// For an op that goes through memory that all the program's threads reach.
void addScratchFeatures(lane::ProgramOp Program, FeatureSet &Found);
/// For an op that works along an axis: the levels that the axis spans.
void addSpanFeatures(const Layout &L, unsigned Axis, FeatureSet &Found);

} // namespace lanesmith
