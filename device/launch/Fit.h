#pragma once

#include "device/launch/Launch.h"

#include "llvm/Support/Error.h"

namespace lanesmith {

/// Holds each kernel of a launch against its `.entry`, and gives one that states no cluster that of
/// its `.reqnctapercluster`. Every executor, and repro.cu, gets a launch that has been through
/// this. The error is an `InputError` that names the cause.
llvm::Error fitToPtx(Launch &L);

/// An `InputError` if a kernel names an `.extern .shared` array whose size its launch file left
/// out. Compilers also name one that they never touch, so ask only after a bad access.
llvm::Error checkSharedBytesAreStated(const Launch &L);

} // namespace lanesmith
