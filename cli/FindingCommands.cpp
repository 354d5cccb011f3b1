// `findings`, `export` and `promote`, which each take a finding from a database.

#include "cli/Findings.h"
#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "corpus/Export.h"
#include "corpus/Store.h"

namespace lanesmith {
namespace {

class DatabaseCommand : public Command {
protected:
  virtual llvm::Error use(Store &Db, const Console &Io) = 0;

  /// Sets `Chosen` and `Files`.
  llvm::Error lookUp(Store &Db, llvm::StringRef Id) {
    llvm::Expected<uint64_t> Number = parseNumber(Id, 1, INT64_MAX);
    if (!Number)
      return badInput("'" + Id + "' is no finding's id: " + llvm::toString(Number.takeError()));
    llvm::Expected<std::optional<Finding>> Found = Db.finding(*Number);
    if (!Found)
      return badInput(Found.takeError());
    if (!*Found)
      return badInput(Path + " has no finding " + Id + "; 'lanesmith findings' lists them");
    Chosen = std::move(**Found);
    return badInput(Db.filesOf(Chosen.Id).moveInto(Files));
  }

  std::string Path;
  Finding Chosen;
  std::vector<NamedFile> Files;

private:
  llvm::Expected<ExitStatus> run(const Console &Io) final {
    llvm::Expected<Store> Db = Store::open(Path, /*MayCreate=*/false);
    if (llvm::Error Failure = Db ? use(*Db, Io) : badInput(Db.takeError()))
      return Failure;
    return ExitStatus::Clean;
  }
};

class FindingsCommand final : public DatabaseCommand {
  void declare(Options &Opts) override {
    Opts.optionalOperand("ID", Id);
    std::vector<std::pair<llvm::StringRef, std::optional<Status>>> Marks;
    for (Status S : {Status::Known, Status::Ignored, Status::Fixed, Status::New})
      Marks.emplace_back(statusName(S), S);
    Opts.choice("mark", Mark, Marks, "Set its status; a known or ignored one fails no campaign");
    Opts.text("note", "TEXT", Note, "Add a note to it");
    Opts.text("link", "URL", Link, "Add a link to it, such as that of its bug report");
    declareDatabase(Opts, Path);
    declareJson(Opts, Json);
  }

  llvm::Error use(Store &Db, const Console &Io) override {
    std::vector<Event> Changes;
    if (Mark)
      Changes.push_back({.Kind = statusName(*Mark).str()});
    for (auto [Kind, Text] : {std::pair("note", &Note), std::pair("link", &Link)})
      if (*Text)
        Changes.push_back({.Kind = Kind, .Text = **Text});
    if (!Id)
      return Changes.empty() ? list(Db, Io.Out)
                             : badInput("--mark, --note and --link need a finding's ID");
    if (llvm::Error Failure = lookUp(Db, *Id))
      return Failure;
    if (!Changes.empty()) {
      if (llvm::Error Failure = Db.addEvents(Chosen.Id, Changes))
        return Failure;
      if (llvm::Error Failure = lookUp(Db, *Id))
        return Failure;
    }
    if (Json) {
      showJson(Io.Out);
      return llvm::Error::success();
    }
    printHistory(Io.Out, Chosen);
    if (Changes.empty())
      Io.Out << "\n" << forTerminal(reportOf(Chosen, Files));
    return llvm::Error::success();
  }

  llvm::Error list(Store &Db, llvm::raw_ostream &Out) const {
    std::vector<Finding> All;
    std::vector<PendingFailure> Pending;
    if (llvm::Error Failure = Db.findings().moveInto(All))
      return badInput(std::move(Failure));
    if (llvm::Error Failure = Db.pending().moveInto(Pending))
      return badInput(std::move(Failure));
    if (Json) {
      Out << llvm::json::Value(
                 llvm::json::Object{{"findings", findingsJson(All)}, {"pending", Pending.size()}})
          << "\n";
      return llvm::Error::success();
    }
    if (All.empty())
      Out << "no findings\n";
    else
      printFindings(Out, All);
    if (!Pending.empty())
      Out << counted(Pending.size(), "failure waits", "failures wait")
          << " for the next campaign to reduce it.\n";
    return llvm::Error::success();
  }

  void showJson(llvm::raw_ostream &Out) const {
    llvm::json::Object Fields = findingJson(Chosen);
    Fields["seed"] = Chosen.Campaign.Seed;
    Fields["index"] = Chosen.Case.Index;
    Fields["case"] = forJson(Chosen.Case.Reduced);
    Fields["evidence"] = forJson(Chosen.Case.Evidence);
    Fields["blame"] = forJson(Chosen.Case.Blame);
    Fields["command"] = forJson(reproductionCommand(Chosen));
    llvm::json::Array History;
    for (const Event &E : Chosen.Events)
      History.push_back(llvm::json::Object{
          {"time", forJson(E.Time)}, {"kind", forJson(E.Kind)}, {"text", forJson(E.Text)}});
    Fields["history"] = std::move(History);
    Out << llvm::json::Value(std::move(Fields)) << "\n";
  }

  std::optional<std::string> Id, Note, Link;
  std::optional<Status> Mark;
  bool Json = false;
};

class FolderCommand : public DatabaseCommand {
  void declare(Options &Opts) final {
    Opts.operand("ID", Id);
    Opts.text("output,o", "DIR", Folder, "The folder to write in");
    Opts.required();
    declareDatabase(Opts, Path);
  }

protected:
  std::string Id, Folder;
};

class ExportCommand final : public FolderCommand {
  llvm::Error use(Store &Db, const Console &Io) override {
    if (llvm::Error Failure = lookUp(Db, Id))
      return Failure;
    if (llvm::Error Failure = exportFinding(Chosen, Files, Folder))
      return badInput(std::move(Failure));
    Io.Out << "wrote " << forOneLine(Folder) << "; in it, this fails again:\n  "
           << forOneLine(reproductionCommand(Chosen)) << "\n";
    return llvm::Error::success();
  }
};

class PromoteCommand final : public FolderCommand {
  llvm::Error use(Store &Db, const Console &Io) override {
    if (llvm::Error Failure = lookUp(Db, Id))
      return Failure;
    llvm::Expected<std::string> Written = promoteFinding(Chosen, Folder);
    if (!Written)
      return badInput(Written.takeError());
    Io.Out << "wrote " << forOneLine(*Written) << "\n";
    return llvm::Error::success();
  }
};

} // namespace

extern const CommandEntry FindingsEntry{
    "findings", "List the findings of a database, or show or mark one", "",
    "lanesmith findings 1 --mark known --note 'reported on Monday'", makeCommand<FindingsCommand>};

extern const CommandEntry ExportEntry{
    "export", "Write a finding as a folder for a bug report",
    "It holds report.md, the case, its PTX, a launch file and a stand-alone CUDA program.\n",
    "lanesmith export 1 -o finding-1", makeCommand<ExportCommand>};

extern const CommandEntry PromoteEntry{"promote", "Add a finding's case to a corpus",
                                       "Unless the finding is fixed, the case expects its verdict, "
                                       "so 'replay' stays green until then.\n",
                                       "lanesmith promote 1 -o known-bugs",
                                       makeCommand<PromoteCommand>};

} // namespace lanesmith
