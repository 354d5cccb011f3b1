#pragma once

#include "targets/Target.h"

namespace lanesmith {

/// One row of `doctor`. It does a little real work, and returns what it found or why that failed.
struct Check {
  llvm::StringRef Name;
  std::function<llvm::Expected<std::string>()> Run;
  /// What to do if it fails; empty if lanesmith cannot do without it.
  llvm::StringRef Advice;
};

/// Its version, and what each route takes that campaigns use.
std::string describeTarget(const TargetChoice &Choice);

/// They try a target on a few small programs, for the author of its adapter.
std::vector<Check> adapterChecks(const TargetChoice &Choice);

} // namespace lanesmith
