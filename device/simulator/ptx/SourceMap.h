#pragma once

#include "device/simulator/ptx/Module.h"

namespace lanesmith::sim {

/// Where the instruction at `Position` comes from, and then each call that it was inlined at.
/// Empty if the PTX does not say.
llvm::SmallVector<SourcePlace, 4> sourcePlaces(const Module &Code, uint32_t Position);

/// The same from the first place in the file of the outermost call. Those before are a library's.
llvm::SmallVector<SourcePlace, 4> userPlaces(const Module &Code, uint32_t Position);

/// "file:line:column".
std::string describePlace(const Module &Code, const SourcePlace &Place);

} // namespace lanesmith::sim
