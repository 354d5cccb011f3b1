#pragma once

#include "device/simulator/ptx/Module.h"

namespace lanesmith::sim {

/// Where the instruction at `Position` comes from, and then each call that it was inlined at.
/// Places in other files than that of the outermost call are left out until the first in that file,
/// since they are a library's. Empty if the PTX does not say.
llvm::SmallVector<SourcePlace, 4> userPlaces(const Module &Code, uint32_t Position);

/// "file:line:column".
std::string describePlace(const Module &Code, const SourcePlace &Place);

} // namespace lanesmith::sim
