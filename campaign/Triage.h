#pragma once

#include "campaign/Ledger.h"
#include "corpus/Grouping.h"

namespace lanesmith {

/// A failing program, and why it is to be reduced.
struct Suspicion {
  PendingFailure Failure;
  Symptom ToHold;
  /// What it adds to its finding's hits: none for a case that is replayed.
  uint64_t Hits = 1;
  /// It passes on the baseline.
  bool IsRegression = false;
  /// The finding whose unreduced case it is.
  int64_t Refines = 0;
};

/// Reduces failures and files each under the finding of its cause.
class Triage {
public:
  /// `Reference` is null if the reference compiler is the one under test.
  Triage(Ledger &Book, std::string BaselineName, JudgePool *Reference, double SecondsForTimeout)
      : Book(Book), BaselineName(std::move(BaselineName)), Reference(Reference),
        SecondsForTimeout(SecondsForTimeout) {}

  /// Returns the finding, or none if told to stop first.
  /// It calls `BeforeFiling` last of all, to settle the counts that are written with the finding.
  llvm::Expected<std::optional<int64_t>> reduceAndFile(Bench Workers, const Suspicion &Case,
                                                       llvm::function_ref<void()> BeforeFiling);

  /// Makes a finding of a failure that there was no time to reduce. The next campaign finishes it.
  llvm::Expected<int64_t> fileUnreduced(const Suspicion &Case, const Judgement &Seen);

private:
  /// None if told to stop first.
  llvm::Expected<std::optional<Judgement>> explain(const Bench &Workers, llvm::StringRef Case);

  Ledger &Book;
  std::string BaselineName;
  JudgePool *Reference;
  double SecondsForTimeout;
};

} // namespace lanesmith
