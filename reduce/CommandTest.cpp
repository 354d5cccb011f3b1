#include "reduce/CommandTest.h"

#include "process/Tool.h"
#include "support/InputError.h"
#include "support/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <filesystem>
#include <map>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace lanesmith {

/// The command runs in another folder, so a program that it names by a relative path needs its full
/// one.
static std::vector<std::string> wordsOf(StringRef Command) {
  auto Absolute = [](StringRef Path) { return std::filesystem::absolute(Path.str()).string(); };
  if (fs::is_regular_file(Command))
    return {Absolute(Command)};
  if (auto [First, Rest] = Command.split(' '); First.contains('/') && fs::is_regular_file(First))
    return {"sh", "-c", ("\"$0\" " + Rest).str(), Absolute(First)};
  return {"sh", "-c", Command.str()};
}

static llvm::Expected<bool> runOn(StringRef Case, std::vector<std::string> Words, StringRef Parent,
                                  StringRef Name) {
  llvm::SmallString<128> Folder;
  if (std::error_code Code = fs::createUniqueDirectory(Parent + "/run", Folder))
    return llvm::createFileError(Parent, Code);
  // LLVM 21 and 22 spell their own scope guard differently.
  const std::shared_ptr<void> Remove(nullptr,
                                     [&](void *) { std::ignore = fs::remove_directories(Folder); });
  if (llvm::Error Failure = writeScratchFile((Folder + "/" + Name).str(), Case))
    return Failure;
  Words.insert(Words.begin(), {"sh", "-c", R"(cd "$0" && exec "$@" >&2)", Folder.str().str()});
  llvm::Expected<ToolResult> Result = runTool(Words, "", {CommandTest::TimeLimit});
  if (!Result)
    return Result.takeError();
  // These are the shell's for a command that it cannot run. That is no answer.
  if (Result->ExitStatus == 126 || Result->ExitStatus == 127)
    return badInput("the test could not be run: " + StringRef(Result->Log).rtrim());
  return Result->succeeded();
}

// A worker answers with one of these, and then with the message if there is one.
static constexpr StringRef Yes = "y", No = "n", BadTest = "b", Failed = "f";

llvm::Expected<std::unique_ptr<CommandTest>> CommandTest::make(StringRef Command,
                                                               StringRef CaseName, unsigned Jobs) {
  llvm::SmallString<128> Folder;
  if (std::error_code Code = fs::createUniqueDirectory("lanesmith-reduce", Folder))
    return llvm::createStringError("cannot make a temporary folder: " + Code.message());
  Handler Answer = [Words = wordsOf(Command), Folder,
                    Name = llvm::sys::path::filename(CaseName).str()](StringRef Case, Progress &) {
    llvm::Expected<bool> IsInteresting = runOn(Case, Words, Folder, Name);
    if (IsInteresting)
      return (*IsInteresting ? Yes : No).str();
    const StringRef Kind = IsInteresting.errorIsA<InputError>() ? BadTest : Failed;
    return Kind.str() + llvm::toString(IsInteresting.takeError());
  };
  return std::make_unique<CommandTest>(
      Folder.str().str(), WorkerPool(Jobs, [Answer] { return Answer; }, {2 * TimeLimit}));
}

CommandTest::~CommandTest() {
  Pool.cancelAll();
  std::ignore = fs::remove_directories(Folder);
}

llvm::Expected<std::optional<size_t>>
CommandTest::firstInteresting(llvm::ArrayRef<std::string> Cases,
                              llvm::function_ref<bool()> ShouldStop) {
  for (auto [I, Case] : llvm::enumerate(Cases))
    if (llvm::Error Failure = Pool.submit(I, Case))
      return Failure;
  std::optional<size_t> First;
  while (Pool.hasBusy()) {
    if (ShouldStop()) {
      Pool.cancelAll();
      return std::nullopt;
    }
    auto Done = Pool.wait(std::chrono::milliseconds(100));
    if (!Done)
      return Done.takeError();
    if (!*Done || (*Done)->Result.Payload == No)
      continue;
    StringRef Answer = (*Done)->Result.Payload;
    if (Answer.consume_front(BadTest))
      return badInput(Answer);
    if (Answer != Yes)
      return llvm::createStringError(Answer.substr(Failed.size()) + (*Done)->Result.Cause);
    First = std::min<size_t>(First.value_or(SIZE_MAX), (*Done)->Ticket);
  }
  return First;
}

} // namespace lanesmith
