#pragma once

#include "process/WorkerPool.h"

#include "llvm/ADT/ArrayRef.h"

namespace lanesmith {

/// An outside predicate, as C-Reduce has it: the command runs with no arguments in a fresh folder
/// that holds the candidate under the case's own name, and exits 0 if that is still interesting.
class CommandTest {
public:
  /// One that takes longer is not interesting.
  static constexpr std::chrono::minutes TimeLimit{5};

  /// `Command` is the path of a program, or a line for the shell.
  static llvm::Expected<std::unique_ptr<CommandTest>> make(llvm::StringRef Command,
                                                           llvm::StringRef CaseName, unsigned Jobs);
  CommandTest(std::string Folder, WorkerPool Pool)
      : Folder(std::move(Folder)), Pool(std::move(Pool)) {}
  ~CommandTest();

  /// None, too, if told to stop. An error if the command could not be run.
  llvm::Expected<std::optional<size_t>> firstInteresting(llvm::ArrayRef<std::string> Cases,
                                                         llvm::function_ref<bool()> ShouldStop);

private:
  std::string Folder;
  WorkerPool Pool;
};

} // namespace lanesmith
