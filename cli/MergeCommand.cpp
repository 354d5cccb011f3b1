#include "campaign/Shards.h"
#include "cli/Findings.h"
#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"
#include "ir/layout/Total.h"
#include "store/Store.h"

namespace lanesmith {
namespace {

class MergeCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.operands("DB", Others);
    declareDatabase(Opts, Path);
    declareJson(Opts, Json);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    // A bad one among them stops the merge before it has changed anything.
    for (const std::string &Other : Others)
      if (llvm::Error Unfit = Store::open(Other, Access::Read).takeError())
        return badInput(std::move(Unfit));
    llvm::Expected<Store> Db = Store::open(Path, Access::Create);
    if (!Db)
      return badInput(Db.takeError());
    if (llvm::Error Failure = mergeInto(*Db))
      return Failure;
    if (Json)
      printJson(Io.Out);
    else
      print(Io.Out);
    for (const WholeCampaign &Campaign : Latest)
      for (const std::string &Gap : Campaign.gaps())
        Io.Err << "lanesmith: warning: seed " << Campaign.any().Seed << ": " << Gap << "\n";
    return ExitStatus::Clean;
  }

  llvm::Error mergeInto(Store &Db) {
    std::vector<int64_t> LastIds;
    for (const std::string &Other : Others) {
      llvm::Expected<Store> Source = Store::open(Other, Access::Read);
      if (llvm::Error Failure = Source ? Db.merge(*Source) : Source.takeError())
        return Failure;
      llvm::Expected<std::vector<CampaignRecord>> Theirs = Source->campaigns();
      if (!Theirs)
        return Theirs.takeError();
      // The others are those that it started from.
      for (const CampaignRecord &C : *Theirs)
        if (C.Turn == Theirs->back().Turn)
          LastIds.push_back(C.Id);
    }
    llvm::Expected<std::vector<CampaignRecord>> Records = Db.campaigns();
    if (!Records)
      return Records.takeError();
    for (WholeCampaign &Campaign : gatherShards(std::move(*Records))) {
      ++Campaigns;
      if (llvm::any_of(LastIds, [&](int64_t Id) { return Campaign.has(Id); }))
        Latest.push_back(std::move(Campaign));
    }
    return Db.findings().moveInto(Findings);
  }

  void print(llvm::raw_ostream &Out) const {
    for (const WholeCampaign &Campaign : Latest) {
      VerdictTally Judged(Campaign.verdicts());
      Out << "Seed " << Campaign.any().Seed << ": "
          << counted(Judged.total(), "program", "programs")
          << (Campaign.any().Shards > 1
                  ? " in " + counted(Campaign.Shards.size(), "shard", "shards")
                  : "")
          << (Judged.total() ? "; " + Judged.describe() : "") << ".\n";
    }
    Out << forOneLine(Path) << " has " << counted(Campaigns, "campaign", "campaigns") << " and "
        << counted(Findings.size(), "finding", "findings") << ".\n";
  }

  void printJson(llvm::raw_ostream &Out) const {
    std::array<uint64_t, NumVerdicts> Verdicts = {};
    llvm::json::Array Sharded;
    for (const WholeCampaign &Campaign : Latest) {
      llvm::transform(llvm::zip_equal(Verdicts, Campaign.verdicts()), Verdicts.begin(),
                      [](auto Both) { return std::get<0>(Both) + std::get<1>(Both); });
      if (Campaign.any().Shards > 1)
        Sharded.push_back(llvm::json::Object{{"seed", Campaign.any().Seed},
                                             {"shards", Campaign.any().Shards},
                                             {"missing", Campaign.missing()},
                                             {"unfinished", Campaign.unfinished()}});
    }
    Out << llvm::json::Value(llvm::json::Object{{"programs", totalOf(Verdicts)},
                                                {"verdicts", verdictsJson(Verdicts)},
                                                {"findings", findingsJson(Findings)},
                                                {"sharded", std::move(Sharded)}})
        << "\n";
  }

  std::vector<std::string> Others;
  std::string Path;
  bool Json = false;

  /// The campaigns that the other databases ran last, with all the shards that are now here.
  std::vector<WholeCampaign> Latest;
  size_t Campaigns = 0;
  std::vector<Finding> Findings;
};

} // namespace

extern const CommandEntry MergeEntry{"merge", "Add other databases to this one",
                                     "Findings keep their ids, marks and notes, and duplicates "
                                     "join. Merging again changes nothing.\n",
                                     "lanesmith merge shard-0.db shard-1.db --db team.db",
                                     makeCommand<MergeCommand>};

} // namespace lanesmith
