#pragma once

#include "device/simulator/machine/Warp.h"

namespace lanesmith::sim {

/// Runs the warp's active lanes until none is left: they have exited, parted, or have to wait.
void runStrand(Warp &W);

} // namespace lanesmith::sim
