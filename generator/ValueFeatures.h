#pragma once

#include "ir/dialect/Feature.h"
#include "ir/interpreter/Interpreter.h"

namespace lanesmith {

// Only running a program shows that a sum rounds, or that a bitcast makes a NaN.

/// Whether the values show no feature beyond those that are allowed.
bool hasOnly(const FeatureSet &Allowed, const Tensor &Values);

/// Whether that holds of every input and output.
bool givesOnly(const FeatureSet &Allowed, const Interpretation &Wanted);

/// Whether the ranges of inexact floats are narrow enough for a misplaced element to show.
bool hasTellingBounds(const Tensor &Values);

} // namespace lanesmith
