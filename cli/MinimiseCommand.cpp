#include "campaign/guided/Corpus.h"
#include "cli/SourceOptions.h"
#include "cli/Text.h"
#include "support/Folder.h"

namespace lanesmith {
namespace {

class MinimiseCommand final : public Command {
  void declare(Options &Opts) override { Opts.optionalOperand("DIR", Given); }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    const std::string Folder = Given.value_or(DefaultCorpus.str());
    if (llvm::Error Unreadable = filesBelow(Folder, "").takeError())
      return badInput(std::move(Unreadable));
    llvm::Expected<std::string> Executable = findGuide();
    if (!Executable)
      return Executable.takeError();
    llvm::Expected<guided::Minimised> Count = guided::minimise(Folder, *Executable);
    if (!Count)
      return Count.takeError();
    if (!Count->Before)
      return badInput(Folder + ": there is no case in this folder");
    Io.Out << "kept " << Count->After << " of " << counted(Count->Before, "program", "programs")
           << "\n";
    return ExitStatus::Clean;
  }

  std::optional<std::string> Given;
};

} // namespace

extern const CommandEntry MinimiseEntry{
    "minimise", "Shrink the corpus of guided campaigns, and keep its coverage",
    "It deletes only programs that a campaign has added. The default folder is lanesmith-corpus.\n",
    "lanesmith minimise lanesmith-corpus", makeCommand<MinimiseCommand>};

} // namespace lanesmith
