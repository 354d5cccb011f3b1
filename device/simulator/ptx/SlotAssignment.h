#pragma once

#include "device/simulator/ptx/Module.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace lanesmith::sim {

/// Gives each virtual register of `F` a place in its frame.
///
/// Compilers write a new register for nearly every instruction, which would put a warp's frame far
/// outside the host's cache. So a register that is surely written before it is read, with no branch
/// target between its first and last use, shares its place with others. The rest go into
/// `F.Unwritten`, under the name that `NameOf` gives.
void assignSlots(Function &F, const std::vector<bool> &IsWide,
                 const std::vector<bool> &IsBranchTarget,
                 llvm::function_ref<uint32_t(uint32_t)> NameOf);

} // namespace lanesmith::sim
