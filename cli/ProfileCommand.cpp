#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"
#include "oracle/JudgePool.h"
#include "support/Output.h"

namespace lanesmith {
namespace {

class ProfileCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.operand("CASE", Work.Name);
    Opts.text("output,o", "FILE", Output, "Where to write it (default: standard output)");
    Flags.declare(Opts);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (llvm::Error Unreadable = lane::readCaseText(Work.Name).moveInto(Work.Text))
      return badInput(std::move(Unreadable));
    if (llvm::Error Unfit = checkOutput(Output, Work.Name))
      return Unfit;
    llvm::Expected<OracleOptions> Oracle = Flags.resolve(Io);
    if (!Oracle)
      return Oracle.takeError();
    Work.Extra = {Flags.Assembled != JudgeFlags::Assemble::None, /*Profile=*/true};
    JobResult Run;
    if (llvm::Error Failure =
            JudgePool(1, *Oracle).judgeAll(Work, [&](size_t, JobResult R) { Run = std::move(R); }))
      return Failure;
    if (Run.BadProgram)
      return badInput(*Run.BadProgram);
    if (Verdict Kind = Run.Result.verdict(); Kind != Verdict::Pass) {
      printVerdict(Io.Err, Work.Name, Run.Result.Problems);
      return isFailure(Kind) ? ExitStatus::Failures : ExitStatus::Unable;
    }
    if (!Run.Features.has(Feature::Markers))
      return badInput(Work.Name + " has no lane.record, so there is nothing to profile");
    if (llvm::Error Failure = writeFile(Output, Run.Result.Profile))
      return Failure;
    Io.Err << "profiled on "
           << (Run.Result.RanOnGpu ? "the " + forOneLine(Flags.Place.Gpu->Name) : "the simulator")
           << "\n";
    return ExitStatus::Clean;
  }

  Job Work;
  std::string Output = "-";
  JudgeFlags Flags;
};

} // namespace

extern const CommandEntry ProfileEntry{
    "profile", "Write a Chrome trace of a case's profiling markers",
    "The clock is the GPU's where there is one. The simulator's only counts instructions.\n",
    "lanesmith profile case.mlir -o trace.json", makeCommand<ProfileCommand>};

} // namespace lanesmith
