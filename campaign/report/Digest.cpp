#include "campaign/report/Digest.h"

#include "device/launch/LaunchFile.h"

namespace lanesmith::report {

std::optional<Sighting> sightingIn(const WholeCampaign &Campaign, const Finding &F) {
  std::optional<Sighting> Sum;
  for (const Sighting &S : F.Sightings) {
    if (!Campaign.has(S.Campaign))
      continue;
    if (!Sum)
      Sum = Sighting{.FirstSecond = S.FirstSecond};
    Sum->Hits += S.Hits;
    Sum->FirstSecond = std::min(Sum->FirstSecond, S.FirstSecond);
  }
  return Sum;
}

bool Digest::hasSeveralTargets() const {
  return !llvm::all_equal(
      llvm::map_range(Campaigns, [](const WholeCampaign &C) { return C.any().Target; }));
}

std::string Digest::headline() const {
  return llvm::formatv("{0} new, {1} back again, {2} fixed", count(Standing::New),
                       count(Standing::Back), count(Standing::Fixed));
}

/// `Since` is the turn of the last campaign of its target before the recent ones.
static Standing standingOf(const Finding &F, llvm::ArrayRef<RecentCampaign> Recent, int64_t Since) {
  auto IsRecent = [&](int64_t Id) {
    return llvm::any_of(Recent, [&](const WholeCampaign &C) { return C.has(Id); });
  };
  auto Became = [&](Status S) {
    return llvm::any_of(F.Events, [&](const Event &E) {
      return E.Kind == eventFor(S) && (E.Campaign ? IsRecent(E.Campaign) : E.Turn >= Since);
    });
  };
  if (F.State == Status::Fixed)
    return Became(Status::Fixed) ? Standing::Fixed : Standing::Settled;
  if (F.isExcused())
    return Standing::Settled;
  if (llvm::all_of(F.Sightings, [&](const Sighting &S) { return IsRecent(S.Campaign); }))
    return Standing::New;
  if (Became(Status::Back))
    return Standing::Back;
  return Standing::Open;
}

llvm::Expected<Digest> Digest::of(Store &Db, unsigned Last) {
  // In this order, a campaign that starts meanwhile leaves no finding without its record.
  std::vector<Finding> Findings;
  std::vector<CampaignRecord> Records;
  std::vector<Backlog> Pending;
  if (llvm::Error Failure = Db.findings().moveInto(Findings))
    return Failure;
  if (llvm::Error Failure = Db.campaigns().moveInto(Records))
    return Failure;
  if (llvm::Error Failure = Db.backlogs().moveInto(Pending))
    return Failure;

  Digest D{.Campaigns = gatherShards(std::move(Records)), .Pending = totalWaiting(Pending)};
  std::map<std::string, unsigned> Taken;
  std::map<std::string, int64_t> Since;
  for (const WholeCampaign &Campaign : llvm::reverse(D.Campaigns)) {
    if (Taken[Campaign.any().Target]++ >= Last) {
      Since.try_emplace(Campaign.any().Target, Campaign.any().Turn);
      continue;
    }
    D.Recent.push_back({Campaign});
    for (const CampaignRecord &Shard : llvm::make_second_range(Campaign.Shards))
      D.Recent.back().Counts.push_back(Tally::of(Shard));
  }

  for (Finding &F : Findings) {
    llvm::Expected<std::vector<NamedFile>> Files = Db.filesOf(F.CaseId);
    if (!Files)
      return Files.takeError();
    Entry &E = D.Findings.emplace_back(Entry{std::move(F)});
    E.Stands = standingOf(E, D.Recent, Since[E.Target]);
    for (const WholeCampaign &Campaign : D.Recent)
      if (std::optional<Sighting> Met = sightingIn(Campaign, E))
        E.RecentHits = E.RecentHits.value_or(0) + Met->Hits;
    for (NamedFile &File : *Files)
      if (File.Name == LaunchPtxName)
        E.Ptx = std::move(File.Contents);
      else if (File.Name == IrBeforeName || File.Name == IrAfterName)
        (File.Name == IrBeforeName ? E.IrBefore : E.IrAfter) = std::move(File.Contents);
  }
  std::ranges::sort(D.Findings, {}, [](const Entry &E) { return std::pair(E.Stands, E.Id); });
  return D;
}

} // namespace lanesmith::report
