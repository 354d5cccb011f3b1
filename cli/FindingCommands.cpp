// `findings` and `export`, which read a database.

#include "cli/Findings.h"
#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "corpus/Export.h"

namespace lanesmith {
namespace {

llvm::Expected<Finding> lookUp(const std::string &Path, llvm::StringRef Id) {
  llvm::Expected<uint64_t> Number = parseNumber(Id, 1, INT64_MAX);
  if (!Number)
    return badInput("'" + Id + "' is no finding's id: " + llvm::toString(Number.takeError()));
  llvm::Expected<Store> Db = Store::open(Path, /*MayCreate=*/false);
  llvm::Expected<std::optional<Finding>> Found = Db ? Db->finding(*Number) : Db.takeError();
  if (!Found)
    return badInput(Found.takeError());
  if (!*Found)
    return badInput(Path + " has no finding " + Id + "; 'lanesmith findings' lists them");
  return std::move(**Found);
}

class FindingsCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.optionalOperand("ID", Id);
    declareDatabase(Opts, Path);
    declareJson(Opts, Json);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (llvm::Error Failure = Id ? show(Io.Out) : list(Io.Out))
      return Failure;
    return ExitStatus::Clean;
  }

  llvm::Error list(llvm::raw_ostream &Out) const {
    llvm::Expected<Store> Db = Store::open(Path, /*MayCreate=*/false);
    llvm::Expected<std::vector<Finding>> All = Db ? Db->findings() : Db.takeError();
    if (!All)
      return badInput(All.takeError());
    if (Json)
      Out << llvm::json::Value(llvm::json::Object{{"findings", findingsJson(*All)}}) << "\n";
    else if (All->empty())
      Out << "no findings\n";
    else
      printFindings(Out, *All);
    return llvm::Error::success();
  }

  llvm::Error show(llvm::raw_ostream &Out) const {
    llvm::Expected<Finding> F = lookUp(Path, *Id);
    if (!F)
      return F.takeError();
    if (!Json) {
      Out << forTerminal(reportOf(*F));
      return llvm::Error::success();
    }
    llvm::json::Object Fields = findingJson(*F);
    Fields["seed"] = F->Campaign.Seed;
    Fields["index"] = F->Case.Index;
    Fields["case"] = forJson(F->Case.Reduced);
    Fields["evidence"] = forJson(F->Case.Evidence);
    Fields["command"] = forJson(reproductionCommand(*F));
    Out << llvm::json::Value(std::move(Fields)) << "\n";
    return llvm::Error::success();
  }

  std::optional<std::string> Id;
  std::string Path;
  bool Json = false;
};

class ExportCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.operand("ID", Id);
    Opts.text("output,o", "DIR", Folder, "The folder to write");
    Opts.required();
    declareDatabase(Opts, Path);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    llvm::Expected<Finding> F = lookUp(Path, Id);
    if (!F)
      return F.takeError();
    if (llvm::Error Failure = exportFinding(*F, Folder))
      return badInput(std::move(Failure));
    Io.Out << "wrote " << forOneLine(Folder) << "; in it, this fails again:\n  "
           << forOneLine(reproductionCommand(*F)) << "\n";
    return ExitStatus::Clean;
  }

  std::string Id, Folder, Path;
};

} // namespace

extern const CommandEntry FindingsEntry{"findings", "List the findings of a database, or show one",
                                        "", "lanesmith findings 1 --db night.db",
                                        makeCommand<FindingsCommand>};

extern const CommandEntry ExportEntry{
    "export", "Write a finding as a folder for a bug report",
    "It holds case.mlir, original.mlir, kernel.ptx and report.md.\n",
    "lanesmith export 1 -o finding-1", makeCommand<ExportCommand>};

} // namespace lanesmith
