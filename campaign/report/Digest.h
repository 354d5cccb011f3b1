#pragma once

#include "campaign/Shards.h"
#include "campaign/Tally.h"
#include "store/Store.h"

namespace lanesmith::report {

/// Where a finding stands after the recent campaigns, in the order in which the report lists them.
enum class Standing {
  New,
  Back,
  Fixed,
  /// It was there before, and is neither fixed nor excused.
  Open,
  Settled,
};

struct Entry : Finding {
  Standing Stands = Standing::Open;
  /// In the recent campaigns. None if they did not meet it.
  std::optional<uint64_t> RecentHits;
  /// Of its reduced case, if that compiled.
  std::string Ptx;
  /// Around the guilty pass.
  std::string IrBefore, IrAfter;
};

struct RecentCampaign : WholeCampaign {
  /// One for each shard.
  std::vector<Tally> Counts;
};

/// What a report shows of a database.
struct Digest {
  /// The recent campaigns are the last `Last` of each target.
  static llvm::Expected<Digest> of(Store &Db, unsigned Last);

  bool hasSeveralTargets() const;
  size_t count(Standing S) const { return std::ranges::count(Findings, S, &Entry::Stands); }
  /// "2 new, 0 back again, 1 fixed".
  std::string headline() const;

  /// Oldest first.
  std::vector<WholeCampaign> Campaigns;
  /// Newest first.
  std::vector<RecentCampaign> Recent;
  /// By standing, then by id.
  std::vector<Entry> Findings;
  size_t Pending = 0;
};

/// A campaign's hits of a finding, with the first of them, over all shards. None if it met none.
std::optional<Sighting> sightingIn(const WholeCampaign &Campaign, const Finding &F);

} // namespace lanesmith::report
