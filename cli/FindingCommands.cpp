// `findings`, `export` and `promote`, which each take a finding from a database.

#include "cli/Findings.h"
#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "corpus/BugReport.h"
#include "corpus/Export.h"
#include "store/Store.h"

namespace lanesmith {
namespace {

class DatabaseCommand : public Command {
protected:
  virtual llvm::Error use(Store &Db, const Console &Io) = 0;

  llvm::Expected<Finding> find(Store &Db, llvm::StringRef Id, int64_t CaseId = 0) const {
    llvm::Expected<uint64_t> Number = parseNumber(Id, 1, INT64_MAX);
    if (!Number)
      return badInput("'" + Id + "' is no finding's id: " + llvm::toString(Number.takeError()));
    llvm::Expected<std::optional<Finding>> Found = Db.finding(*Number, CaseId);
    if (!Found)
      return badInput(Found.takeError());
    if (!*Found)
      return badInput(Path + " has no finding " + Id + "; 'lanesmith findings' lists them");
    return std::move(**Found);
  }

  llvm::Error checkVariant(uint64_t Number) const {
    if (Number <= Chosen.Variants.size())
      return llvm::Error::success();
    return badInput(llvm::formatv("finding {0} has no variant {1}, but {2}", Chosen.Id, Number,
                                  counted(Chosen.Variants.size(), "variant", "variants")));
  }

  void declareVariant(Options &Opts) {
    Opts.number("variant", Shown, "Take the case of this variant, as 'findings ID' numbers them",
                1);
  }

  /// Sets `Chosen` and `Files`.
  llvm::Error lookUp(Store &Db, llvm::StringRef Id) {
    if (llvm::Error Failure = find(Db, Id).moveInto(Chosen))
      return Failure;
    if (Shown) {
      if (llvm::Error Unknown = checkVariant(*Shown))
        return Unknown;
      if (llvm::Error Failure = find(Db, Id, Chosen.Variants[*Shown - 1].CaseId).moveInto(Chosen))
        return Failure;
      Chosen.Keys = {Chosen.Key};
    }
    return badInput(Db.filesOf(Chosen.CaseId).moveInto(Files));
  }

  std::optional<uint64_t> Shown;
  std::string Path;
  Finding Chosen;
  std::vector<NamedFile> Files;

private:
  llvm::Expected<ExitStatus> run(const Console &Io) final {
    llvm::Expected<Store> Db = Store::open(Path, Access::Update);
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
    Opts.text("duplicate-of", "ID", Original, "Make it part of that finding, for good");
    Opts.number("split", Split, "Make this variant of it a finding of its own, for good", 1);
    declareVariant(Opts);
    Opts.list("dismiss", "BUILD", Dismissed,
              "Give up the failures that wait for this build, as the list names it, or for all");
    declareDatabase(Opts, Path);
    declareJson(Opts, Json);
  }

  llvm::Error use(Store &Db, const Console &Io) override {
    std::vector<Event> Changes;
    if (Mark)
      Changes.push_back({eventFor(*Mark)});
    for (auto [Kind, Text] : {std::pair(EventKind::Note, &Note), std::pair(EventKind::Link, &Link)})
      if (*Text)
        Changes.push_back({.Kind = Kind, .Text = **Text});
    if (Id && !Dismissed.empty())
      return badInput("--dismiss names a build, and takes no finding's ID");
    if (!Id && !Changes.empty())
      return badInput("--mark, --note and --link need a finding's ID");
    if (!Id && (Original || Split || Shown))
      return badInput("--duplicate-of, --split and --variant need a finding's ID");
    if (Original.has_value() + Split.has_value() + Shown.has_value() > 1)
      return badInput("--duplicate-of, --split and --variant exclude each other");
    if (!Id) {
      llvm::Error Failure = dismiss(Db);
      return Failure ? std::move(Failure) : list(Db, Io.Out);
    }
    if (llvm::Error Failure = lookUp(Db, *Id))
      return Failure;
    if (llvm::Error Failure = Original ? markDuplicate(Db)
                              : Split  ? split(Db)
                                       : llvm::Error::success())
      return Failure;
    if (!Changes.empty()) {
      if (llvm::Error Failure = Db.mark(Chosen.Id, Changes))
        return Failure;
      if (llvm::Error Failure = lookUp(Db, *Id))
        return Failure;
    }
    if (Json) {
      showJson(Io.Out);
      return llvm::Error::success();
    }
    printHistory(Io.Out, Chosen);
    printVariants(Io.Out, Chosen);
    if (Changes.empty() && !Original && !Split)
      Io.Out << "\n" << reportOf(Chosen, Files, ReportStyle::Terminal);
    return llvm::Error::success();
  }

