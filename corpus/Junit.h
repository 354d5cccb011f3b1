#pragma once

#include "device/launch/Verdict.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace lanesmith {

struct ReplayedCase {
  std::string Path;
  /// None if the file is not a valid case.
  std::optional<Verdict> Kind;
  std::string Evidence;
  double Seconds = 0;
};

/// A failing verdict is a failure, and a case that could not be judged is an error.
std::string junitReport(llvm::ArrayRef<ReplayedCase> Cases);

} // namespace lanesmith
