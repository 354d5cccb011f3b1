#pragma once

#include "device/launch/Verdict.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <string>

// A case's `// expect: TARGET [VERSIONS] VERDICT` lines; see docs/replay.md.

namespace lanesmith {

/// The verdicts that a case allows one compiler.
struct ExpectedVerdicts {
  /// As written in the case: "pass|refused".
  std::string str() const;

  llvm::SmallVector<Verdict, 2> Allowed = {Verdict::Pass};
  /// The line that says so, from 1. It is 0 if none applies.
  unsigned Line = 0;
};

/// What the first line that applies expects. A malformed line is an error whether or not it
/// applies, and names `File`, the line and the cause.
llvm::Expected<ExpectedVerdicts> expectedVerdicts(llvm::StringRef CaseText, llvm::StringRef File,
                                                  llvm::StringRef Target, llvm::StringRef Version);

/// The comment line, with its newline, that expects `Kind` of this version and all later ones; of
/// every version if `Version` is empty or has no order.
std::string expectationLine(llvm::StringRef Target, llvm::StringRef Version, Verdict Kind);

/// How a verdict stands to what was expected.
enum class Standing {
  Pass,
  /// A failure, a refusal or `unsupported` that the case allows.
  Expected,
  UnexpectedPass,
  Failure,
  /// `refused` or `unsupported`, which the case does not allow.
  Unjudged,
};

Standing standingOf(Verdict Found, const ExpectedVerdicts &Wanted);

/// As in JSON: "unexpected-pass".
llvm::StringRef standingName(Standing S);

} // namespace lanesmith
