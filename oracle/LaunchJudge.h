#pragma once

#include "device/cuda/GpuExecutor.h"
#include "device/simulator/Simulator.h"
#include "oracle/Note.h"

namespace lanesmith {

struct LaunchJudgement {
  /// With two executors, each summary starts with the name of the one that saw it.
  std::vector<Problem> Problems;
  std::vector<Note> Notes;
  Counters Counts;
  /// What each executor would have said alone, if it had a say.
  std::optional<Verdict> SimulatorSaid, GpuSaid;
  bool RanOnGpu = false;
  /// Whether ptxas gave its opinion on the way to the GPU, and what it made.
  bool Assembled = false;
  Bytes Cubin;
  /// What the kernels printed on the simulator.
  std::string Printed;
  /// As the GPU left them, or else as the simulator did; none unless a run ended.
  std::optional<std::vector<Bytes>> Buffers;
};

void fields(auto &Visit, LaunchJudgement &J) {
  Visit(J.Problems, J.Notes, J.Counts, J.SimulatorSaid, J.GpuSaid, J.RanOnGpu, J.Assembled, J.Cubin,
        J.Printed, J.Buffers);
}

/// Says what is wrong with the buffers of a run that ended. Where there is none, the launch's own
/// expectations do, and the buffers that have none must be the same on both executors.
using ValueJudge = llvm::function_ref<std::vector<Problem>(const Outcome &)>;

/// Weighs what the two executors saw of one launch; see docs/verdicts.md.
LaunchJudgement reconcile(const Launch &L, const Outcome &Simulated, Outcome OnGpu,
                          ValueJudge Values = nullptr);

/// The one judge of launches, whether they come from a launch file or from a compiler.
class LaunchJudge {
public:
  struct Executors {
    bool Simulate = true;
    std::optional<GpuExecutor> Gpu;
    /// Whether a launch that the GPU cannot run is only simulated, instead of `unsupported`.
    bool GpuIsOptional = false;
  };

  explicit LaunchJudge(Executors Chosen, SimulatorOptions Options = {})
      : Chosen(std::move(Chosen)), Sim(Options) {}

  /// Fits the launch to its PTX, and an `InputError` says why that failed. Any other error means
  /// that ptxas or the GPU is unusable.
  llvm::Expected<LaunchJudgement> judge(Launch &L, ValueJudge Values = nullptr);

  /// Further runs of a launch that a GPU has failed, to tell which stage is at fault.
  Verdict verdictOnSimulator(const Launch &L, ValueJudge Values);
  llvm::Expected<Verdict> verdictOnGpu(const Launch &L, ValueJudge Values, unsigned OptLevel) const;

private:
  llvm::Expected<LaunchJudgement> execute(const Launch &L, ValueJudge Values);

  Executors Chosen;
  Simulator Sim;
};

} // namespace lanesmith
