// Machines run campaigns on two builds, are killed, resume, write checkpoints and merge, at random.

#include "tests/store/Campaigns.h"

#include "gmock/gmock.h"

#include <random>
#include <set>

namespace lanesmith {
namespace {

constexpr unsigned Machines = 3, Causes = 4, ProgramsPerCampaign = 40;

/// The second build has fixed cause 0, and has cause 3 in its place.
std::optional<unsigned> causeOf(const CampaignRecord &C, uint64_t Index) {
  const uint64_t Draw = contentId({std::to_string(C.Seed), std::to_string(Index)}) % 12;
  return Draw < Causes && Draw != (C.CompilerBuild == "old" ? 3 : 0) ? std::optional<unsigned>(Draw)
                                                                     : std::nullopt;
}

std::string keyOf(unsigned Cause) { return "cause " + std::to_string(Cause); }

/// All that users can see, but for ids and times.
std::string contentsOf(Store &Db) {
  std::set<std::string> Lines;
  for (const Finding &F : valueOf(Db.findings()))
    Lines.insert(llvm::formatv("{0:$[+]} is {1}, {2} hits, case {3}", llvm::iterator_range(F.Keys),
                               statusName(F.State), F.Hits, F.Case.Reduced));
  for (const CampaignRecord &C : valueOf(Db.campaigns()))
    Lines.insert(llvm::formatv("{0} finished {1}, tally {2}: {3}", C.Id, C.IsFinished, C.Tally,
                               llvm::iterator_range(C.Verdicts)));
  for (const Backlog &B : valueOf(Db.backlogs()))
    Lines.insert(llvm::formatv("{0} wait for {1}", B.Failures, B.Campaign.CompilerBuild));
  return llvm::join(Lines, "\n");
}

class World {
public:
  /// With `IsSkewed`, each machine's clock jumps about.
  World(unsigned Seed, bool IsSkewed) : Random(Seed), Skew(Seed), IsSkewed(IsSkewed) {
    for (unsigned M = 0; M <= Machines; ++M)
      Stores.push_back(open(std::to_string(M)));
  }

  void step() {
    const unsigned M = below(Machines);
    Store &Db = Stores[M];
    switch (below(8)) {
    case 0:
    case 1:
    case 2:
      return run(Db, {.Seed = below(3), .CompilerBuild = below(2) ? "old" : "new"});
    case 3:
      // Often one that came by a merge, so that its copies go on apart.
      if (std::vector<CampaignRecord> All = valueOf(Db.campaigns()); !All.empty()) {
        llvm::sort(All, [](auto &A, auto &B) { return A.Id < B.Id; });
        run(Db, All[below(All.size())]);
      }
      return;
    case 4:
      return llvm::cantFail(checkpoint().merge(Db));
    case 5:
      return llvm::cantFail(Db.merge(Stores[below(Machines + 1)]));
    case 6:
      // The disk is lost after a checkpoint.
      llvm::cantFail(checkpoint().merge(Db));
      Db = open("replacement " + std::to_string(++Replacements));
      return llvm::cantFail(Db.merge(checkpoint()));
    default:
      if (std::vector<Finding> All = byKey(valueOf(Db.findings())); !All.empty()) {
        const int64_t Id = All[below(All.size())].Id;
        llvm::cantFail(Db.mark(Id, Event{static_cast<EventKind>(below(4))}));
      }
    }
  }

  /// Merges all in a random order, some twice and some by way of another.
  std::string mergedContents() {
    const std::string Name = "merged " + std::to_string(++Replacements);
    Store Whole = open(Name), Part = open(Name + " part");
    std::vector<unsigned> Order = {0, 1, 2, 3, below(Machines), below(Machines)};
    for (size_t I = Order.size(); I > 1; --I)
      std::swap(Order[I - 1], Order[below(I)]);
    for (unsigned M : Order)
      llvm::cantFail((below(2) ? Whole : Part).merge(Stores[M]));
    llvm::cantFail(Whole.merge(Part));
    expectNothingLost(Whole);
    return contentsOf(Whole);
  }

private:
  unsigned below(size_t Bound) { return Random() % Bound; }
  Store &checkpoint() { return Stores.back(); }

  Store open(const std::string &Name) {
    return storeAt(Folder.path(Name), [this] {
      return std::to_string(IsSkewed ? 1'000'000 + Skew() % 1'000'000 : 1'000'000 + ++Ticks);
    });
  }

  static std::vector<Finding> byKey(std::vector<Finding> All) {
    llvm::sort(All, [](auto &A, auto &B) { return A.Keys < B.Keys; });
    return All;
  }

  static PendingFailure failureAt(const CampaignRecord &C, uint64_t Index) {
    const std::string Text = llvm::formatv("{0} {1}", C.Seed, Index);
    return {failureId(C.buildId(), Text, Verdict::Race), C.Id, Index, "", Text, Verdict::Race};
  }

