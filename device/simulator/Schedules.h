#pragma once

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

/// A launch, run under one schedule.
struct Run {
  Outcome Result;
  /// For each kernel, as `runGrid` gives them.
  std::vector<std::vector<WarpId>> Signallers;
  bool UsedStrongAccess = false, UsedStrongRead = false;
};

/// For each kernel the warp that starts late, or nothing at all.
using Delays = llvm::ArrayRef<std::optional<WarpId>>;

/// Decodes `Code.Text`. What it cannot parse is an `unsupported` problem.
std::optional<Problem> decodeModule(Module &Code, const SimulatorOptions &Options);

/// Takes what the machine has seen. If it ran to the end, unknown bits in `Outputs` are problems.
Run finishRun(Machine &M, llvm::ArrayRef<const Region *> Outputs);

/// Runs the launch again under each other schedule that could take another path than `First` did,
/// and returns the outcome that `Judge` gives the gravest verdict.
llvm::Expected<Outcome>
gravestOfSchedules(Run First, llvm::function_ref<llvm::Expected<Run>(Schedule, Delays)> RunUnder,
                   llvm::function_ref<Verdict(const Outcome &)> Judge);

} // namespace lanesmith::sim
