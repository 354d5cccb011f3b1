#pragma once

#include "campaign/Tally.h"
#include "store/Store.h"

namespace lanesmith {

/// A running campaign's view of the database: its counts, its target's findings, and what it has
/// yet to write. Findings go by their keys, since an id ends when its finding joins another.
class Ledger {
public:
  /// The campaign has begun in the database, afresh or after an earlier run.
  Ledger(Store &Db, CampaignRecord Record);

  /// Of the whole campaign, earlier runs included.
  double seconds() const { return Earlier + Watch.seconds(); }

  /// As of the last `reload`, which `file` and `pass` also do. In order of id.
  llvm::ArrayRef<Finding> findings() const { return Findings; }
  const Finding *withKey(llvm::StringRef Key) const;
  llvm::Error reload();

  /// The campaign's next program. `Gpu` is where it ran, if it ran on one.
  void count(const JobResult &R, uint64_t Index, llvm::StringRef Gpu);

  /// With no failure, only a case that was replayed showed the finding.
  void meet(llvm::StringRef Key, int64_t Failure = 0);
  void matchKnownCase(llvm::StringRef Key, llvm::StringRef Path);
  bool hasMet(const Finding &F) const { return HitsSoFar.contains(F.Id); }
  uint64_t hitsOf(const Finding &F) const { return HitsSoFar.lookup(F.Id); }

  void keep(const PendingFailure &Failure) { Unsaved.Waiting.push_back(Failure); }
  void settle(const PendingFailure &Failure, Fate Became);

  // Call these only when every counted failure has been met, kept or written off.

  /// It waits for a lock until `ShouldStop` holds.
  llvm::Error save();
  /// Often enough that a kill loses about a second, unless another process holds the database.
  llvm::Error saveIfDue();
  /// Also meets its finding.
  llvm::Error file(ReducedFailure Reduced, int64_t Failure = 0);
  /// All of the finding's cases pass on this build.
  llvm::Error pass(llvm::StringRef Key);

  /// A write has failed. What it held is lost, so nothing more may be written.
  bool isBroken() const { return IsBroken; }

  CampaignRecord Record;
  Tally Counts;
  Store &Db;
  std::function<bool()> ShouldStop = [] { return true; };

private:
  Observations::Meeting &meetingWith(llvm::StringRef Key, int64_t Failure);
  llvm::Expected<bool> trySave(std::chrono::milliseconds LockWait);

  std::vector<Finding> Findings;
  llvm::DenseMap<int64_t, uint64_t> HitsSoFar;
  Observations Unsaved;
  Stopwatch Watch;
  double Earlier, NextSave = 0;
  bool IsBroken = false;
};

} // namespace lanesmith
