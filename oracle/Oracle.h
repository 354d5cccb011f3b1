#pragma once

#include "device/cuda/GpuExecutor.h"
#include "device/simulator/Simulator.h"
#include "oracle/Judgement.h"
#include "targets/Target.h"

namespace lanesmith {

struct OracleOptions {
  TargetChoice Compiler;
  bool Simulate = true;
  /// Where to run the programs too. It needs an assembler.
  std::optional<GpuInfo> Gpu;
  /// Whether a program for another architecture is only simulated, instead of `unsupported`.
  bool GpuIsOptional = false;
  std::optional<Ptxas> Assembler;
  GpuOptions Driver;
};

/// What to do with one program beyond judging it.
struct Extras {
  /// Pass it through ptxas, if there is one.
  bool Assemble = false;
  bool Trace = false;
  /// After a failure, gather what a finding needs: its blame and its files.
  bool Explain = false;
};

/// Judges programs in this process: interpret, compile, execute, compare.
class Oracle {
public:
  explicit Oracle(OracleOptions Options);

  /// Takes a verified case. An error means that the target or the GPU is unusable.
  llvm::Expected<Judgement> judge(lane::ProgramOp Program, Extras Wanted, Progress &Where);

private:
  OracleOptions Options;
  std::unique_ptr<Target> Compiler;
  Simulator Sim;
  std::optional<GpuExecutor> Gpu;
};

/// Runs `Work` as a stage: a death in it is blamed on that stage, and its time is counted there.
template <typename Function>
auto inStage(Stage S, Progress &Where, StageSeconds &Seconds, Function Work) {
  Where.enter(stageName(S));
  Stopwatch Watch;
  auto Result = Work();
  Seconds[S] += Watch.seconds();
  Where.enter("judge");
  return Result;
}

} // namespace lanesmith