  void reduce(Store &Db, const CampaignRecord &C, const PendingFailure &Failure) {
    CampaignRecord Owner = *valueOf(Db.campaign(Failure.Campaign));
    save(Db, C, reducedTo(keyOf(*causeOf(Owner, Failure.Index)), Failure.Id, Failure.Text));
  }

  void review(Store &Db, const CampaignRecord &C) {
    for (const Finding &F : byKey(valueOf(Db.findingsFor(C)))) {
      if (!F.Case.IsMinimal)
        continue;
      if (F.Key == keyOf(C.CompilerBuild == "old" ? 3 : 0))
        save(Db, C, {.Passed = {F.Key}});
      else
        save(Db, C, {.Met = {{F.Key, {}}}});
    }
    for (const PendingFailure &Failure : valueOf(Db.pending(C.buildId())))
      if (below(2))
        reduce(Db, C, Failure);
  }

  void run(Store &Db, CampaignRecord C) {
    C = begin(Db, C);
    if (below(4))
      review(Db, C);
    uint64_t Index = std::reduce(C.Verdicts.begin(), C.Verdicts.end());
    while (Index < ProgramsPerCampaign) {
      Observations Seen{.FirstPosition = Index};
      for (const uint64_t End = std::min<uint64_t>(Index + 1 + below(20), ProgramsPerCampaign);
           Index < End; ++Index) {
        Seen.Verdicts.push_back(causeOf(C, Index) ? Verdict::Race : Verdict::Pass);
        ++C.Verdicts[static_cast<unsigned>(Seen.Verdicts.back())];
        if (causeOf(C, Index))
          Seen.Waiting.push_back(failureAt(C, Index));
      }
      // A kill loses what was not saved.
      if (!below(4))
        return;
      C.Tally = std::to_string(Index);
      C.IsFinished = Index == ProgramsPerCampaign;
      save(Db, C, Seen);
      Furthest[C.Id] = std::max(Furthest[C.Id], Index);
      for (const PendingFailure &Failure : Seen.Waiting) {
        Failures.insert(Failure.Id);
        deal(Db, C, Failure);
      }
    }
  }

  void deal(Store &Db, const CampaignRecord &C, const PendingFailure &Failure) {
    const unsigned Choice = below(8);
    if (Choice < 2)
      reduce(Db, C, Failure);
    if (Choice != 2)
      return;
    Observations Seen =
        reducedTo("unreduced " + std::to_string(Failure.Id), Failure.Id, Failure.Text);
    Seen.Reduced->Unreduced = Failure.Id;
    Seen.Reduced->Case->IsMinimal = false;
    save(Db, C, Seen);
  }

  /// Each failure that was ever saved is one hit, or waits. Each program counts once.
  void expectNothingLost(Store &Whole) {
    uint64_t Kept = totalWaiting(valueOf(Whole.backlogs()));
    for (const Finding &F : valueOf(Whole.findings())) {
      Kept += F.Hits;
      EXPECT_LE(llvm::count_if(F.Keys, [](auto &Key) { return Key.starts_with("cause"); }), 1);
    }
    EXPECT_EQ(Kept, Failures.size());
    for (const auto &[Id, Programs] : Furthest) {
      const CampaignRecord C = valueOf(Whole.campaign(Id)).value();
      EXPECT_EQ(std::reduce(C.Verdicts.begin(), C.Verdicts.end()), Programs);
      EXPECT_EQ(C.Tally, std::to_string(Programs));
    }
  }

  std::mt19937 Random, Skew;
  bool IsSkewed;
  unsigned Ticks = 0, Replacements = 0;
  ScratchFolder Folder;
  /// The machines' own, and then the checkpoint that they share.
  std::vector<Store> Stores;
  std::set<int64_t> Failures;
  std::map<int64_t, uint64_t> Furthest;
};

TEST(Union, NoOrderOfMergesAndNoClockLosesOrChangesAnything) {
  const char *Asked = std::getenv("LANESMITH_SEEDS");
  std::string AllContents;
  for (unsigned Seed = 0; Seed < (Asked ? std::stoul(Asked) : 12); ++Seed) {
    SCOPED_TRACE("seed " + std::to_string(Seed));
    World Steady(Seed, /*IsSkewed=*/false), Skewed(Seed, /*IsSkewed=*/true);
    for (unsigned Step = 0; Step < 25; ++Step) {
      Steady.step();
      Skewed.step();
    }
    const std::string Contents = Steady.mergedContents();
    EXPECT_EQ(Steady.mergedContents(), Contents);
    EXPECT_EQ(Skewed.mergedContents(), Contents);
    AllContents += Contents;
  }
  for (llvm::StringRef Reached : {"is new", "is known", "is ignored", "is fixed", "is back",
                                  "+unreduced", "wait for old", "finished false"})
    EXPECT_THAT(AllContents, testing::HasSubstr(Reached.str()));
}

} // namespace
} // namespace lanesmith
