#include "corpus/Store.h"

#include "corpus/Export.h"
#include "tests/process/Scratch.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Stored : public testing::Test {
protected:
  CampaignRecord begin(CampaignRecord Record = {.Target = "a"}) {
    llvm::cantFail(Db.beginCampaign(Record));
    return Record;
  }
  int64_t file(CampaignRecord &Campaign, const std::string &Key, int64_t Refines = 0) {
    return valueOf(Db.save(
        Campaign, {}, {.Key = Key, .Case = CaseRecord(), .Refines = Refines, .Sighting = {1}}));
  }
  Finding finding(int64_t Id) { return valueOf(Db.finding(Id)).value(); }

  ScratchFolder Folder;
  Store Db = valueOf(Store::open(Folder.path("test.db"), /*MayCreate=*/true));
};

TEST_F(Stored, ForeignTextAndTheLargestSeedComeBackAsTheyWere) {
  using namespace std::string_literals;
  const std::string Text = "'); DROP TABLE cases; -- \"<script>\x1b[2J\xff\0after"s;
  CampaignRecord Campaign = begin({.Seed = UINT64_MAX, .Target = Text});
  int64_t Id = valueOf(Db.save(
      Campaign, {}, {Text, Text, "", {Text}, CaseRecord{.Evidence = Text}, {{"file", Text}}}));
  llvm::cantFail(Db.addEvents(Id, Event{.Kind = "note", .Text = Text}));
  Finding F = finding(Id);
  EXPECT_THAT((std::array{F.Target, F.Key, F.Title, F.Symptoms.at(0), F.Case.Evidence,
                          F.latest("note"), valueOf(Db.filesOf(Id)).at(0).Contents}),
              testing::Each(Text));
  EXPECT_EQ(F.Campaign.Seed, UINT64_MAX);
}

TEST_F(Stored, AFindingSpansCampaignsButNotTargets) {
  CampaignRecord First = begin(), Second = begin(), Other = begin({.Target = "b"});
  int64_t Id = file(First, "key");
  llvm::cantFail(Db.save(First, {.Sightings = {{Id, {5}}}}));
  EXPECT_EQ(file(Second, "key"), Id);
  EXPECT_NE(file(Other, "key"), Id);
  Finding F = finding(Id);
  EXPECT_EQ(F.hits(), 7U);
  EXPECT_EQ(F.sightingIn(Second.Id)->Hits, 1U);
  EXPECT_EQ(valueOf(Db.findings("a")).size(), 1U);
}

TEST_F(Stored, AFixedFindingThatIsMetIsBack) {
  CampaignRecord Campaign = begin();
  int64_t Id = file(Campaign, "key");
  for (auto [Marked, Then] : {std::pair(Status::Known, Status::Known),
                              {Status::Ignored, Status::Ignored},
                              {Status::Fixed, Status::Back}}) {
    llvm::cantFail(Db.addEvents(Id, Event{.Kind = statusName(Marked).str()}));
    EXPECT_EQ(finding(Id).State, Marked);
    file(Campaign, "key");
    EXPECT_EQ(finding(Id).State, Then);
  }
}

TEST_F(Stored, AFindingThatIsReducedLaterKeepsItsIdOrJoinsAnother) {
  CampaignRecord Campaign = begin();
  int64_t First = file(Campaign, "unreduced 1"), Second = file(Campaign, "unreduced 2");
  llvm::cantFail(Db.addEvents(Second, Event{.Kind = "note", .Text = "mine"}));
  EXPECT_EQ(file(Campaign, "cause", First), First);
  EXPECT_EQ(file(Campaign, "cause", Second), First);
  EXPECT_EQ(valueOf(Db.findings()).size(), 1U);
  EXPECT_EQ(finding(First).latest("note"), "mine");
  EXPECT_GT(file(Campaign, "another"), Second) << "an id is never used again";
}

TEST_F(Stored, AFailureWaitsUntilItIsResolved) {
  CampaignRecord First = begin(), Second = begin();
  llvm::cantFail(Db.save(First, {.Waiting = {{First.Id, 3, "", "x"}, {First.Id, 4, "", "y"}}}));
  llvm::cantFail(Db.save(Second, {.Resolved = {{First.Id, 3}}}));
  EXPECT_THAT(valueOf(Db.pending("a")), ElementsAre(testing::Field(&PendingFailure::Text, "y")));
  EXPECT_THAT(valueOf(Db.pending("b")), IsEmpty());
}

TEST_F(Stored, TheSecondOfTwoWritersOfOneCampaignLeavesNothingBehind) {
  CampaignRecord Campaign = begin(), Stale = Campaign;
  llvm::cantFail(Db.save(Campaign, {}));
  EXPECT_THAT(errorOf(Db.save(Stale, {}, {.Key = "key", .Case = CaseRecord()})),
              HasSubstr("test.db: another process"));
  EXPECT_THAT(valueOf(Db.findings()), IsEmpty());
}

TEST(Report, ACompilersTextCannotBecomeMarkup) {
  std::string Report =
      reportOf({.Title = "<b>\n# x", .Case = {.Evidence = "```\n# heading\n"}}, {});
  EXPECT_THAT(Report, testing::StartsWith("# \\<b\\> \\# x\n"));
  EXPECT_THAT(Report, HasSubstr("````text\n```\n# heading\n````\n"));
}

} // namespace
} // namespace lanesmith
