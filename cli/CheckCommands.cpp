#include "cli/CaseRunner.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"
#include "triage/Diagnosis.h"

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
  // Apart from the pool that goes on with the later files. Its workers start when first needed.
  JudgePool Blamers(Flags.Jobs, *Oracle);
  llvm::Error Broken = llvm::Error::success();
  auto Take = [&](size_t I, JobResult R) {
    if (Bad.contains(I))
      R = {.BadProgram = Bad[I]};
    if (R.BadProgram)
      Io.report(badInput(*R.BadProgram));
    RanOnGpu += R.Result.RanOnGpu;
    Guilty.reset();
    if (const std::vector<Symptom> Shown = Symptom::allOf(R.Result); WantsBlame && !Shown.empty())
      Broken = llvm::joinErrors(std::move(Broken),
                                blameCase({Blamers}, Jobs[I].Text, Shown.front()).moveInto(Guilty));
    take(Paths[I], R, Io);
    Io.Out.flush();
  };
  llvm::Error Failure = JudgePool(Flags.Jobs, *Oracle).judgeAll(Jobs, Take);
  return llvm::joinErrors(std::move(Failure), std::move(Broken));
}

void CaseRunner::printJson(llvm::raw_ostream &Out, llvm::StringRef Path, const JobResult &R,
                           llvm::json::Object More) const {
  const Judgement &J = R.Result;
  RunOn On = Flags.Place.of(J.RanOnGpu);
  FileVerdict Line{Path, R.BadProgram, J.Problems, On, J.Counts, J.Seconds.total(), J.Notes};
  for (auto [Name, Seconds] : llvm::zip_equal(StageNames, J.Seconds.Each))
    if (Name != stageName(Stage::Reduce) && Name != stageName(Stage::Blame))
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
    Opts.flag("blame", WantsBlame, "Name the guilty pass of each failure, with the IR around it");
    declareShared(Opts);
  }

  llvm::json::Object blameJson() const {
    auto OrNull = [&](std::string Blame::*Field) {
      return Guilty && !((*Guilty).*Field).empty() ? llvm::json::Value(forJson((*Guilty).*Field))
                                                   : nullptr;
    };
    llvm::json::Object Fields{{"pass", OrNull(&Blame::Pass)},
                              {"occurrence", nullptr},
                              {"blame", nullptr},
                              {"ir_before", OrNull(&Blame::Before)},
                              {"ir_after", OrNull(&Blame::After)}};
    if (Guilty)
      Fields["blame"] = forJson(Guilty->describe());
    if (Guilty && Guilty->Occurrence)
      Fields["occurrence"] = Guilty->Occurrence;
    return Fields;
  }

  void printBlame(llvm::raw_ostream &Out) const {
    Out << "  " << forOneLine(Guilty->describe()) << "\n";
    for (auto [When, Ir] : {std::pair("before", &Guilty->Before), {"after", &Guilty->After}})
      if (!Ir->empty())
        Out << "  The IR " << When << " " << Guilty->Pass << ":\n"
            << indentLines(forTerminal(*Ir), 4);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (llvm::Error Failure = judgeFiles(Paths, Io))
      return Failure;
    if (!Json && Tally.total())
      Io.Out << summaryHead(Tally.total()) << Tally.describe() << "\n";
    return Tally.total() != Paths.size() ? ExitStatus::BadInput : Tally.status();
  }

  void take(const std::string &Path, const JobResult &R, const Console &Io) override {
    if (Json)
      printJson(Io.Out, Path, R, WantsBlame ? blameJson() : llvm::json::Object());
    if (R.BadProgram)
      return;
    if (!Json) {
      printVerdict(Io.Out, Path, R.Result.Problems);
      printNotes(Io.Out, R.Result.Notes);
      if (Guilty)
        printBlame(Io.Out);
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
