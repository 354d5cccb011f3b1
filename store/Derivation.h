#pragma once

#include "store/History.h"
#include "store/Sqlite.h"

#include <map>

namespace lanesmith::record {

/// To and from the column `follows`.
std::string formatFollows(std::vector<int64_t> Ids);
std::vector<int64_t> parseFollows(llvm::StringRef Text);

/// Oldest first.
std::vector<CampaignRecord> selectCampaigns(Sqlite &Db, llvm::StringRef Condition,
                                            llvm::ArrayRef<Sqlite::Value> Parameters = {});

/// Makes findings of the record, within one transaction.
class Derivation {
public:
  explicit Derivation(Sqlite &Db);

  History historyOf(int64_t FindingId) const;
  /// As a campaign sees it or, with 0, as the last campaign of its target does.
  Finding finding(int64_t Id, int64_t Campaign = 0);

  void loadCase(Finding &F, int64_t CaseId);

  /// Writes it to the tables `findings` and `events`, for those who read the database in SQL.
  void publish(int64_t FindingId);

private:
  void chooseStatus(Finding &F, const History &Events, llvm::ArrayRef<int64_t> Viewers,
                    Build &On) const;
  void chooseCase(Finding &F, const History &Events, const Build &On);
  void listVariants(Finding &F, llvm::ArrayRef<int64_t> BestFirst) const;
  Build buildOf(int64_t Campaign) const;

  Sqlite &Db;
  std::map<int64_t, Build> Builds;
  std::map<int64_t, CampaignRecord> Loaded;
  /// By target. There are several if they ran apart, as shards do.
  std::map<std::string, std::vector<int64_t>> LastCampaigns;
};

} // namespace lanesmith::record
