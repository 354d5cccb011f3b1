#include "campaign/report/Report.h"
#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "cli/Version.h"
#include "support/Output.h"

namespace lanesmith {
namespace {

class ReportCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.text("output,o", "FILE", Output, "The HTML file to write, or - for the standard output");
    Opts.required();
    Opts.number("last", Last, "Cover the last N campaigns of each target (default: 1)", 1);
    declareDatabase(Opts, Path);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (llvm::Error Unfit = checkOutput(Output, Path))
      return Unfit;
    llvm::Expected<Store> Db = Store::open(Path, Access::Update);
    llvm::Expected<report::Digest> Data = Db ? report::Digest::of(*Db, Last) : Db.takeError();
    if (!Data)
      return badInput(Data.takeError());
    report::Provenance From{versionText().str(),
                            Path == DefaultDatabase ? "" : " --db " + forShell(Path)};
    if (llvm::Error Failure = writeFile(Output, report::page(*Data, From)))
      return Failure;
    if (Output != "-")
      Io.Out << "wrote " << forOneLine(Output) << ": " << Data->headline() << "\n";
    return ExitStatus::Clean;
  }

  std::string Output, Path;
  unsigned Last = 1;
};

} // namespace

extern const CommandEntry ReportEntry{
    "report", "Write a database's findings and campaigns as one HTML page",
    "It opens with what is new, back again or fixed, and needs no network.\n",
    "lanesmith report -o report.html", makeCommand<ReportCommand>};

} // namespace lanesmith
