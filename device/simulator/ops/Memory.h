#pragma once

#include "device/simulator/machine/Addressing.h"
#include "device/simulator/ops/Decoder.h"

namespace lanesmith::sim {

// What loads and stores share with atomics.

std::optional<Scope> takeScope(Decoder &D);

/// Drops the modifiers that only advise the caches. Whether a cache policy ends the operands.
bool takeCacheHints(Decoder &D);

/// Makes a decoded load or store a strong one. Those go the way of atomics, a lane at a time.
void makeStrong(Instruction &I, Scope Reach);

/// The handler of strong accesses, and of volatile ones.
void accessStrongly(Warp &W, const Instruction &I, LaneMask Lanes);

/// A weak load or store, by a way that is slower than its own handler and suits every form.
void accessByElement(Warp &W, const Instruction &I, const LaneAccesses &T);

enum class Update : uint8_t { Exchange, CompareAndSwap, And, Or, Xor, Add, Inc, Dec, Min, Max };

Update takeUpdate(Decoder &D);
/// What a reduction leaves in memory.
uint64_t updateElement(Update Kind, Type Ty, bool InGlobal, uint64_t Old, uint64_t Operand);

/// Decodes what follows `fence.proxy.tensormap::generic`.
void decodeTensorMapFence(Decoder &D);
/// Decodes what follows `st.async` or `red.async`.
void decodeRemoteStore(Decoder &D, bool Reduces);

} // namespace lanesmith::sim
