#include "cli/CaseRunner.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"

namespace lanesmith {

void CaseRunner::declareShared(Options &Opts) {
  Flags.declare(Opts);
  declareJson(Opts, Json);
}

llvm::Error CaseRunner::judgeFiles(llvm::ArrayRef<std::string> Paths, const Console &Io) {
  llvm::Expected<OracleOptions> Oracle = Flags.resolve(Io);
  if (!Oracle)
    return Oracle.takeError();
  std::vector<Job> Jobs;
  // Why a file is bad. Its job stays, empty, to keep its place in the order.
  std::map<size_t, std::string> Bad;
  for (const std::string &Path : Paths) {
    // Cases are few, so the sample is all of them.
    Jobs.push_back({.Name = Path, .Extra = {Flags.Assembled != JudgeFlags::Assemble::None}});
    llvm::Expected<std::string> Text = lane::readCaseText(Path);
    if (llvm::Error Failure = Text ? inspect(Path, *Text, Oracle->Compiler) : Text.takeError())
      Bad[Jobs.size() - 1] = llvm::toString(std::move(Failure));
    else
      Jobs.back().Text = std::move(*Text);
  }
  return JudgePool(Flags.Jobs, *Oracle).judgeAll(Jobs, [&](size_t I, Ruling R) {
    if (Bad.contains(I))
      R = {.BadProgram = Bad[I]};
    if (R.BadProgram)
      Io.report(badInput(*R.BadProgram));
    RanOnGpu += R.Result.RanOnGpu;
    take(Paths[I], R, Io);
    Io.Out.flush();
  });
}

void CaseRunner::printJson(llvm::raw_ostream &Out, llvm::StringRef Path, const Ruling &R,
                           llvm::json::Object More) const {
  const Judgement &J = R.Result;
  RunOn On = Flags.Place.of(J.RanOnGpu);
  FileVerdict Line{Path, R.BadProgram, J.Problems, On, J.Counts, J.Seconds.total(), J.Notes};
  for (auto [Name, Seconds] : llvm::zip_equal(StageNames, J.Seconds.Each))
    if (Name != stageName(Stage::Reduce))
      Line.Stages.emplace_back(Name, Seconds);
  Line.More = std::move(More);
  printFileJson(Out, Line);
}

std::string CaseRunner::summaryHead(uint64_t Cases) const {
  return counted(Cases, "case", "cases") + " on " +
         forOneLine(Flags.Place.describe(RanOnGpu, Cases)) + ": ";
}

namespace {

class CheckCommand final : public CaseRunner {
  void declare(Options &Opts) override {
    Opts.operands("CASE", Paths);
    declareShared(Opts);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (llvm::Error Failure = judgeFiles(Paths, Io))
      return Failure;
    if (!Json && Tally.total())
      Io.Out << summaryHead(Tally.total()) << Tally.describe() << "\n";
    return Tally.total() != Paths.size() ? ExitStatus::BadInput : Tally.status();
  }

  void take(const std::string &Path, const Ruling &R, const Console &Io) override {
    if (Json)
      printJson(Io.Out, Path, R);
    if (R.BadProgram)
      return;
    if (!Json) {
      printVerdict(Io.Out, Path, R.Result.Problems);
      printNotes(Io.Out, R.Result.Notes);
    }
    Tally.add(R.Result.verdict());
  }

  std::vector<std::string> Paths;
  VerdictTally Tally;
};

} // namespace

extern const CommandEntry CheckEntry{"check", "Compile, run and judge the given cases",
                                     "A case that cannot be judged is 'unsupported', and exits "
                                     "with status 3. So does a run in which\n"
                                     "the target refused more cases than it took.\n",
                                     "lanesmith check case.mlir --inject adjacent-lane-bits",
                                     makeCommand<CheckCommand>};

} // namespace lanesmith
