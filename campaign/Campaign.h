#pragma once

#include "campaign/Checkpoint.h"
#include "campaign/Comparison.h"
#include "campaign/WaitingList.h"

namespace lanesmith {

/// How a campaign's owner follows it, and ends it.
struct CampaignObserver {
  virtual ~CampaignObserver() = default;

  /// Asked often, also while a failure is being reduced. Once true, it must stay so.
  virtual bool shouldStop(const Tally &SoFar, bool Reducing) = 0;
  /// The campaign has met this finding for the first time. `Where` names a program or a file.
  virtual void met(const Finding &F, llvm::StringRef Where) = 0;
  virtual void fixed(const Finding &F) = 0;
  /// A program that was neither a pass nor a failure.
  virtual void notJudged(uint64_t Index, const Judgement &Why) = 0;
};

struct CampaignOptions {
  bool Steer = true;
  /// Those of the compiler under test.
  std::vector<PassInfo> Passes;
  /// The share of the wall time that reductions may take while there are programs left.
  double ReduceShare = 1;
  /// The most that the reduction of a timeout takes. Each candidate that still hangs costs minutes,
  /// so a whole one could take the night.
  double SecondsForTimeout = 600;
  /// See `WaitingList`.
  size_t MostWaiting = 1000;
  /// The paths of cases whose bugs are known.
  std::vector<std::string> KnownCases;
  /// It judges every program too, and failures that are no worse than its own are only counted.
  std::optional<OracleOptions> Baseline;
  unsigned BaselineWorkers = 1;
  /// For a second opinion on another compiler's findings.
  std::optional<OracleOptions> Reference;
  /// What the compiler accepts, for the programs that this campaign asks for.
  GeneratorOptions Generator;
  /// The command that prints a program, but for its index and what it avoids.
  std::string GenCommand;
  /// What the record says of the GPU, once a program has run there.
  std::string Gpu;
  std::optional<Checkpoint> Saved;
};

/// Whether the finding is a feature that its compiler no longer accepts.
bool isLostFeature(const Finding &F);

/// Judges a stream of programs, and reduces, groups and logs those that fail. All that it has done
/// is in the ledger, whichever way it ends.
class Campaign {
public:
  Campaign(ProgramSource &Source, Ledger &Book, CampaignOptions Options,
           CampaignObserver &Observer);

  llvm::Error run();
  /// Writes what is left to the database, after an error too.
  llvm::Error close();

  /// It has judged all its programs, and has dealt with each failure as far as it can.
  bool isDone() const {
    return Programs.isDone() && (Queue.Failures.empty() || Options.ReduceShare == 0);
  }
  /// The failures that wait, and whose symptom no finding of this campaign has shown.
  size_t unexplained() const;

private:
  /// What a second look at a case showed.
  enum class Recheck { Stopped, Passes, NotJudged, BaselinesToo, Fails };

  // These are in Review.cpp.
  llvm::Error review();
  /// Returns whether the finding's case passes.
  llvm::Expected<bool> replayReduced(const Finding &F);
  llvm::Error replayOtherCases(const Finding &F);
  llvm::Error replayKnownCase(const std::string &Path);
  llvm::Error notePass(const Finding &F);
  llvm::Error takeOverPending(llvm::ArrayRef<CampaignRecord> Campaigns);
  /// Reduces and files a failing case that is not one of the campaign's programs. Returns the key
  /// of its finding, unless it joined one with no reduction.
  llvm::Expected<std::optional<std::string>> fileReplayed(Waiting Replay, bool MayJoin);
  // These are in LostFeatures.cpp.
  llvm::Error reviewLostFeatures(llvm::ArrayRef<CampaignRecord> Campaigns);
  llvm::Error fileLostFeatures(const Route &Before, llvm::StringRef Who);

  llvm::Error step();
  void count(const JudgedProgram &Program);
  llvm::Error admit(const JudgedProgram &Program);
  llvm::Expected<Recheck> judgeAgain(Waiting &Next);
  /// Returns whether it joined a finding. Otherwise it has the symptom to be reduced by.
  llvm::Expected<bool> tryToJoin(const TriageWorkers &Workers, Waiting &Next);
  llvm::Error reduceNext();
  /// Leaves no symptom unseen that is unlike every finding.
  llvm::Error showWhatWaits();
  bool hasMetSymptom(llvm::StringRef Shown) const;
  llvm::Expected<TriageWorkers> triageWorkers();
  bool mayReduce() const;
  void announce(llvm::StringRef Key, llvm::StringRef Where);
  void noteTraits(llvm::StringRef Key, const Waiting &Hit);
  void steer();

  Ledger &Book;
  CampaignOptions Options;
  CampaignObserver &Observer;
  std::optional<JudgePool> Baseline, Reference;
  std::optional<Comparison> Compared;
  ProgramSource &Programs;
  Triage Filing;
  WaitingList Queue;
  llvm::DenseSet<int64_t> Announced;
  Stopwatch ThisRun;
  double ReducingSeconds = 0;
  uint64_t Reductions = 0;
};

} // namespace lanesmith
