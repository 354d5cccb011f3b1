#include "tests/store/Campaigns.h"

#include "llvm/Support/FormatVariadic.h"
#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

class Stored : public testing::Test {
protected:
  Finding finding(int64_t Id) { return valueOf(Db.finding(Id)).value(); }
  std::vector<int64_t> ids() {
    std::vector<int64_t> All;
    for (const Finding &F : valueOf(Db.findings()))
      All.push_back(F.Id);
    return All;
  }

  ScratchFolder Folder;
  Store Db = storeAt(Folder.path("test.db"));
};

TEST_F(Stored, ForeignTextAndTheLargestSeedComeBackAsTheyWere) {
  using namespace std::string_literals;
  const std::string Text = "'); DROP TABLE cases; -- \"<script>\x1b[2J\xff\0after"s;
  CampaignRecord Campaign = begin(Db, {.Seed = UINT64_MAX, .Target = Text});
  save(Db, Campaign,
       {.Reduced =
            ReducedFailure{
                Text, "", Text, {}, {Text}, CaseRecord{.Evidence = Text}, {{"file", Text}}},
        .Met = {{Text, {}}}});
  llvm::cantFail(Db.mark(1, Event{EventKind::Note, Text}));
  Store Merged = storeAt(Folder.path("merged.db"));
  llvm::cantFail(Merged.merge(Db));
  for (Store *Each : {&Db, &Merged}) {
    Finding F = valueOf(Each->finding(1)).value();
    EXPECT_THAT(
        (std::array{F.Target, F.Key, F.Title, F.Symptoms.at(0), F.Case.Evidence,
                    F.latest(EventKind::Note), valueOf(Each->filesOf(F.CaseId))[0].Contents}),
        testing::Each(Text));
    EXPECT_EQ(F.Campaign.Seed, UINT64_MAX);
  }
}

TEST_F(Stored, AFindingSpansCampaignsButNotTargetsAndAFailureIsOneHit) {
  CampaignRecord First = begin(Db, {}), Second = begin(Db, {}), Other = begin(Db, {.Target = "b"});
  save(Db, First, reducedTo("key", 1));
  save(Db, First, {.Met = {{"key", {{2, 3}}}}});
  save(Db, Second, reducedTo("key", 3));
  save(Db, Other, reducedTo("key", 4));
  EXPECT_THAT(ids(), ElementsAre(1, 2));
  EXPECT_EQ(finding(1).Hits, 3U);
  EXPECT_EQ(finding(1).sightingIn(First.Id)->Hits, 3U);
  EXPECT_EQ(finding(1).sightingIn(Second.Id)->Hits, 1U);
}

TEST_F(Stored, AFindingThatIsReducedLaterKeepsItsIdOrJoinsAnother) {
  CampaignRecord Campaign = begin(Db, {});
  for (const char *Key : {"unreduced 1", "unreduced 2"})
    save(Db, Campaign, reducedTo(Key));
  llvm::cantFail(Db.mark(2, Event{EventKind::Note, "mine"}));
  for (const char *Key : {"unreduced 1", "unreduced 2"}) {
    Observations Seen = reducedTo("cause");
    Seen.Reduced->Refines = Key;
    save(Db, Campaign, Seen);
  }
  EXPECT_EQ(finding(1).latest(EventKind::Note), "mine");
  save(Db, Campaign, reducedTo("another"));
  EXPECT_THAT(ids(), ElementsAre(1, 3)) << "an id is never used again";
}

TEST_F(Stored, AMergeKeepsAnIdThatWasNeverGivenHere) {
  Store Other = storeAt(Folder.path("other.db"));
  save(Db, begin(Db, {}), reducedTo("ours"));
  CampaignRecord Theirs = begin(Other, {.Seed = 1});
  for (const char *Key : {"low", "ours", "high"})
    save(Other, Theirs, reducedTo(Key));
  llvm::cantFail(Db.merge(Other));
  EXPECT_THAT(ids(), ElementsAre(1, 3, 4));
  EXPECT_EQ(finding(1).Key + finding(3).Key + finding(4).Key, "ourshighlow");
}

