#include "cli/Dispatch.h"

#include "cli/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

using CommandTable = llvm::ArrayRef<const CommandEntry *>;

static void printOverview(CommandTable Commands, llvm::raw_ostream &Out) {
  Out << "lanesmith finds bugs in GPU compilers.\n\n"
         "Usage: lanesmith COMMAND [OPTION...]\n"
         "       lanesmith --version\n\n"
         "Commands:\n";
  for (const CommandEntry *Entry : Commands)
    Out << llvm::formatv("  {0,-10}{1}\n", Entry->Name, Entry->Summary);
  Out << "\nExit status: 0 nothing to act on; 1 a failure; 2 bad usage or input; 3 could not do "
         "the job.\n"
         "'lanesmith COMMAND --help' shows a command's options.\n\n"
         "Example:\n  "
      << Commands.front()->Example << "\n";
}

static void printHelp(const CommandEntry &Entry, const Options &Opts, llvm::raw_ostream &Out) {
  Out << "Usage: lanesmith " << Entry.Name << " " << Opts.synopsis() << "\n\n"
      << Entry.Summary << ".\n"
      << Entry.Details << "\nOptions:\n"
      << Opts.help() << "\nExample:\n  " << Entry.Example << "\n";
}

static bool isHelp(llvm::StringRef Argument) { return Argument == "--help" || Argument == "-h"; }

static llvm::Expected<ExitStatus>
runCommand(const CommandEntry &Entry, llvm::ArrayRef<std::string> Arguments, const Console &Io) {
  std::unique_ptr<Command> Instance = Entry.Make();
  Options Opts;
  Instance->declare(Opts);
  // Help comes first, so that it can be added to a command line that is wrong.
  if (std::any_of(Arguments.begin(), llvm::find(Arguments, "--"), isHelp)) {
    printHelp(Entry, Opts, Io.Out);
    return ExitStatus::Clean;
  }
  if (llvm::Error Failure = Opts.parse(Arguments))
    return badInput(llvm::toString(std::move(Failure)) + "\nSee 'lanesmith " + Entry.Name +
                    " --help'.");
  return Instance->run(Io);
}

ExitStatus dispatch(CommandTable Commands, llvm::StringRef Version,
                    llvm::ArrayRef<std::string> Arguments, const Console &Io) {
  if (Arguments.empty()) {
    printOverview(Commands, Io.Err);
    return ExitStatus::BadInput;
  }
  const std::string &First = Arguments.front();
  if (First == "--version") {
    Io.Out << "lanesmith " << Version << "\n";
    return ExitStatus::Clean;
  }
  if (isHelp(First) || First == "help") {
    if (Arguments.size() > 1 && !isHelp(Arguments[1]) && Arguments[1] != "help")
      return dispatch(Commands, Version, {Arguments[1], "--help"}, Io);
    printOverview(Commands, Io.Out);
    return ExitStatus::Clean;
  }

  std::vector<std::string> Known = {"--help", "--version"};
  for (const CommandEntry *Entry : Commands) {
    if (Entry->Name == First) {
      llvm::Expected<ExitStatus> Status = runCommand(*Entry, Arguments.drop_front(), Io);
      return Status ? *Status : Io.report(Status.takeError());
    }
    Known.push_back(Entry->Name.str());
  }
  return Io.report(badInput("unknown command '" + First + "'" + suggestion(First, Known) +
                            "\nSee 'lanesmith --help'."));
}

} // namespace lanesmith
