#pragma once

#include "device/simulator/state/Memory.h"

namespace lanesmith::sim {

// How reports speak of the accesses of an instruction.

llvm::StringRef accessName(const Instruction &I);
bool writes(const Instruction &I, const Region &R, const memory_model::Access &A);

/// A line that names the wait or the fence which a race with asynchronous work lacks; otherwise
/// empty.
llvm::StringRef explainMissingOrder(memory_model::Conflict Why, const memory_model::Access &Earlier,
                                    const memory_model::Access &Later, const Instruction &Second);

} // namespace lanesmith::sim
