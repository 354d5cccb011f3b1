#pragma once

#include "store/Records.h"
#include "triage/Workers.h"

// Most failures repeat a finding, and can join it for one run where a reduction costs hundreds.

namespace lanesmith {

FeatureSet traitsOf(const Variant &V);

/// What is known of a failure before it is reduced.
struct Match {
  /// Both are null unless findings explain all of its symptoms.
  const Finding *Member = nullptr;
  const Variant *As = nullptr;
  /// The symptom to reduce it by: one that no finding explains, if there is one.
  Symptom ToHold;
};

/// The findings that have shown this symptom, and whose traits the program has. That is no
/// evidence.
std::vector<const Finding *> lookalikes(llvm::ArrayRef<Finding> Findings, llvm::StringRef Case,
                                        const Symptom &Shown);

/// A variant explains a symptom that it has shown, if that is conclusive, or if the program still
/// shows it with every op taken out that is unlike those of the variant's case.
llvm::Expected<Match> matchFailure(const TriageWorkers &Workers, llvm::ArrayRef<Finding> Findings,
                                   llvm::StringRef Case, llvm::ArrayRef<Symptom> Shown);

/// Whether a finding's Nth hit is reduced all the same, so that another bug cannot hide behind it.
bool isSample(uint64_t Hit);

} // namespace lanesmith
