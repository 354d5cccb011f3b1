#pragma once

#include "device/launch/Verdict.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

// Which stage is at fault, in a sentence or two; see docs/verdicts.md.

namespace lanesmith {

/// For a failure that left no PTX.
std::string blameCompiler(Verdict Seen);

/// For a failure of the PTX that no GPU has run.
std::string blamePtx(Verdict Seen);

/// Runs the kernels on the GPU, assembled at that level. An error means that the GPU is unusable.
using GpuRerun = llvm::function_ref<llvm::Expected<Verdict>(unsigned OptLevel)>;

/// For a failure of PTX that has run once on the simulator and once on the GPU.
llvm::Expected<std::string> blameByRerunning(Verdict Simulated, Verdict OnGpu, GpuRerun Rerun);

} // namespace lanesmith
