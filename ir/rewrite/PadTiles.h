#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::lane {

/// Turns a ragged program into one of masked tiles, for a compiler whose extents are powers of two.
/// It keeps the memory plan, and stores zeros as padding. The result is only to be compiled, since
/// its arrays do not say what the inputs hold.
void padTiles(ProgramOp Program);

} // namespace lanesmith::lane
