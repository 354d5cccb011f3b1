#pragma once

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

/// Runs `M.Current` to its end in `M.Order`, or until the machine halts. Returns the warps that
/// signalled, in the order in which their clusters ended.
std::vector<WarpId> runGrid(Machine &M, std::optional<WarpId> Delayed);

/// Runs a part of the grid as if it were a kernel of its own. Only screens see a race between two
/// parts.
void runClusters(Machine &M, uint32_t Begin, uint32_t End);

/// Called on backward branches and calls: checks the budgets, and ends a long turn.
void pace(Warp &W, LaneMask Lanes);

} // namespace lanesmith::sim
