#pragma once

#include "corpus/Symptom.h"
#include "oracle/JudgePool.h"
#include "reduce/Reducer.h"

namespace lanesmith {

/// The workers that look into a failure, which must be idle, and when to give up.
struct Bench {
  /// None if told to stop first.
  llvm::Expected<std::optional<Judgement>> judge(JudgePool &Pool, llvm::StringRef Case,
                                                 Extras Extra) const;
  /// The baseline's verdict on a case that fails with `Kind`. None if told to stop first.
  llvm::Expected<std::optional<Verdict>> onBaseline(llvm::StringRef Case, Verdict Kind) const;
  /// The first of `Cases` that shows the symptom and, if there is a baseline, does better there.
  /// The symptom becomes the one that shows in it.
  llvm::Expected<std::optional<size_t>> firstShowing(Symptom &Sought,
                                                     llvm::ArrayRef<std::string> Cases) const;

  JudgePool &Judges;
  /// Once true, it must stay so.
  std::function<bool()> ShouldStop = [] { return false; };
  JudgePool *Baseline = nullptr;
  /// The hashes of cases that have passed, which need no second run.
  llvm::DenseSet<uint64_t> *Passed = nullptr;
  /// Ends a reduction between two candidates, with the best case so far.
  std::function<bool()> HasHadEnough = [] { return false; };
};

/// Reduces a case for as long as it shows the symptom, to the traits that it cannot do without.
llvm::Expected<Reduction> shrinkFailure(Bench Workers, llvm::StringRef Text, Symptom &Held,
                                        Predicate::Listener Improved = nullptr);

} // namespace lanesmith
