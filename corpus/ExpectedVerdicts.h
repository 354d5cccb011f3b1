#pragma once

#include "device/launch/Verdict.h"

#include "llvm/ADT/ArrayRef.h"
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
  /// What the next line says that a failure must show, if it is an `// expect-signature:`.
  std::string Signature;
};

/// What the first line that applies expects. A malformed line is an error whether or not it
/// applies, and names `File`, the line and the cause.
llvm::Expected<ExpectedVerdicts> expectedVerdicts(llvm::StringRef CaseText, llvm::StringRef File,
                                                  llvm::StringRef Target, llvm::StringRef Version);

/// The comment lines that expect `Kind` of this version and all later ones; of
/// every version if `Version` is empty or has no order.
std::string expectationLines(llvm::StringRef Target, llvm::StringRef Version, Verdict Kind,
                             llvm::StringRef Signature = "");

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

/// `Symptoms` are those that the run showed.
Standing standingOf(Verdict Found, const ExpectedVerdicts &Wanted,
                    llvm::ArrayRef<std::string> Symptoms = {});

/// A symptom as a signature line spells it.
std::string signatureText(llvm::StringRef Symptom);

/// As in JSON: "unexpected-pass".
llvm::StringRef standingName(Standing S);

} // namespace lanesmith
