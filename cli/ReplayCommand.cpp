#include "cli/CaseRunner.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"
#include "corpus/Files.h"
#include "corpus/Junit.h"
#include "triage/Symptom.h"

#include "llvm/Support/JSON.h"

namespace lanesmith {
namespace {

class ReplayCommand final : public CaseRunner {
  void declare(Options &Opts) override {
    auto ParseShare = [this](llvm::StringRef Text) -> llvm::Error {
      double &Percent = MaxUnsupported.Value;
      Text.consume_back("%");
      if (Text.getAsDouble(Percent) || !(Percent >= 0 && Percent <= 100))
        return llvm::createStringError("expected a percentage from 0 to 100");
      return llvm::Error::success();
    };
    Opts.operand("DIR", Folder);
    Opts.text("junit", "FILE", Junit, "Also write the verdicts as JUnit XML");
    Opts.flag("strict", Strict, "Exit 1 if a case passes that expects not to");
    Opts.value("max-unsupported", "P", ParseShare,
               "Exit 3 if more than this percentage is unexpectedly unsupported (default: 0%)");
    declareShared(Opts);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    llvm::Expected<std::vector<std::string>> Paths = casesIn(Folder);
    if (!Paths)
      return badInput(Paths.takeError());
    if (llvm::Error Unfit = Junit ? checkOutput(*Junit, *Paths) : llvm::Error::success())
      return Unfit;
    if (llvm::Error Failure = judgeFiles(*Paths, Io))
      return Failure;
    if (!Json)
      printSummary(Io.Out);
    if (llvm::Error Failure =
            Junit ? writeFile(*Junit, junitReport(Results, Strict)) : llvm::Error::success())
      return Failure;
    return status();
  }

  llvm::Error inspect(llvm::StringRef Path, llvm::StringRef Text,
                      const TargetChoice &Compiler) override {
    return expectedVerdicts(Text, Path, Compiler.Name, Compiler.Version).moveInto(Wanted[Path]);
  }

  void take(const std::string &Path, const JobResult &R, const Console &Io) override {
    const Judgement &J = R.Result;
    Results.push_back(R.BadProgram ? ReplayedCase{Path, std::nullopt, *R.BadProgram}
                                   : ReplayedCase{Path, J.verdict(), J.evidence(),
                                                  J.Seconds.total(), Wanted[Path]});
    ReplayedCase &Case = Results.back();
    for (const Symptom &Shown : Symptom::allOf(J))
      Case.Symptoms.push_back(Shown.str());
    if (Json)
      return printWithExpectation(Io.Out, Case, R);
    if (!Case.Kind)
      return;
    Io.Out << forOneLine(Path) << ": " << forOneLine(Case.headline()) << "\n";
    printNotes(Io.Out, J.Notes);
    if (Case.standing() != Standing::Expected)
      Io.Out << indentLines(forTerminal(Case.Evidence), 2);
  }

  void printWithExpectation(llvm::raw_ostream &Out, const ReplayedCase &Case,
                            const JobResult &R) const {
    llvm::json::Object Fields{
        {"expected", nullptr}, {"expectation_line", nullptr}, {"standing", nullptr}};
    if (Case.Kind) {
      Fields["expected"] = llvm::json::Array(llvm::map_range(Case.Wanted.Allowed, verdictName));
      Fields["standing"] = standingName(*Case.standing());
    }
    Fields["signatures"] = llvm::json::Array(llvm::map_range(Case.Symptoms, signatureText));
    if (Case.Wanted.Line)
      Fields["expectation_line"] = Case.Wanted.Line;
    printJson(Out, Case.Path, R, std::move(Fields));
  }

  uint64_t count(std::optional<Standing> S, std::optional<Verdict> Kind = std::nullopt) const {
    return llvm::count_if(Results, [&](const ReplayedCase &Case) {
      return Case.standing() == S && (!Kind || Case.Kind == Kind);
    });
  }

  void printSummary(llvm::raw_ostream &Out) const {
    VerdictTally Expected, Others;
    for (const ReplayedCase &Case : Results)
      if (Case.Kind && Case.standing() != Standing::UnexpectedPass)
        (Case.standing() == Standing::Expected ? Expected : Others).add(*Case.Kind);
    std::vector<std::string> Parts;
    if (Others.total())
      Parts.push_back(Others.describe());
    if (Expected.total())
      Parts.push_back("as expected, " + Expected.describe());
    if (uint64_t Fixed = count(Standing::UnexpectedPass))
      Parts.push_back(counted(Fixed, "unexpected pass", "unexpected passes"));
    if (!Parts.empty())
      Out << summaryHead(Results.size() - count(std::nullopt)) << llvm::join(Parts, "; ") << "\n";
  }

  ExitStatus status() const {
    if (count(std::nullopt))
      return ExitStatus::BadInput;
    if (count(Standing::Failure) || (Strict && count(Standing::UnexpectedPass)))
      return ExitStatus::Failures;
    if (count(Standing::Unjudged, Verdict::Refused) ||
        MaxUnsupported.isExceededBy(count(Standing::Unjudged), Results.size()))
      return ExitStatus::Unable;
    return ExitStatus::Clean;
  }

  std::string Folder;
  std::optional<std::string> Junit;
  bool Strict = false;
  Percentage MaxUnsupported;

  llvm::StringMap<ExpectedVerdicts> Wanted;
  std::vector<ReplayedCase> Results;
};

} // namespace

extern const CommandEntry ReplayEntry{
    "replay", "Check every case in and below a folder",
    "A case must pass, unless it has a line such as\n"
    "  // expect: triton >=3.6.0,<3.7.0 wrong-result\n"
    "One that is 'unsupported' or 'refused' without expecting it exits with status 3.\n",
    "lanesmith replay corpus/cases --strict --junit replay.xml", makeCommand<ReplayCommand>};

} // namespace lanesmith
