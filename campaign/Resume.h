#pragma once

#include "corpus/Records.h"
#include "targets/Target.h"

// Which campaign a record stands for.

namespace lanesmith {

/// Fills in the fields that say which compiler a campaign tests.
void describeCompiler(const TargetChoice &Compiler, CampaignRecord &Record);
std::vector<Route> routesOf(const CampaignRecord &Record);

/// What keeps `Wanted` from going on where `Earlier` stopped, such as "the compiler was X and is
/// Y". Empty if nothing does.
std::string differenceOf(const CampaignRecord &Earlier, const CampaignRecord &Wanted);

/// The state of the shards of one campaign.
struct ShardReport {
  uint64_t Seed = 0, Shards = 0;
  std::vector<uint64_t> Missing, Unfinished;
};

/// For each campaign of several shards that one of `Some` belongs to, what `All` has of it.
std::vector<ShardReport> reportShards(llvm::ArrayRef<CampaignRecord> Some,
                                      llvm::ArrayRef<CampaignRecord> All);

/// Whether the two are shards of one campaign, or the same record.
bool areOneCampaign(const CampaignRecord &A, const CampaignRecord &B);

} // namespace lanesmith
