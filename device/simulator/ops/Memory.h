#pragma once

#include "device/simulator/ptx/Decoder.h"

namespace lanesmith::sim {

// What loads and stores share with atomics.

std::optional<Scope> takeScope(Decoder &D);

/// Drops the modifiers that only advise the caches. Whether a cache policy ends the operands.
bool takeCacheHints(Decoder &D);

/// Makes a decoded load or store a strong one. Those go the way of atomics, a lane at a time.
void makeStrong(Instruction &I, Scope Reach);

} // namespace lanesmith::sim
