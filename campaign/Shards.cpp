#include "campaign/Shards.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

std::array<uint64_t, NumVerdicts> WholeCampaign::verdicts() const {
  std::array<uint64_t, NumVerdicts> Sums = {};
  for (const CampaignRecord &Shard : llvm::make_second_range(Shards))
    for (auto [Sum, Count] : llvm::zip_equal(Sums, Shard.Verdicts))
      Sum += Count;
  return Sums;
}

std::string WholeCampaign::started() const {
  std::string First = any().Started;
  for (const CampaignRecord &Shard : llvm::make_second_range(Shards))
    First = std::min(First, Shard.Started);
  return First;
}

std::string WholeCampaign::updated() const {
  std::string Last;
  for (const CampaignRecord &Shard : llvm::make_second_range(Shards))
    Last = std::max(Last, Shard.Updated);
  return Last;
}

std::vector<uint64_t> WholeCampaign::missing() const {
  std::vector<uint64_t> Indices;
  for (uint64_t Index = 0; Index < any().Shards; ++Index)
    if (!Shards.contains(Index))
      Indices.push_back(Index);
  return Indices;
}

std::vector<uint64_t> WholeCampaign::unfinished() const {
  std::vector<uint64_t> Indices;
  for (const auto &[Index, Shard] : Shards)
    if (!Shard.IsFinished)
      Indices.push_back(Index);
  return Indices;
}

static std::string asRanges(llvm::ArrayRef<uint64_t> Sorted) {
  std::vector<std::string> Ranges;
  for (size_t First = 0, Last = 0; First < Sorted.size(); First = ++Last) {
    while (Last + 1 < Sorted.size() && Sorted[Last + 1] == Sorted[Last] + 1)
      ++Last;
    Ranges.push_back(llvm::utostr(Sorted[First]) +
                     (Last == First ? "" : "-" + llvm::utostr(Sorted[Last])));
  }
  return llvm::join(Ranges, ", ");
}

std::vector<std::string> WholeCampaign::gaps() const {
  std::vector<std::string> Gaps;
  for (const auto &[Indices, State] :
       {std::pair(missing(), "missing"), std::pair(unfinished(), "unfinished")})
    if (bool One = Indices.size() == 1; any().Shards > 1 && !Indices.empty())
      Gaps.push_back(llvm::formatv("{0} {1} of {2} {3} {4}", One ? "shard" : "shards",
                                   asRanges(Indices), any().Shards, One ? "is" : "are", State));
  return Gaps;
}

static auto identityOf(const CampaignRecord &C) {
  return std::tuple(C.Seed, C.Shards, C.Target, C.TargetOptions, C.CompilerBuild, C.Generator,
                    C.Settings);
}

std::vector<WholeCampaign> gatherShards(std::vector<CampaignRecord> Records) {
  std::vector<WholeCampaign> All;
  std::map<decltype(identityOf({})), size_t> Latest;
  for (CampaignRecord &Record : Records) {
    auto [Entry, IsFirst] = Latest.try_emplace(identityOf(Record));
    auto HasFinished = [&](const WholeCampaign &Earlier) {
      auto Same = Earlier.Shards.find(Record.Shard);
      return Same != Earlier.Shards.end() && Same->second.IsFinished;
    };
    if (IsFirst || Record.Shards <= 1 || HasFinished(All[Entry->second])) {
      Entry->second = All.size();
      All.emplace_back();
    }
    WholeCampaign &Whole = All[Entry->second];
    Whole.RecordIds.insert(Record.Id);
    CampaignRecord &Place = Whole.Shards[Record.Shard];
    Place = std::move(Record);
  }
  return All;
}

} // namespace lanesmith
