#pragma once

#include "triage/Needs.h"
#include "triage/Workers.h"

namespace lanesmith {

/// Which pass has a bug, and how that is known; see docs/triage.md.
struct Blame {
  /// The strongest first.
  enum class Basis { FailsIn, BreaksRule, GoesAwayWithout, MadeTheInstructions, Unknown };

  /// In sentences.
  std::string describe() const;

  Basis Known = Basis::Unknown;
  /// Empty if it is not known.
  std::string Pass;
  /// Which of the pass's runs, from 1, or 0 if no one run is to blame.
  unsigned Occurrence = 0, Runs = 0;
  /// The rule that it broke, and where.
  std::string Rule;
  /// The other optional passes without which the failure goes away.
  std::vector<std::string> OtherCures;
  /// Whether the target lists its passes.
  bool HasPasses = false;
  bool TriedSkipping = false;
  /// The IR around that run, if the target gives it.
  std::string Before, After;
};

/// Asks the compiler about a case that shows the symptom. Unless the symptom names a pass, the case
/// must be reduced. None if told to stop first.
llvm::Expected<std::optional<Blame>> findGuiltyPass(const TriageWorkers &Workers,
                                                    llvm::StringRef Case, const Needs &Needed,
                                                    const Symptom &Shown);

} // namespace lanesmith
