#include "cli/Interrupt.h"
#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"
#include "reduce/CommandTest.h"
#include "support/Output.h"
#include "support/Text.h"
#include "triage/Diagnosis.h"

#include "llvm/Support/FileSystem.h"

namespace lanesmith {
namespace {

class ReduceCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.operand("CASE", Path);
    Opts.text("output,o", "FILE", Output, "Where to write it (default: standard output)");
    Opts.text("test", "COMMAND", Test, "Keep what makes this command exit 0, as C-Reduce does");
    Flags.declare(Opts);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (llvm::Error Unreadable = lane::readCaseText(Path).moveInto(Text))
      return badInput(std::move(Unreadable));
    std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
    llvm::Expected<lane::OwnedProgram> Program = lane::parseCase(Text, Path, *Context);
    if (!Program)
      return badInput(Program.takeError());
    if (llvm::Error Unfit = checkOutput(Output))
      return Unfit;
    IsInPlace = llvm::sys::fs::is_regular_file(Output) && llvm::sys::fs::equivalent(Output, Path);
    ShownOps = lane::sizeOf(**Program).Ops;
    Io.Err << counted(ShownOps, "op", "ops") << " to begin with\n";

    catchInterrupts();
    auto Improved = [&](const Reduction &Better, llvm::StringRef Pass) {
      return keep(Better, Pass, Io.Err);
    };
    llvm::Expected<Reduction> Small = Test ? byCommand(Improved) : byVerdict(Improved, Io);
    if (!Small)
      return Small.takeError();
    if (llvm::Error Failure = write(Small->Text, Io.Err))
      return Failure;
    Io.Err << counted(Small->Size.Ops, "op", "ops") << ", after "
           << counted(Small->Candidates, "candidate", "candidates")
           << (wasInterrupted() ? "; interrupted"
               : Title.empty()  ? ""
                                : ": " + forOneLine(Title))
           << "\n";
    return ExitStatus::Clean;
  }

  llvm::Error write(llvm::StringRef Case, llvm::raw_ostream &Err) {
    // As C-Reduce does, it keeps a case that it reduces in place.
    if (std::exchange(IsInPlace, false)) {
      const std::string Kept = unusedPath(Path + ".orig");
      llvm::Expected<std::string> Original = readBytes(Path, std::numeric_limits<uint32_t>::max());
      if (llvm::Error Failure = Original ? writeFile(Kept, *Original) : Original.takeError())
        return Failure;
      Err << "the original is now " << forOneLine(Kept) << "\n";
    }
    return writeFile(Output, Case);
  }

  /// The file is always the best so far, so that even a kill leaves that.
  llvm::Error keep(const Reduction &Better, llvm::StringRef Pass, llvm::raw_ostream &Err) {
    if (std::exchange(ShownOps, Better.Size.Ops) != Better.Size.Ops ||
        std::exchange(ShownPass, Pass) != Pass)
      Err << llvm::formatv("{0,4} ops {1,6} bytes  {2}\n", ShownOps, Better.Text.size(), Pass);
    ShownPass = Pass;
    bool IsFile =
        Output != "-" && (!llvm::sys::fs::exists(Output) || llvm::sys::fs::is_regular_file(Output));
    return IsFile ? write(Better.Text, Err) : llvm::Error::success();
  }

  llvm::Expected<Reduction> byCommand(Predicate::Listener Improved) {
    llvm::Expected<std::unique_ptr<CommandTest>> Outside =
        CommandTest::make(*Test, Path, Flags.Jobs);
    if (!Outside)
      return Outside.takeError();
    auto Ask = [&](llvm::ArrayRef<std::string> Cases) {
      return (*Outside)->firstInteresting(Cases, wasInterrupted);
    };
    llvm::Expected<std::optional<size_t>> Holds = Ask(Text);
    if (!Holds)
      return Holds.takeError();
    if (!*Holds && !wasInterrupted())
      return badInput("the test does not exit 0 on " + Path + ", so there is nothing to reduce");
    return reduceCase(Text, {Ask, Flags.Jobs, wasInterrupted, std::move(Improved)});
  }

  llvm::Expected<Reduction> byVerdict(const Predicate::Listener &Improved, const Console &Io) {
    llvm::Expected<OracleOptions> Oracle = Flags.resolve(Io);
    if (!Oracle)
      return Oracle.takeError();
    JudgePool Judges(Flags.Jobs, *Oracle);
    TriageWorkers Workers{Judges, wasInterrupted};
    auto First = Workers.judge(Judges, Text, {Flags.Assembled != JudgeFlags::Assemble::None});
    if (!First)
      return First.takeError();
    if (!*First)
      return llvm::createStringError("interrupted before " + Path + " was judged");
    if (Verdict Kind = (*First)->verdict(); isClean(Kind))
      return badInput(Path + (Kind == Verdict::Pass ? " passes" : " compiles") +
                      ", so there is nothing to reduce");
    std::vector<Symptom> Shown = Symptom::allOf(**First);
    if (Shown.empty()) {
      printVerdict(Io.Err, Path, (*First)->Problems);
      return llvm::createStringError(Path + " could not be judged");
    }
    llvm::Expected<Diagnosis> Found = diagnose(Workers, Text, Shown.front(), Improved);
    if (!Found)
      return Found.takeError();
    Title = titleOf(Found->Shown, Found->Guilty, Found->Needed, **First);
    return std::move(Found->Small);
  }

  std::string Path, Output = "-";
  std::optional<std::string> Test;
  JudgeFlags Flags;

  std::string Text, Title;
  bool IsInPlace = false;
  unsigned ShownOps = 0;
  llvm::StringRef ShownPass;
};

} // namespace

extern const CommandEntry ReduceEntry{
    "reduce", "Shrink a failing case",
    "It keeps failing in the same way. After Ctrl-C it writes the smallest case so far.\n"
    "A --test runs in a folder that holds the candidate under the case's own name.\n",
    "lanesmith reduce case.mlir --inject callee-base-dropped -o small.mlir",
    makeCommand<ReduceCommand>};

} // namespace lanesmith
