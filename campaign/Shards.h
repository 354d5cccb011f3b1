#pragma once

#include "store/Records.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace lanesmith {

/// A campaign with those of its shards that a database holds. One that was not split has one.
struct WholeCampaign {
  /// For what the shards have in common.
  const CampaignRecord &any() const { return Shards.begin()->second; }
  bool has(int64_t RecordId) const { return RecordIds.contains(RecordId); }

  std::array<uint64_t, NumVerdicts> verdicts() const;
  std::string started() const;
  std::string updated() const;

  std::vector<uint64_t> missing() const;
  std::vector<uint64_t> unfinished() const;
  /// Such as "shards 1-3, 7 of 8 are missing". None unless it was split.
  std::vector<std::string> gaps() const;

  /// By index. Of a shard that was cut short and begun again in one database, only the second
  /// attempt counts.
  std::map<uint64_t, CampaignRecord> Shards;
  /// With those of first attempts.
  llvm::DenseSet<int64_t> RecordIds;
};

/// Both are oldest first. A shard that has finished before begins another campaign.
std::vector<WholeCampaign> gatherShards(std::vector<CampaignRecord> Records);

} // namespace lanesmith
