#pragma once

#include "cli/Options.h"
#include "device/cuda/GpuInfo.h"
#include "device/cuda/Ptxas.h"

// Options that several commands take, declared once so that they read the same everywhere.

namespace lanesmith {

void declareJson(Options &Opts, bool &Json);

/// Also sets the default: the cores that the process may use.
void declareJobs(Options &Opts, unsigned &Jobs);

enum class RunOn { Simulator, Gpu, Both };

void declareOn(Options &Opts, std::optional<RunOn> &On);

/// "sim", "gpu" or "both", as in --on and in JSON.
llvm::StringRef runOnName(RunOn On);

/// Where kernels run, once --on has met the machine.
struct Placement {
  RunOn On = RunOn::Simulator;
  /// Both are set unless `On` is `Simulator`.
  std::optional<GpuInfo> Gpu;
  std::optional<Ptxas> Assembler;

  /// "the simulator", "the NVIDIA H100", "the simulator and the NVIDIA H100".
  std::string describe() const;

  /// `Jobs`, but no more than may share one GPU.
  unsigned workersFor(unsigned Jobs) const;
};

/// With no --on: both if there is a GPU that can run `Arch` (any GPU if it is empty), and else the
/// simulator. An error says why the GPU that was asked for is unusable. `--on sim` probes nothing.
llvm::Expected<Placement> choosePlacement(std::optional<RunOn> Requested, llvm::raw_ostream &Err,
                                          llvm::StringRef Arch = "");

} // namespace lanesmith
