#pragma once

#include "reduce/Reducer.h"
#include "triage/Needs.h"
#include "triage/Workers.h"

namespace lanesmith {

struct Shrunk {
  Reduction Small;
  /// These are of the reduced case.
  Symptom Shown;
  Needs Needed;
};

/// Reduces a case for as long as it shows the same bug: it keeps the symptom, and comes to need
/// nothing that could bring in another bug.
llvm::Expected<Shrunk> shrinkFailure(const TriageWorkers &Workers, llvm::StringRef Text,
                                     Symptom Shown, const Predicate::Listener &Improved = nullptr);

} // namespace lanesmith
