#pragma once

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

/// Runs `M.Current` to its end in `M.Order`, or until the machine halts. Returns the warps that
/// signalled, in the order in which their clusters ended.
std::vector<WarpId> runGrid(Machine &M, std::optional<WarpId> Delayed);

/// Called on backward branches and calls: checks the budgets, and ends a long turn.
void pace(Warp &W, LaneMask Lanes);

} // namespace lanesmith::sim
