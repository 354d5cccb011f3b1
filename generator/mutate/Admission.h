#pragma once

#include "generator/Generator.h"

namespace lanesmith {

/// Whether a verified case is for the architecture, passes the filter and fits a route. It keeps
/// its own route if it can, and else gets the first that fits.
bool fitToOptions(lane::ProgramOp Program, const GeneratorOptions &Options);

/// The same, for a program that must also keep every promise of the generator: it is a valid case
/// with a reduction and one defined result, that fits any GPU and is quick to run.
bool admit(lane::ProgramOp Program, const GeneratorOptions &Options);

/// The part of `admit` that needs no interpreter: sizes, and the time that a run takes.
bool keepsBounds(lane::ProgramOp Program);

} // namespace lanesmith
