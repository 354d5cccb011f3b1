#pragma once

#include "cli/Options.h"
#include "support/InputError.h"

#include "llvm/Support/raw_ostream.h"

#include <memory>

namespace lanesmith {

enum class ExitStatus {
  /// Nothing to act on.
  Clean = 0,
  /// A failure that is not marked known or ignored.
  Failures = 1,
  BadInput = 2,
  /// lanesmith could not do its job.
  Unable = 3,
};

struct Console {
  /// For results. With --json, it holds nothing else.
  llvm::raw_ostream &Out;
  /// For progress and errors.
  llvm::raw_ostream &Err;

  /// Prints "lanesmith: error: ..." and returns the status that the error stands for.
  ExitStatus report(llvm::Error Failure) const;
};

/// One run of a subcommand. Its members are its options.
class Command {
public:
  virtual ~Command() = default;

  virtual void declare(Options &Opts) = 0;
  virtual llvm::Expected<ExitStatus> run(const Console &Io) = 0;
};

/// What help says of a subcommand, and how to make it.
struct CommandEntry {
  llvm::StringRef Name;
  /// One line, with no full stop.
  llvm::StringRef Summary;
  /// More for the command's own help, as lines that each end in a newline.
  llvm::StringRef Details;
  /// A whole command line.
  llvm::StringRef Example;
  std::unique_ptr<Command> (*Make)();
};

template <typename T>
std::unique_ptr<Command> makeCommand() {
  return std::make_unique<T>();
}

} // namespace lanesmith
