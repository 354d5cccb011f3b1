#pragma once

#include "oracle/JudgePool.h"
#include "triage/Symptom.h"

namespace lanesmith {

/// The workers that look into a failure, which must be idle, and when to give up.
struct TriageWorkers {
  /// A job for `Judges` that can show a failure of this kind.
  Job jobFor(llvm::StringRef Case, Verdict Kind) const;
  /// None if told to stop first.
  llvm::Expected<std::optional<Judgement>> judge(JudgePool &Pool, llvm::StringRef Case,
                                                 const Extras &Extra) const;
  /// The baseline's verdict on a case that fails with `Kind`. None if told to stop first.
  llvm::Expected<std::optional<Verdict>> onBaseline(llvm::StringRef Case, Verdict Kind) const;
  /// The first of `Cases` that shows the symptom and, if there is a baseline, does better there.
  /// The symptom becomes the one that shows in it.
  llvm::Expected<std::optional<size_t>> firstShowing(Symptom &Sought,
                                                     llvm::ArrayRef<std::string> Cases) const;
  bool ignoresLayoutsOf(lane::ProgramOp Program) const;

  JudgePool &Judges;
  /// Once true, it must stay so.
  std::function<bool()> ShouldStop = [] { return false; };
  JudgePool *Baseline = nullptr;
  /// The passes that `jobFor` leaves out.
  std::vector<std::string> Skipped;
  /// Ends a reduction between two candidates, with the best case so far.
  std::function<bool()> HasHadEnough = [] { return false; };
};

} // namespace lanesmith
