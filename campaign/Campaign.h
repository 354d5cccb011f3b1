#pragma once

#include "campaign/ProgramSource.h"
#include "campaign/Triage.h"

#include <deque>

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
  /// The most failures that may wait for their reduction.
  static constexpr size_t MostWaiting = 1000;

  bool Steer = true;
  /// The share of the wall time that reductions may take while there are programs left.
  double ReduceShare = 1;
  /// The most that the reduction of a timeout takes. Each candidate that still hangs costs minutes,
  /// so a whole one could take the night.
  double SecondsForTimeout = 600;
  /// The paths of cases whose bugs are known.
  std::vector<std::string> KnownCases;
  /// Failures that this compiler has too are only counted.
  std::optional<OracleOptions> Baseline;
  /// For a second opinion on another compiler's findings.
  std::optional<OracleOptions> Reference;
  /// What the compiler accepts, for the programs that this campaign asks for.
  GeneratorOptions Generator;
  /// The command that prints a program, but for its index and what it avoids.
  std::string GenCommand;
  /// Where to keep a copy of the database, renewed every minute.
  std::optional<std::string> CopyPath;
};

/// Whether the finding is a feature that its compiler no longer accepts.
bool isLostFeature(const Finding &F);

/// Judges a stream of programs, and reduces, groups and logs those that fail. All that it has done
/// is in the ledger, whichever way it ends.
class Campaign {
public:
  Campaign(ProgramSource &Programs, Ledger &Book, CampaignOptions Options,
           CampaignObserver &Observer);

  llvm::Error run();
  /// Writes what is left to the database, after an error too.
  llvm::Error close();

  /// The findings that a known case shows, with its path.
  const std::map<int64_t, std::string> &knownCases() const { return KnownBy; }
  /// The failures that wait for a reduction. All others have joined a finding, or were only
  /// counted.
  size_t waiting() const { return Queue.size(); }

private:
  struct Waiting {
    Suspicion Case;
    /// None for one from an earlier run or far back in the queue, until it is judged again.
    std::optional<Judgement> Seen;
    /// None for one from an earlier run.
    std::optional<FeatureSet> Features;
    /// How many reductions had been filed when it last failed to join a finding.
    std::optional<uint64_t> TriedAt;
  };

  // These are in History.cpp.
  llvm::Error review();
  llvm::Expected<Verdict> replayReduced(const Finding &F);
  llvm::Error replayOriginal(const Finding &F);
  llvm::Error replayKnownCase(const std::string &Path);
  llvm::Error markFixed(const Finding &F);
  /// Judges a case that is not one of the campaign's programs. If it fails, it is reduced and
  /// filed.
  llvm::Expected<std::optional<int64_t>> fileIfFailing(Suspicion Case, bool MayJoin);
  // These are in LostFeatures.cpp.
  llvm::Error reviewLostFeatures();
  llvm::Error fileLostFeatures(const Route &Before, llvm::StringRef Who);

  llvm::Error step();
  llvm::Error admit(const JudgedProgram &Program);
  /// Returns false if that settles it: the baseline fails too.
  llvm::Expected<bool> compareWithBaseline(const Bench &Workers, Suspicion &Case);
  /// Returns whether it fails, and the baseline does not. If told to stop, it changes nothing.
  llvm::Expected<bool> judgeAgain(const Bench &Workers, Waiting &Next);
  /// Returns whether it joined a finding. Otherwise it has the symptom to be reduced by.
  llvm::Expected<bool> tryToJoin(const Bench &Workers, Waiting &Next);
  llvm::Error reduceNext();
  /// Leaves no failure unseen that is unlike every finding.
  llvm::Error showWhatWaits();
  llvm::Error copyIfDue();
  llvm::Expected<Bench> bench();
  bool mayReduce() const;
  void announce(int64_t FindingId, llvm::StringRef Where);
  void noteTraits(const Finding &Met, const Waiting &Hit);
  void steer();

  ProgramSource &Programs;
  Ledger &Book;
  CampaignOptions Options;
  CampaignObserver &Observer;
  std::optional<JudgePool> Baseline, Reference;
  Triage Filing;
  std::deque<Waiting> Queue;
  std::map<int64_t, std::string> KnownBy;
  llvm::DenseSet<int64_t> Announced;
  Stopwatch ThisRun, SinceCopy;
  double ReducingSeconds = 0;
  uint64_t Reductions = 0;
};

} // namespace lanesmith
