#pragma once

#include "device/launch/Launch.h"
#include "device/launch/Verdict.h"

#include "llvm/ADT/ArrayRef.h"

namespace lanesmith {

/// The PTX as ptxas assembled it, for a driver that is too old to read the PTX itself.
struct CarriedCubin {
  /// Empty if there is none.
  llvm::ArrayRef<uint8_t> Image;
  /// Whether to prefer it, since the failure may be that ptxas's own.
  bool ComesFirst = false;
};

/// A CUDA program, to be called repro.cu, that runs a launch that has been through `fitToPtx` and
/// judges its buffers as `compareWithExpected` does. Its opening comment says what a GPU can show
/// of `Seen`. The launch is a case's, so its arguments are only pointers and bytes.
std::string standAloneProgram(const Launch &L, Verdict Seen, const CarriedCubin &Cubin = {});

} // namespace lanesmith
