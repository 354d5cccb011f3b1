#pragma once

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

// PTX's release and acquire patterns. Barriers are in machine/Barriers.h.

void fence(Warp &W, LaneMask Lanes, const MemoryEffect &Effect);

/// A strong read of the cell that `Flag` belongs to.
void observe(Warp &W, unsigned Lane, const MemoryEffect &Effect, const Signals &Flag);

/// A strong write of it. `Before` covers the lane's earlier instructions; as it is the same for the
/// whole warp, the lanes' releases make one run of a clock.
void signal(Warp &W, unsigned Lane, const MemoryEffect &Effect, Tick Before, Signals &Flag);

} // namespace lanesmith::sim
