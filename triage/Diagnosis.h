#pragma once

#include "triage/Shrink.h"
#include "triage/Signature.h"

namespace lanesmith {

/// All that triage makes of one failure.
struct Diagnosis : Shrunk {
  Signature signature() const { return Signature::of(Shown, Guilty, Needed); }

  Blame Guilty;
  double BlameSeconds = 0;
};

/// Reduces a case that shows the symptom, and finds the guilty pass. If the workers skip passes,
/// the result still fails with all of them. After `ShouldStop` it has the best case so far.
llvm::Expected<Diagnosis> diagnose(TriageWorkers Workers, llvm::StringRef Case, Symptom Shown,
                                   const Predicate::Listener &Improved = nullptr);

/// The guilty pass of any failing case. It is reduced first, unless the symptom names a pass.
llvm::Expected<Blame> blameCase(const TriageWorkers &Workers, llvm::StringRef Case,
                                const Symptom &Shown);

} // namespace lanesmith
