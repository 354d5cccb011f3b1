#pragma once

#include "corpus/ExpectedVerdicts.h"

#include "llvm/ADT/ArrayRef.h"

namespace lanesmith {

struct ReplayedCase {
  std::optional<Standing> standing() const;
  /// "pass", "race, as expected", "pass, but line 2 expects race".
  std::string headline() const;

  std::string Path;
  /// None if the file is not a valid case.
  std::optional<Verdict> Kind;
  std::string Evidence;
  double Seconds = 0;
  ExpectedVerdicts Wanted;
  std::vector<std::string> Symptoms;
};

/// JUnit has no expected failure, so such a case is skipped, as pytest has it. An unexpected pass
/// is a failure only if `Strict`; a case that is bad or unjudged is an error.
std::string junitReport(llvm::ArrayRef<ReplayedCase> Cases, bool Strict);

} // namespace lanesmith
