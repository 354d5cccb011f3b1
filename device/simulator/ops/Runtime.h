#pragma once

#include "device/simulator/machine/Warp.h"

namespace lanesmith::sim {

/// Runs a call of `vprintf` or `__assertfail`, which the driver provides. False if the call is of
/// neither.
bool callRuntime(Warp &W, const CallSite &Site, llvm::StringRef Callee, LaneMask Lanes);

} // namespace lanesmith::sim
