#pragma once

#include "cli/SharedOptions.h"
#include "device/cuda/GpuExecutor.h"
#include "device/simulator/Simulator.h"

namespace lanesmith {

struct LaunchJudgement {
  /// Where the launch did run.
  RunOn On = RunOn::Simulator;
  /// With two executors, each summary starts with the name of the one that saw it.
  std::vector<Problem> Problems;
  Counters Counts;
};

/// Judges the values of both outcomes, and weighs one against the other.
std::vector<Problem> reconcile(const Launch &L, const Outcome &Simulated, const Outcome &OnGpu);

/// Runs launches where a placement says, and holds their buffers to what they expect.
class LaunchJudge {
public:
  /// With `GpuIsOptional`, a launch whose target does not fit the GPU is only simulated.
  LaunchJudge(Placement Place, bool GpuIsOptional, SimulatorOptions Options);

  /// An `InputError` means that the launch does not fit its PTX.
  llvm::Expected<LaunchJudgement> judge(const Launch &L, Progress &Stage);

private:
  RunOn placeOf(const Launch &L) const;

  Placement Place;
  bool GpuIsOptional;
  Simulator Sim;
  std::optional<GpuExecutor> Gpu;
};

} // namespace lanesmith
