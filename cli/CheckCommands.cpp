// `check` and `replay`, which differ in where their cases come from.

#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"
#include "corpus/Files.h"
#include "corpus/Junit.h"
#include "oracle/JudgePool.h"

namespace lanesmith {
namespace {

class CaseRunner : public Command {
protected:
  void declareShared(Options &Opts) {
    Flags.declare(Opts);
    declareJson(Opts, Json);
  }

  /// Shows each verdict as it comes. A bad file does not stop the others.
  llvm::Error judgeFiles(llvm::ArrayRef<std::string> Paths, const Console &Io) {
    llvm::Expected<OracleOptions> Oracle = Flags.resolve();
    if (!Oracle)
      return Oracle.takeError();
    std::vector<Job> Jobs;
    // Why a file could not be read. Its job stays, empty, to keep its place in the order.
    std::map<size_t, std::string> Unreadable;
    for (const std::string &Path : Paths) {
      // Cases are few, so the sample is all of them.
      Jobs.push_back({.Name = Path, .Extra = {Flags.Assembled != JudgeFlags::Assemble::None}});
      if (llvm::Error Failure = lane::readCaseText(Path).moveInto(Jobs.back().Text))
        Unreadable[Jobs.size() - 1] = llvm::toString(std::move(Failure));
    }
    if (llvm::Error Failure =
            JudgePool(Flags.Jobs, *Oracle).judgeAll(Jobs, [&](size_t I, Ruling R) {
              if (Unreadable.contains(I))
                R = {.BadProgram = Unreadable[I]};
              show(Jobs[I].Name, R, Io);
            }))
      return Failure;
    if (!Json && Tally.total())
      Io.Out << counted(Tally.total(), "case", "cases") << " on "
             << forOneLine(Flags.Place.describe()) << ": " << Tally.describe() << "\n";
    return llvm::Error::success();
  }

  ExitStatus status() const {
    return Tally.total() != Results.size() ? ExitStatus::BadInput : Tally.status();
  }

  VerdictTally Tally;
  std::vector<ReplayedCase> Results;

private:
  void show(const std::string &Path, const Ruling &R, const Console &Io) {
    const Judgement &J = R.Result;
    if (Json) {
      RunOn On = J.RanOnGpu ? Flags.Place.On : RunOn::Simulator;
      printFileJson(Io.Out, {Path, R.BadProgram, J.Problems, On, J.Counts, J.Seconds.total()});
    }
    if (R.BadProgram) {
      Io.report(badInput(*R.BadProgram));
      Results.push_back({Path, std::nullopt, *R.BadProgram});
      return;
    }
    if (!Json)
      printVerdict(Io.Out, Path, J.Problems);
    Io.Out.flush();
    Tally.add(J.verdict());
    Results.push_back({Path, J.verdict(), J.evidence(), J.Seconds.total()});
  }

  JudgeFlags Flags;
  bool Json = false;
};

class CheckCommand final : public CaseRunner {
  void declare(Options &Opts) override {
    Opts.operands("CASE", Paths);
    declareShared(Opts);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (llvm::Error Failure = judgeFiles(Paths, Io))
      return Failure;
    return status();
  }

  std::vector<std::string> Paths;
};

class ReplayCommand final : public CaseRunner {
  void declare(Options &Opts) override {
    Opts.operand("DIR", Folder);
    Opts.text("junit", "FILE", Junit, "Also write the verdicts as JUnit XML");
    declareMaxUnsupported(Opts, MaxUnsupported);
    declareShared(Opts);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    llvm::Expected<std::vector<std::string>> Paths = casesIn(Folder);
    if (!Paths)
      return badInput(Paths.takeError());
    if (llvm::Error Failure = judgeFiles(*Paths, Io))
      return Failure;
    if (llvm::Error Failure =
            Junit ? writeFile(*Junit, junitReport(Results)) : llvm::Error::success())
      return Failure;
    auto Unsupported = llvm::count_if(
        Results, [](const ReplayedCase &C) { return C.Kind == Verdict::Unsupported; });
    bool Tolerated =
        status() == ExitStatus::Unable && !MaxUnsupported.isExceededBy(Unsupported, Results.size());
    return Tolerated ? ExitStatus::Clean : status();
  }

  std::string Folder;
  std::optional<std::string> Junit;
  Percentage MaxUnsupported;
};

} // namespace

extern const CommandEntry CheckEntry{
    "check", "Compile, run and judge the given cases",
    "A case that cannot be judged is 'unsupported', and exits with status 3.\n",
    "lanesmith check case.mlir --inject adjacent-lane-bits", makeCommand<CheckCommand>};

extern const CommandEntry ReplayEntry{"replay", "Check every case in and below a folder", "",
                                      "lanesmith replay corpus/cases --junit replay.xml",
                                      makeCommand<ReplayCommand>};

} // namespace lanesmith
