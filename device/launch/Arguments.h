#pragma once

#include "device/launch/Launch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace lanesmith {

using TensorMapBytes = std::array<uint8_t, TensorMap::ObjectBytes>;

/// The bytes of a parameter, on a device that places buffers and encodes tensor maps in these ways.
Bytes encodeArgument(const Argument &Given, llvm::function_ref<uint64_t(unsigned Buffer)> AddressOf,
                     llvm::function_ref<TensorMapBytes(const TensorMap &)> Encode);

} // namespace lanesmith
