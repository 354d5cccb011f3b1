#pragma once

#include "campaign/Ledger.h"
#include "triage/Diagnosis.h"
#include "triage/Grouping.h"
#include "triage/Regression.h"

namespace lanesmith {

/// A failing program, and why it is to be reduced.
struct FailingCase {
  bool isRegression() const { return OnBaseline && isWorse(Failure.Kind, *OnBaseline); }
  /// The baseline fails too, and no more loudly.
  bool isBaselinesToo() const { return OnBaseline && isFailure(*OnBaseline) && !isRegression(); }

  /// It has no id if it is a case that is replayed, which adds no hit.
  PendingFailure Failure;
  Symptom ToHold;
  std::optional<Verdict> OnBaseline;
  /// The passes without which it shows that symptom.
  std::vector<std::string> Skipped;
  /// The key of the finding with no current signature whose case it is.
  std::string Renews;
  /// The key of the unreduced finding whose case it is.
  std::string Unreduced;
  /// Whether its signature, once found, is known to be that finding's.
  bool Refines = false;
};

/// Reduces failures and files each under the finding of its signature.
class Triage {
public:
  /// `Reference` is null if the reference compiler is the one under test.
  Triage(Ledger &Book, std::string BaselineName, JudgePool *Reference, double SecondsForTimeout)
      : Book(Book), BaselineName(std::move(BaselineName)), Reference(Reference),
        SecondsForTimeout(SecondsForTimeout) {}

  /// Returns the key of its variant. There is none if it was told to stop first, or if the failure
  /// is a timeout that took too long and another such already has a finding.
  llvm::Expected<std::optional<std::string>> reduceAndFile(TriageWorkers Workers,
                                                           const FailingCase &Case);

  /// Makes a finding of a failure that there was no time to reduce, and returns its key. The next
  /// campaign on this build finishes it.
  llvm::Expected<std::string> fileUnreduced(const FailingCase &Case, const Judgement &Seen);

private:
  /// None if told to stop first.
  llvm::Expected<std::optional<Judgement>> explain(const TriageWorkers &Workers,
                                                   llvm::StringRef Case);
  /// Gives `Filed` its case. Returns false if told to stop first.
  llvm::Expected<bool> addCase(const TriageWorkers &Workers, const FailingCase &Case,
                               const Diagnosis &Found, ReducedFailure &Filed);
  ReducedFailure unreduced(const FailingCase &Case) const;
  ReducedFailure reduced(const FailingCase &Case, const Diagnosis &Found) const;
  bool showsUnreduced(const Symptom &Shown) const;

  Ledger &Book;
  std::string BaselineName;
  JudgePool *Reference;
  double SecondsForTimeout;
};

} // namespace lanesmith
