#pragma once

#include "campaign/ProgramSource.h"
#include "cli/ProgramOptions.h"

namespace lanesmith {

/// The options of `fuzz` that say where its programs come from.
struct SourceFlags {
  void declare(Options &Opts);
  /// As options. A campaign resumes only if these are the same.
  std::string str() const;
  llvm::Expected<std::unique_ptr<ProgramSource>>
  open(const StreamOptions &Stream, const OracleOptions &Oracle, const JudgeFlags &Judging) const;
};

} // namespace lanesmith