TEST_F(Stored, AFailureWaitsForItsBuildUntilItIsFiledOrDismissed) {
  CampaignRecord First = begin(Db, {.CompilerBuild = "a"}),
                 Second = begin(Db, {.CompilerBuild = "a"}),
                 Other = begin(Db, {.CompilerBuild = "b"});
  save(Db, First, {.Waiting = {{1, First.Id, 3, "", "x"}, {2, First.Id, 4, "", "y"}}});
  save(Db, Other, {.Waiting = {{3, Other.Id, 3, "", "x"}}});
  save(Db, Second, reducedTo("key", 1));
  save(Db, Second, {.Settled = {{2, Fate::FailsOnBaseline}}});
  EXPECT_THAT(valueOf(Db.pending(First.buildId())), ElementsAre(Field(&PendingFailure::Text, "y")));
  llvm::cantFail(Db.dismiss(First.buildId()));
  EXPECT_THAT(valueOf(Db.pending(First.buildId())), IsEmpty());
  EXPECT_EQ(totalWaiting(valueOf(Db.backlogs())), 1U);
}

TEST_F(Stored, ABuildIsTheSameWhereverItsInterpreterLies) {
  auto IdOf = [](const char *Build, const char *Options) {
    return CampaignRecord{.CompilerBuild = Build, .TargetOptions = Options}.buildId();
  };
  EXPECT_EQ(IdOf("abc", "--target triton --python /a"), IdOf("abc", "--target triton"));
  EXPECT_NE(IdOf("", "--target triton --python /a"), IdOf("", "--target triton --python /b"));
  EXPECT_NE(IdOf("", "--target reference"), IdOf("", "--target reference --inject a"));
}

TEST_F(Stored, TheCaseShownIsOneThatTheBuildFailsOn) {
  CampaignRecord Release = begin(Db, {.CompilerBuild = "release"});
  save(Db, Release, reducedTo("key", 1, "short"));
  CampaignRecord Nightly = begin(Db, {.CompilerBuild = "nightly"});
  Observations Larger = reducedTo("key", 2, "much longer");
  Larger.Reduced->Supersedes = true;
  save(Db, Nightly, Larger);
  EXPECT_EQ(valueOf(Db.findingsFor(Release)).at(0).Case.Reduced, "short");
  EXPECT_EQ(valueOf(Db.findingsFor(begin(Db, {.CompilerBuild = "next"}))).at(0).Case.Reduced,
            "much longer");
}

