#include "campaign/Resume.h"
#include "cli/Findings.h"
#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"
#include "corpus/Store.h"

#include "llvm/Support/FileSystem.h"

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
      if (llvm::Error Unfit = Store::open(Other, /*MayCreate=*/false).takeError())
        return badInput(std::move(Unfit));
    llvm::Expected<Store> Db = Store::open(Path, /*MayCreate=*/true);
    if (!Db)
      return badInput(Db.takeError());
    for (const std::string &Other : Others) {
      if (llvm::sys::fs::equivalent(Other, Path))
        continue;
      llvm::Expected<std::vector<CampaignRecord>> Theirs = Db->merge(Other);
      if (!Theirs)
        return Theirs.takeError();
      // The others are those that it started from.
      if (!Theirs->empty())
        Latest.push_back(std::move(Theirs->back()));
    }
    if (llvm::Error Failure = Db->campaigns().moveInto(All);
        Failure || (Failure = Db->findings().moveInto(Findings)))
      return Failure;
    if (Json)
      printJson(Io.Out);
    else
      print(Io.Out);
    warnOfShards(Io.Err);
    return ExitStatus::Clean;
  }

  /// Of the campaigns that the other databases ran last, with all their shards.
  std::array<uint64_t, NumVerdicts> verdicts() const {
    std::array<uint64_t, NumVerdicts> Sum = {};
    for (const CampaignRecord &C : All)
      if (llvm::any_of(Latest, [&](const CampaignRecord &L) { return areOneCampaign(L, C); }))
        llvm::transform(llvm::zip_equal(Sum, C.Verdicts), Sum.begin(),
                        [](auto Both) { return std::get<0>(Both) + std::get<1>(Both); });
    return Sum;
  }

  void print(llvm::raw_ostream &Out) const {
    VerdictTally Merged(verdicts());
    Out << forOneLine(Path) << " has "
        << counted(All.size(), "campaign or shard", "campaigns and shards") << " and "
        << counted(Findings.size(), "finding", "findings") << ".\n";
    if (Merged.total())
      Out << "The merged ones ran " << counted(Merged.total(), "program", "programs") << ": "
          << Merged.describe() << ".\n";
  }

  void warnOfShards(llvm::raw_ostream &Err) const {
    for (const ShardReport &R : reportShards(Latest, All))
      for (auto [Shards, State] :
           {std::pair(&R.Missing, "missing"), std::pair(&R.Unfinished, "unfinished")})
        if (!Shards->empty())
          Err << llvm::formatv("lanesmith: warning: seed {0}: {1} {2} of {3} {4} {5}\n", R.Seed,
                               Shards->size() == 1 ? "shard" : "shards",
                               llvm::iterator_range(*Shards), R.Shards,
                               Shards->size() == 1 ? "is" : "are", State);
  }

  void printJson(llvm::raw_ostream &Out) const {
    llvm::json::Array Sharded;
    for (const ShardReport &R : reportShards(Latest, All))
      Sharded.push_back(llvm::json::Object{{"seed", R.Seed},
                                           {"shards", R.Shards},
                                           {"missing", R.Missing},
                                           {"unfinished", R.Unfinished}});
    Out << llvm::json::Value(llvm::json::Object{{"programs", llvm::sum_of(verdicts())},
                                                {"verdicts", verdictsJson(verdicts())},
                                                {"findings", findingsJson(Findings)},
                                                {"sharded", std::move(Sharded)}})
        << "\n";
  }

  std::vector<std::string> Others;
  std::string Path;
  bool Json = false;

  std::vector<CampaignRecord> Latest, All;
  std::vector<Finding> Findings;
};

} // namespace

extern const CommandEntry MergeEntry{"merge", "Add other databases to this one",
                                     "Findings keep their ids, marks and notes, and duplicates "
                                     "join. Merging again changes nothing.\n",
                                     "lanesmith merge shard-0.db shard-1.db --db team.db",
                                     makeCommand<MergeCommand>};

} // namespace lanesmith
