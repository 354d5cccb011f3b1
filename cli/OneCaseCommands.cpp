// `reduce` and `profile`, which each judge one case and make a file of it.

#include "cli/Interrupt.h"
#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"
#include "corpus/Files.h"
#include "corpus/Shrink.h"

namespace lanesmith {
namespace {

class OneCaseCommand : public Command {
  void declare(Options &Opts) final {
    Opts.operand("CASE", Work.Name);
    Opts.text("output,o", "FILE", Output, "Where to write it (default: standard output)");
    Flags.declare(Opts);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) final {
    if (llvm::Error Unreadable = lane::readCaseText(Work.Name).moveInto(Work.Text))
      return badInput(std::move(Unreadable));
    llvm::Expected<OracleOptions> Oracle = Flags.resolve();
    if (!Oracle)
      return Oracle.takeError();
    Work.Extra = {Flags.Assembled != JudgeFlags::Assemble::None, /*Trace=*/true};
    JudgePool Judges(Flags.Jobs, *Oracle);
    Ruling First;
    if (llvm::Error Failure =
            Judges.judgeAll(Work, [&](size_t, Ruling R) { First = std::move(R); }))
      return Failure;
    if (First.BadProgram)
      return badInput(*First.BadProgram);
    if (Verdict Kind = First.Result.verdict(); !isFailure(Kind) && Kind != Verdict::Pass) {
      printVerdict(Io.Err, Work.Name, First.Result.Problems);
      return ExitStatus::Unable;
    }
    return finish(First, Judges, Io);
  }

protected:
  virtual llvm::Expected<ExitStatus> finish(const Ruling &First, JudgePool &Judges,
                                            const Console &Io) = 0;

  Job Work;
  std::string Output = "-";
  JudgeFlags Flags;
};

class ReduceCommand final : public OneCaseCommand {
  llvm::Expected<ExitStatus> finish(const Ruling &First, JudgePool &Judges,
                                    const Console &Io) override {
    if (First.Result.verdict() == Verdict::Pass)
      return badInput(Work.Name + " passes, so there is nothing to reduce");
    catchInterrupts();
    llvm::Expected<Shrunk> Small = shrinkFailure(Judges, Work.Text, First, wasInterrupted);
    if (!Small)
      return Small.takeError();
    if (llvm::Error Failure = writeFile(Output, Small->Smallest.Text))
      return Failure;
    Io.Err << verdictName(First.Result.verdict()) << " in "
           << counted(Small->Smallest.Size.Ops, "op", "ops") << ", after "
           << counted(Small->Smallest.Candidates, "candidate", "candidates")
           << (Small->CutShort ? "; interrupted\n" : "\n");
    return ExitStatus::Clean;
  }
};

class ProfileCommand final : public OneCaseCommand {
  llvm::Expected<ExitStatus> finish(const Ruling &First, JudgePool &, const Console &Io) override {
    if (First.Result.verdict() != Verdict::Pass) {
      printVerdict(Io.Err, Work.Name, First.Result.Problems);
      return ExitStatus::Failures;
    }
    if (!First.Features.has(Feature::Markers))
      return badInput(Work.Name + " has no lane.record, so there is nothing to profile");
    if (llvm::Error Failure = writeFile(Output, First.Result.Trace))
      return Failure;
    Io.Err << "profiled on "
           << (First.Result.RanOnGpu ? "the " + forOneLine(Flags.Place.Gpu->Name) : "the simulator")
           << "\n";
    return ExitStatus::Clean;
  }
};

} // namespace

extern const CommandEntry ReduceEntry{
    "reduce", "Shrink a failing case",
    "The verdict stays the same. After Ctrl-C it writes the smallest case so far.\n",
    "lanesmith reduce case.mlir --inject callee-base-dropped -o small.mlir",
    makeCommand<ReduceCommand>};

extern const CommandEntry ProfileEntry{
    "profile", "Write a Chrome trace of a case's profiling markers",
    "The clock is the GPU's where there is one. The simulator's only counts instructions.\n",
    "lanesmith profile case.mlir -o trace.json", makeCommand<ProfileCommand>};

} // namespace lanesmith