TEST_F(Stored, VerdictsAreCountedOnceAcrossBlocks) {
  CampaignRecord Campaign = begin(Db, {});
  std::vector<Verdict> Verdicts(10'000, Verdict::Pass);
  for (size_t I = 0; I < Verdicts.size(); I += 7)
    Verdicts[I] = Verdict::Refused;
  save(Db, Campaign, {.Verdicts = Verdicts});
  save(Db, Campaign, {.FirstPosition = 9'999, .Verdicts = {Verdict::Race, Verdict::Pass}});
  auto Counts = valueOf(Db.campaign(Campaign.Id))->Verdicts;
  EXPECT_EQ(Counts[static_cast<unsigned>(Verdict::Refused)], 1429U);
  EXPECT_EQ(Counts[static_cast<unsigned>(Verdict::Race)], 1U);
  EXPECT_EQ(Counts[static_cast<unsigned>(Verdict::Pass)], 8571U);
}

TEST_F(Stored, ASaveThatAReaderHoldsUpWritesNothingAndCanBeRepeated) {
  CampaignRecord Campaign = begin(Db, {});
  Sqlite Reader = valueOf(Sqlite::open(Folder.path("test.db"), /*MayCreate=*/false));
  llvm::cantFail(Reader.read([&] {
    Reader.run("SELECT * FROM finding_list");
    EXPECT_FALSE(valueOf(Db.save(Campaign, reducedTo("key", 1), std::chrono::milliseconds(1))));
  }));
  EXPECT_THAT(ids(), IsEmpty());
  save(Db, Campaign, reducedTo("key", 1));
  EXPECT_EQ(finding(1).Hits, 1U);
}

Observations variantOf(const std::string &Signature, const std::string &Name, int64_t Failure) {
  Observations Seen = reducedTo(Signature + Name, Failure, Name);
  Seen.Reduced->SignatureKey = Signature;
  Seen.Reduced->Case->Index = Failure;
  return Seen;
}

/// "ID STATUS HITS VARIANTS" for each.
std::vector<std::string> listOf(Store &Db) {
  std::vector<std::string> Lines;
  for (const Finding &F : valueOf(Db.findings())) {
    Lines.push_back(llvm::formatv("{0} {1} {2} ", F.Id, statusName(F.State), F.Hits));
    for (const Variant &V : F.Variants)
      Lines.back() += V.Reduced;
  }
  return Lines;
}

class Variants : public testing::Test {
protected:
  Variants() {
    int64_t Failure = 0;
    for (auto [Signature, Name] : {std::pair("s", "a"), {"s", "b"}, {"s", "b"}, {"t", "c"}})
      save(Db, Campaign, variantOf(Signature, Name, ++Failure));
    llvm::cantFail(Db.mark(1, Event{EventKind::Known}));
    llvm::cantFail(Copy.merge(Db));
  }

  ScratchFolder Folder;
  Store Db = storeAt(Folder.path("a.db")), Copy = storeAt(Folder.path("b.db"));
  CampaignRecord Campaign = begin(Db, {});
};

TEST_F(Variants, ASplitLastsThroughLaterHitsAndMerges) {
  EXPECT_THAT(listOf(Db), testing::ElementsAre("1 known 3 ab", "2 new 1 c"));
  EXPECT_EQ(valueOf(Db.split("compiler", "sb")), 3);
  save(Copy, Campaign, variantOf("s", "b", 5));
  save(Db, Campaign, variantOf("s", "d", 6));
  llvm::cantFail(Db.merge(Copy));
  llvm::cantFail(Copy.merge(Db));
  EXPECT_THAT(listOf(Db), testing::ElementsAre("1 known 2 ad", "2 new 1 c", "3 new 3 b"));
  EXPECT_EQ(listOf(Copy), listOf(Db));
}

TEST_F(Variants, ADuplicateTakesTheOriginalsIdAndStatusForGood) {
  llvm::cantFail(Db.markDuplicate(1, 2));
  save(Copy, Campaign, variantOf("s", "d", 5));
  llvm::cantFail(Db.merge(Copy));
  llvm::cantFail(Copy.merge(Db));
  EXPECT_THAT(listOf(Db), testing::ElementsAre("2 new 5 abcd"));
  EXPECT_EQ(listOf(Copy), listOf(Db));
  EXPECT_EQ(valueOf(Copy.finding(1)).value().Id, 2);
}

TEST_F(Variants, AVariantCanBeSplitAgainAfterAJoin) {
  llvm::cantFail(Db.markDuplicate(valueOf(Db.split("compiler", "sb")), 1));
  EXPECT_THAT(listOf(Db), testing::ElementsAre("1 known 3 ab", "2 new 1 c"));
  EXPECT_EQ(valueOf(Db.split("compiler", "sb")), 4);
  EXPECT_THAT(listOf(Db), testing::ElementsAre("1 known 1 a", "2 new 1 c", "4 new 2 b"));
}

TEST_F(Variants, SplitsMadeApartMayLeaveAFindingEmptyUntilItsNextVariant) {
  valueOf(Db.split("compiler", "sa"));
  valueOf(Copy.split("compiler", "sb"));
  llvm::cantFail(Db.merge(Copy));
  EXPECT_THAT(listOf(Db), testing::ElementsAre("2 new 1 c", "3 new 1 a", "4 new 2 b"));
  save(Db, Campaign, variantOf("s", "d", 5));
  EXPECT_EQ(listOf(Db).front(), "1 known 1 d");
}

TEST_F(Variants, OlderFindingsWithOneSignatureKeepTheirOwnIds) {
  save(Db, Campaign, reducedTo("old", 5));
  save(Db, Campaign, reducedTo("older", 6));
  for (const char *Key : {"old", "older"}) {
    Observations Seen = variantOf("u", Key, 0);
    Seen.Reduced->Renews = Key;
    save(Db, Campaign, Seen);
  }
  save(Db, Campaign, variantOf("u", "e", 7));
  EXPECT_THAT(listOf(Db),
              testing::ElementsAre("1 known 3 ab", "2 new 1 c", "3 new 2 olde", "4 new 1 older"));
}

} // namespace
} // namespace lanesmith
