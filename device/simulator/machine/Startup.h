#pragma once

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

/// Makes `C`, which may have run before, cluster `Index` of the current grid, with every thread at
/// its first instruction.
void startCluster(Machine &M, Cluster &C, uint32_t Index);

} // namespace lanesmith::sim
