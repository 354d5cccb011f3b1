#pragma once

#include "process/Limits.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace lanesmith {

struct ToolResult {
  /// None if the tool was killed, by a signal or for passing a limit.
  std::optional<int> ExitStatus;
  bool TimedOut = false;
  /// "exit status 0", "signal 11 (Segmentation fault)", "no answer in 500 ms".
  std::string Cause;
  /// All of its standard output.
  std::string Output;
  /// The end of its standard error.
  std::string Log;

  bool succeeded() const { return ExitStatus == 0; }
};

/// Runs an external program to its end, with `Input` as its standard input, which it may also open
/// as a file. `Command[0]` is looked up in PATH unless it has a slash. Nothing touches the disk,
/// and whatever the program leaves running is killed. An error means that it could not be started.
llvm::Expected<ToolResult> runTool(llvm::ArrayRef<std::string> Command, llvm::StringRef Input,
                                   Limits Bounds);

} // namespace lanesmith
