#pragma once

#include "oracle/Judgement.h"
#include "oracle/LaunchJudge.h"
#include "process/Worker.h"
#include "targets/Target.h"

namespace lanesmith {

struct OracleOptions {
  TargetChoice Compiler;
  bool Simulate = true;
  /// Where to run the programs too. It needs an assembler.
  std::shared_ptr<const GpuDevice> Gpu;
  /// Whether a program that the GPU cannot run is only simulated, instead of `unsupported`.
  bool GpuIsOptional = false;
  /// For the GPU, and for the architectures for which the compiler brings none.
  std::optional<Ptxas> Assembler;
  /// Whether even a long case gets a cubin that nothing runs, which takes quadratic time.
  bool AssemblesLongCases = false;
};

/// What to do with one program beyond judging it.
struct Extras {
  /// Pass it through ptxas, if there is one.
  bool Assemble = false;
  bool Profile = false;
  /// After a failure, gather what a finding needs: its blame and its files.
  bool Explain = false;
  PassOptions Passes;
};
void fields(auto &Visit, Extras &E) { Visit(E.Assemble, E.Profile, E.Explain, E.Passes); }

/// Judges programs in this process: interpret, compile, execute, compare.
class Oracle {
public:
  explicit Oracle(OracleOptions Options);

  /// Takes a verified case. An error means that the target or the GPU is unusable.
  llvm::Expected<Judgement> judge(lane::ProgramOp Program, const Extras &Extra, Progress &Where);

private:
  struct Trial;

  llvm::Error launch(Trial &T, Judgement &Result);
  Ptxas assemblerFor(lane::ProgramOp Program) const;
  /// Asks ptxas whether it accepts the PTX.
  llvm::Expected<Assembly> assemble(const Trial &T, Judgement &Result) const;
  /// After a failure.
  llvm::Error explain(Trial &T, Judgement &Result);

  OracleOptions Options;
  std::unique_ptr<Target> Compiler;
  LaunchJudge Judge;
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
