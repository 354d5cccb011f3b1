#pragma once

#include "generator/Generator.h"
#include "generator/Random.h"

// These functions take verified cases of one context and leave them as they are. What they give has
// passed `admit`. It is null if none of a few tries did.

namespace lanesmith {

/// `Parent` with one change to a layout, a shape, a type, a reduction or its structure.
lane::OwnedProgram mutate(lane::ProgramOp Parent, Random &Draw, const GeneratorOptions &Options);
/// The same, with only the mutation that adds ops.
lane::OwnedProgram grow(lane::ProgramOp Parent, Random &Draw, const GeneratorOptions &Options);

/// Parts of both, with the donor's as later stages, as a callee or in line.
lane::OwnedProgram crossOver(lane::ProgramOp Host, lane::ProgramOp Donor, Random &Draw,
                             const GeneratorOptions &Options);

} // namespace lanesmith
