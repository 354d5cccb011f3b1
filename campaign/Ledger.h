#pragma once

#include "campaign/Tally.h"
#include "corpus/Store.h"

namespace lanesmith {

/// A running campaign's view of the database: its counts, its target's findings, and what it has
/// yet to write.
class Ledger {
public:
  /// The record is in the database already, new or from an earlier run.
  Ledger(Store &Db, CampaignRecord Record)
      : Record(std::move(Record)), Counts(Tally::of(this->Record)), Db(Db),
        Earlier(Counts.WallSeconds) {}

  /// Of the whole campaign, earlier runs included.
  double seconds() const { return Earlier + Watch.seconds(); }

  /// As of the last `reload`, which a deposit or an event also does. In order of id.
  llvm::ArrayRef<Finding> findings() const { return Findings; }
  const Finding *withKey(llvm::StringRef Key) const;
  /// It must be one of `findings`.
  const Finding &withId(int64_t FindingId) const;
  llvm::Error reload();

  /// With no hits, only the finding's own case failed. Returns its hits in this campaign.
  uint64_t meet(int64_t FindingId, uint64_t Hits);
  bool hasMet(int64_t FindingId) const { return HitsSoFar.contains(FindingId); }
  uint64_t hitsOf(int64_t FindingId) const { return HitsSoFar.lookup(FindingId); }

  void keep(const PendingFailure &Failure) { Unsaved.Waiting.push_back(Failure); }
  void release(const PendingFailure &Failure);

  /// Call these only when every counted failure has been met, kept or written off.
  llvm::Error save();
  /// Often enough that a kill loses under a second.
  llvm::Error saveIfDue();
  llvm::Expected<int64_t> deposit(Deposit Reduced);
  llvm::Error markFixed(int64_t FindingId);

  /// A write has failed. What it held is lost, so nothing more may be written.
  bool isBroken() const { return IsBroken; }

  CampaignRecord Record;
  Tally Counts;
  Store &Db;

private:
  void prepareSave();

  std::vector<Finding> Findings;
  llvm::DenseMap<int64_t, uint64_t> HitsSoFar;
  Checkpoint Unsaved;
  Stopwatch Watch;
  double Earlier;
  bool IsBroken = false;
};

} // namespace lanesmith
