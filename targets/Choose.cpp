#include "targets/Choose.h"

#include "support/Escape.h"
#include "targets/Adapters.h"
#include "targets/External.h"
#include "targets/Reference.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using llvm::StringRef;

namespace lanesmith {

static llvm::Error badRequest(const llvm::Twine &Message) {
  return llvm::make_error<BadTargetRequest>(Message);
}

static bool canRun(StringRef Program) {
  llvm::ErrorOr<std::string> Path = llvm::sys::findProgramByName(Program);
  return Path && llvm::sys::fs::can_execute(*Path);
}

static llvm::Expected<TargetChoice> start(ExternalCommand Command, const std::string &Options) {
  llvm::Expected<TargetChoice> Choice = externalTarget(Command);
  if (!Choice)
    return llvm::createStringError(Options + ": " + llvm::toString(Choice.takeError()));
  Choice->Options = Options;
  return Choice;
}

static llvm::Expected<TargetChoice> commandTarget(StringRef Line) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Line, Saver, Words);
  if (Words.empty() || !*Words.front())
    return badRequest("--target: expected a command after 'exec:'");
  if (!canRun(Words.front()))
    return badRequest("--target: '" + StringRef(Words.front()) + "' is no program that can be run");
  ExternalCommand Command{{Words.begin(), Words.end()}};
  if (llvm::Error Failure = PrivateFolder::make().moveInto(Command.Folder))
    return Failure;
  return start(std::move(Command), "--target " + forShell("exec:" + Line.str()));
}

/// One of the compilers whose adapter we carry.
static llvm::Expected<TargetChoice> adaptedTarget(const TargetRequest &Request) {
  if (Request.Python && (Request.Python->empty() || !canRun(*Request.Python)))
    return badRequest("'" + *Request.Python + "' is no Python that can be run");
  const char *Default =
      std::getenv(("LANESMITH_" + StringRef(Request.Name).upper() + "_PYTHON").c_str());
  if (!Default || !*Default)
    Default = std::getenv("LANESMITH_PYTHON");
  ExternalCommand Command;
  if (llvm::Error Failure = PrivateFolder::make().moveInto(Command.Folder))
    return Failure;
  std::string Adapters = Command.Folder->path() + "/adapters";
  if (llvm::Error Failure = unpackAdapters(Adapters))
    return Failure;
  Command.Words = {Request.Python.value_or(Default && *Default ? Default : "python3"),
                   Adapters + "/" + Request.Name + "_adapter.py"};
  std::string Options = "--target " + Request.Name;
  if (Command.Words.front() != "python3")
    Options += " --python " + forShell(Command.Words.front());
  return start(std::move(Command), Options);
}

llvm::Expected<TargetChoice> chooseTarget(const TargetRequest &Request) {
  StringRef Line = Request.Name;
  const bool IsCommand = Line.consume_front("exec:");
  const bool IsAdapted =
      llvm::is_contained<StringRef>({"triton", "tvm", "mosaic", "tilelang"}, Request.Name);
  if (!IsCommand && !IsAdapted && Request.Name != "reference")
    return badRequest(
        "--target: expected reference, triton, tvm, mosaic, tilelang or exec:COMMAND, found '" +
        Request.Name + "'");
  if (Request.Python && !IsAdapted)
    return badRequest(
        "--python and --baseline are only for --target triton, tvm, mosaic and tilelang");
  if ((IsCommand || IsAdapted) && (!Request.Faults.empty() || Request.VerifyEach))
    return badRequest("--inject and --verify-each are only for --target reference");
  if (IsCommand)
    return commandTarget(Line);
  if (IsAdapted)
    return adaptedTarget(Request);
  llvm::Expected<TargetChoice> Choice = referenceTarget(Request.Faults, Request.VerifyEach);
  if (!Choice)
    return badRequest(llvm::toString(Choice.takeError()));
  return Choice;
}

} // namespace lanesmith