  llvm::Error markDuplicate(Store &Db) {
    llvm::Expected<Finding> Other = find(Db, *Original);
    if (!Other)
      return Other.takeError();
    if (Other->Target != Chosen.Target)
      return badInput(
          llvm::formatv("finding {0} is of {1} and finding {2} of {3}, so they are two bugs",
                        Chosen.Id, Chosen.Target, Other->Id, Other->Target));
    if (Other->Id == Chosen.Id)
      return badInput(llvm::formatv("{0} and {1} are one finding already", *Id, *Original));
    llvm::Error Failure = Db.markDuplicate(Chosen.Id, Other->Id);
    return Failure ? std::move(Failure) : lookUp(Db, *Id);
  }

  /// The new finding becomes the chosen one.
  llvm::Error split(Store &Db) {
    if (llvm::Error Unknown = checkVariant(*Split))
      return Unknown;
    if (Chosen.Variants.size() == 1)
      return badInput(llvm::formatv("finding {0} has only one variant", Chosen.Id));
    llvm::Expected<int64_t> New = Db.split(Chosen.Target, Chosen.Variants[*Split - 1].Key);
    if (!New)
      return New.takeError();
    Id = std::to_string(*New);
    return lookUp(Db, *Id);
  }

  llvm::Error dismiss(Store &Db) const {
    llvm::Expected<std::vector<Backlog>> Backlogs = Db.backlogs();
    if (!Backlogs)
      return badInput(Backlogs.takeError());
    for (const std::string &Name : Dismissed)
      if (Name != "all" && std::ranges::find(*Backlogs, Name, nameOf) == Backlogs->end())
        return badInput("no failure waits for a build '" + Name +
                        "'; 'lanesmith findings' lists them");
    for (const Backlog &B : *Backlogs)
      if (llvm::is_contained(Dismissed, "all") || llvm::is_contained(Dismissed, nameOf(B)))
        if (llvm::Error Failure = Db.dismiss(B.Campaign.buildId()))
          return Failure;
    return llvm::Error::success();
  }

  llvm::Error list(Store &Db, llvm::raw_ostream &Out) const {
    std::vector<Finding> All;
    std::vector<Backlog> Pending;
    if (llvm::Error Failure = Db.findings().moveInto(All))
      return badInput(std::move(Failure));
    if (llvm::Error Failure = Db.backlogs().moveInto(Pending))
      return badInput(std::move(Failure));
    if (Json) {
      llvm::json::Object Fields{{"findings", findingsJson(All)},
                                {"pending", totalWaiting(Pending)}};
      if (!Pending.empty())
        Fields["pending_by_build"] = backlogsJson(Pending);
      Out << llvm::json::Value(std::move(Fields)) << "\n";
      return llvm::Error::success();
    }
    if (All.empty())
      Out << "no findings\n";
    else
      printFindings(Out, All);
    printBacklogs(Out, Pending);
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
    Fields["variant_list"] = variantsJson(Chosen);
    llvm::json::Array History;
    for (const Event &E : Chosen.Events)
      History.push_back(llvm::json::Object{
          {"time", forJson(E.Time)}, {"kind", eventName(E.Kind)}, {"text", forJson(E.Text)}});
    Fields["history"] = std::move(History);
    Out << llvm::json::Value(std::move(Fields)) << "\n";
  }

  std::optional<std::string> Id, Note, Link, Original;
  std::optional<uint64_t> Split;
  std::optional<Status> Mark;
  std::vector<std::string> Dismissed;
  bool Json = false;
};

class FolderCommand : public DatabaseCommand {
  void declare(Options &Opts) final {
    Opts.operand("ID", Id);
    Opts.text("output,o", "DIR", Folder, "The folder to write in");
    Opts.required();
    declareVariant(Opts);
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
    llvm::Expected<Promoted> Written = promoteFinding(Chosen, Folder);
    if (!Written)
      return badInput(Written.takeError());
    Io.Out << (Written->WasThere ? "left as it is: " : "wrote ") << forOneLine(Written->Path)
           << "\n";
    return llvm::Error::success();
  }
};

} // namespace

extern const CommandEntry FindingsEntry{
    "findings", "List the findings of a database, or show or mark one", "",
    "lanesmith findings 1 --mark known --note 'reported on Monday'", makeCommand<FindingsCommand>};

extern const CommandEntry ExportEntry{"export", "Write a finding as a folder for a bug report",
                                      "It holds report.md, the case, the IR around the guilty "
                                      "pass, and programs that reproduce it.\n",
                                      "lanesmith export 1 -o finding-1",
                                      makeCommand<ExportCommand>};

extern const CommandEntry PromoteEntry{
    "promote", "Add a finding's case to a corpus",
    "Unless the finding is fixed, the case expects its signature, "
    "so 'replay' stays green until then.\n",
    "lanesmith promote 1 -o known-bugs", makeCommand<PromoteCommand>};

} // namespace lanesmith
