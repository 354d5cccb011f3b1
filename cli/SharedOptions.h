#pragma once

#include "cli/Options.h"
#include "device/cuda/GpuDevice.h"
#include "device/cuda/Ptxas.h"

#include <map>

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
  /// Both are set unless `On` is `Simulator`. That ptxas's cubins load on that GPU.
  std::shared_ptr<const GpuDevice> Gpu;
  std::optional<Ptxas> Assembler;

  /// "the simulator", "the NVIDIA H100", "the simulator and the NVIDIA H100".
  std::string describe() const;
  /// The same afterwards, claiming no more of the GPU than it ran.
  std::string describe(uint64_t RanOnGpu, uint64_t Total) const;
  /// Where one program did run.
  RunOn of(bool RanOnGpu) const;
};

struct GpuNeeds {
  /// That of all the programs, if they have one.
  llvm::StringRef Arch;
  /// The ptxas that the compiler under test would run, by architecture.
  std::map<std::string, Ptxas> OwnAssemblers;
  /// The GPU, if an earlier placement of this process holds it.
  std::shared_ptr<const GpuDevice> Opened;
};

/// With no --on: both if a kernel runs on the GPU, and else the simulator, with the reason on `Err`
/// if the machine has a GPU. An error says why the GPU that was asked for is unusable. `--on sim`
/// probes nothing.
llvm::Expected<Placement> choosePlacement(std::optional<RunOn> Requested, llvm::raw_ostream &Err,
                                          const GpuNeeds &Needs = {});

} // namespace lanesmith
