#pragma once

#include "corpus/Records.h"
#include "corpus/Sqlite.h"

#include <map>

namespace lanesmith {

/// What a campaign has done since it last saved. It is written whole or not at all, so that no
/// program is counted twice and no counted failure is lost.
struct Checkpoint {
  struct Met {
    uint64_t Hits = 0;
    double FirstSecond = 0;
  };

  /// By finding. One that was fixed is then back.
  std::map<int64_t, Met> Sightings;
  std::vector<PendingFailure> Waiting;
  /// The campaign and index of pending failures that wait no longer.
  std::vector<std::pair<int64_t, uint64_t>> Resolved;
};

/// A reduced failure, for the finding with its key.
struct Deposit {
  std::string Key, Title, Traits;
  std::vector<std::string> Symptoms;
  /// Unless the finding keeps the case that it has.
  std::optional<CaseRecord> Case;
  std::vector<NamedFile> Files;
  /// The finding whose unreduced case this came from. It takes the key, or joins the one that has
  /// it.
  int64_t Refines = 0;
  Checkpoint::Met Sighting;
};

/// The database of campaigns and findings.
class Store {
public:
  /// See `openDatabase`.
  static llvm::Expected<Store> open(llvm::StringRef Path, bool MayCreate);

  /// From now on, a reader and the writer never wait for each other.
  llvm::Error shareWithReaders();
  /// Sets the campaign's id.
  llvm::Error beginCampaign(CampaignRecord &Campaign);
  /// Writes the campaign's counts with what it has done. An error if another process has written to
  /// this campaign since.
  llvm::Error save(CampaignRecord &Campaign, const Checkpoint &Done);
  /// The same with a reduced failure. Returns its finding.
  llvm::Expected<int64_t> save(CampaignRecord &Campaign, const Checkpoint &Done,
                               const Deposit &Reduced);
  /// The events take the present time.
  llvm::Error addEvents(int64_t FindingId, llvm::ArrayRef<Event> Events);

  /// Oldest first.
  llvm::Expected<std::vector<CampaignRecord>> campaigns();
  /// The last that ran on this database, and did not come by a merge.
  llvm::Expected<std::optional<CampaignRecord>> lastCampaign();
  /// In order of id. With no target, those of all.
  llvm::Expected<std::vector<Finding>> findings(llvm::StringRef Target = "");
  llvm::Expected<std::optional<Finding>> finding(int64_t Id);
  llvm::Expected<std::vector<NamedFile>> filesOf(int64_t FindingId);
  llvm::Expected<std::vector<PendingFailure>> pending(llvm::StringRef Target = "");

  llvm::Error copyTo(llvm::StringRef Path) { return Db.copyTo(Path); }
  /// Adds what another database holds and this one lacks. Returns that one's campaigns, as they are
  /// now here.
  llvm::Expected<std::vector<CampaignRecord>> merge(llvm::StringRef OtherPath);

private:
  explicit Store(Sqlite Db) : Db(std::move(Db)) {}

  void write(const CampaignRecord &Campaign, const Checkpoint &Done);
  void addSighting(int64_t Campaign, int64_t FindingId, Checkpoint::Met Met);
  int64_t deposit(const CampaignRecord &Campaign, const Deposit &Reduced);
  /// Moves all that belongs to one finding to another, but for its case.
  void absorb(int64_t From, int64_t Into);
  std::vector<CampaignRecord> selectCampaigns(llvm::StringRef Condition,
                                              llvm::ArrayRef<Sqlite::Value> Parameters = {});
  std::vector<Finding> selectFindings(int64_t Id, llvm::StringRef Target);
  void mergeFindings();

  Sqlite Db;
};

} // namespace lanesmith
