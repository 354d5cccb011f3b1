#pragma once

#include "process/ChildProcess.h"

#include <vector>

namespace lanesmith {

/// An external program that stays running, and answers each line on its standard input with a line
/// on its standard output. `ChildProcess` says when it dies.
class Coprocess {
public:
  static constexpr size_t MaxLineBytes = 64 << 20;

  struct Line {
    /// After any but the first, the program is gone.
    enum class Status { Complete, Died, TimedOut, TooLong };

    Status State = Status::Complete;
    /// The line without its end; else why there is none: "exit status 1", "no answer in 500 ms".
    std::string Text;
    /// The end of what the program wrote to its standard error meanwhile.
    std::string Log;
  };

  /// `Command[0]` is looked up in PATH unless it has a slash. The program gets `TemporaryFolder` as
  /// its TMPDIR. One that cannot be run dies, and says why in its log.
  static llvm::Expected<Coprocess> start(llvm::ArrayRef<std::string> Command,
                                         const std::string &TemporaryFolder, uint64_t MemoryBytes);

  /// Sends `Request`, which brings its own newline and may be empty, and waits for the next line.
  Line exchange(llvm::StringRef Request, std::chrono::milliseconds Time);

  /// Whether it still runs, and has said nothing that it was not asked for.
  bool isIdle();

private:
  Coprocess(ChildProcess Child, Descriptor Input, Descriptor Output, Descriptor Log)
      : Child(std::move(Child)), Input(std::move(Input)), Output(std::move(Output)),
        Log(std::move(Log)) {}

  std::optional<ChildProcess> Child;
  Descriptor Input, Output, Log;
  std::string Unread;
};

} // namespace lanesmith
