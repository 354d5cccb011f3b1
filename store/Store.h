#pragma once

#include "store/Records.h"
#include "store/Schema.h"

#include <functional>
#include <map>

namespace lanesmith {

struct ReducedFailure {
  /// That of its variant, and of the signature whose finding a new variant joins. With no
  /// signature, it is a finding by itself.
  std::string Key, SignatureKey;
  std::string Title;
  std::vector<std::string> Traits;
  std::vector<std::string> Symptoms;
  /// Unless the variant has a better case.
  std::optional<CaseRecord> Case;
  std::vector<NamedFile> Files;
  /// The finding's earlier cases no longer show it, so this one comes first whatever its size.
  bool Supersedes = false;
  /// The key of the finding whose unreduced case this came from. The two become one finding.
  std::string Refines;
  /// The key of a finding with no current signature, whose case this came from. The variant joins
  /// that finding, and so does the signature if it has none yet.
  std::string Renews;
  /// If the case is not reduced, the failure that it is.
  int64_t Unreduced = 0;
};

/// What a campaign has seen since it last saved. It is written whole or not at all, so that no
/// counted failure is lost.
struct Observations {
  struct Meeting {
    /// The failures that joined the finding. None if only a replayed case failed.
    std::vector<int64_t> Failures;
    double FirstSecond = 0;
    std::string KnownCase;
  };

  /// Of the shard's programs from this position on.
  uint64_t FirstPosition = 0;
  std::vector<Verdict> Verdicts;
  std::optional<ReducedFailure> Reduced;
  /// By a finding's key.
  std::map<std::string, Meeting> Met;
  /// The keys of findings whose cases all pass on the campaign's build.
  std::vector<std::string> Passed;
  std::vector<PendingFailure> Waiting;
  /// Failures that wait no longer, and have joined no finding.
  std::vector<std::pair<int64_t, Fate>> Settled;
};

/// The database. It keeps what campaigns have seen and what people have said, and derives findings
/// and their statuses from that.
class Store {
public:
  /// Gives the times that are stored for people to read.
  using Clock = std::function<std::string()>;
  static std::string systemTime();

  /// See `openDatabase`.
  static llvm::Expected<Store> open(llvm::StringRef Path, Access Wanted, Clock Now = systemTime);

  const std::string &path() const { return Db.path(); }

  /// Makes it the last campaign. One with no id gets that of every campaign with the same build,
  /// seed and options, unless the database has run such a one before.
  llvm::Error begin(CampaignRecord &Campaign);
  /// Returns false, having written nothing, if another process held the database for `LockWait`.
  llvm::Expected<bool> save(const CampaignRecord &Campaign, const Observations &Seen,
                            std::chrono::milliseconds LockWait = Sqlite::DefaultLockWait);
  /// What a person says of a finding, given as kinds and texts.
  llvm::Error mark(int64_t FindingId, llvm::ArrayRef<Event> Events);
  /// Makes the first finding part of the second, which keeps its id and its status.
  llvm::Error markDuplicate(int64_t FindingId, int64_t OriginalId);
  /// Makes a variant a new finding, and returns its id.
  llvm::Expected<int64_t> split(llvm::StringRef Target, llvm::StringRef VariantKey);
  /// The failures that wait for this build wait no longer. Their programs stay in the database.
  llvm::Error dismiss(int64_t BuildId);
  /// Adds what another database holds and this one lacks.
  llvm::Error merge(Store &Other);

  /// Oldest first.
  llvm::Expected<std::vector<CampaignRecord>> campaigns();
  llvm::Expected<std::optional<CampaignRecord>> campaign(int64_t Id);
  /// The last that ran on this database, and did not only come by a merge.
  llvm::Expected<std::optional<CampaignRecord>> lastCampaign();
  /// In order of id, each as the last campaign of its target sees it.
  llvm::Expected<std::vector<Finding>> findings();
  /// Those of a campaign's target, as that campaign sees them.
  llvm::Expected<std::vector<Finding>> findingsFor(const CampaignRecord &Campaign);
  /// The id of a finding that has joined another names that one. With `CaseId`, that case of it
  /// stands for the best.
  llvm::Expected<std::optional<Finding>> finding(int64_t Id, int64_t CaseId = 0);
  llvm::Expected<std::vector<NamedFile>> filesOf(int64_t CaseId);
  llvm::Expected<std::string> reducedText(int64_t CaseId);
  llvm::Expected<std::vector<PendingFailure>> pending(int64_t BuildId);
  /// For each build that some failure waits for, oldest first.
  llvm::Expected<std::vector<Backlog>> backlogs();

private:
  Store(Sqlite Db, Clock Now) : Db(std::move(Db)), Now(std::move(Now)) {}

  Sqlite Db;
  Clock Now;
};

uint64_t totalWaiting(llvm::ArrayRef<Backlog> Backlogs);

} // namespace lanesmith
