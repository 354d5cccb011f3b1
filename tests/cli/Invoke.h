#pragma once

#include "cli/Dispatch.h"

namespace lanesmith {

struct Invocation {
  int Status = 0;
  std::string Out, Err;
};

/// Runs a command line in this process, against a table of one command.
inline Invocation invoke(const CommandEntry &Entry, const std::vector<std::string> &Arguments) {
  Invocation Result;
  llvm::raw_string_ostream Out(Result.Out), Err(Result.Err);
  Result.Status = static_cast<int>(dispatch({&Entry}, "1.2.3", Arguments, {Out, Err}));
  return Result;
}

} // namespace lanesmith
