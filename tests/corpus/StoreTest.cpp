#include "corpus/Store.h"

#include "corpus/Export.h"
#include "tests/process/Scratch.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

class Stored : public testing::Test {
protected:
  ScratchFolder Folder;
  Store Db = valueOf(Store::open(Folder.path("test.db"), /*MayCreate=*/true));
};

TEST_F(Stored, ForeignTextAndTheLargestSeedComeBackAsTheyWere) {
  using namespace std::string_literals;
  const std::string Text = "'); DROP TABLE hits; -- \"<script>\x1b[2J\xff\0after"s;
  int64_t Campaign = valueOf(Db.beginCampaign({UINT64_MAX, Text}));
  int64_t Id = valueOf(Db.addCase(Campaign, Text, {9, Verdict::Race, "big", "small", Text}));
  Finding F = valueOf(Db.finding(Id)).value();
  EXPECT_EQ(F.Title, Text);
  EXPECT_THAT(F.Case, testing::FieldsAre(9, Verdict::Race, "big", "small", Text, "", 0, 0));
  EXPECT_THAT(F.Campaign, testing::FieldsAre(UINT64_MAX, Text, "", "", "", "", ""));
}

TEST_F(Stored, AFindingSpansCampaignsAndShowsItsSmallestCase) {
  int64_t First = valueOf(Db.beginCampaign({1, "a"})), Second = valueOf(Db.beginCampaign({2, "a"}));
  int64_t Id = valueOf(Db.addCase(First, "title", {.Reduced = "smallest", .Ops = 3}));
  llvm::cantFail(Db.addHit(First, Id, 1, Verdict::Race));
  EXPECT_EQ(valueOf(Db.addCase(Second, "title", {.Ops = 5})), Id);

  Finding F = valueOf(Db.finding(Id)).value();
  EXPECT_EQ(F.Hits, 3U);
  EXPECT_EQ(F.Case.Reduced, "smallest");
  EXPECT_EQ(F.Campaign.Seed, 1U);
  EXPECT_EQ(valueOf(Db.findingsOf(Second)).at(0).Hits, 1U);
}

TEST_F(Stored, AnotherTargetHasItsOwnFindings) {
  int64_t First = valueOf(Db.beginCampaign({1, "a"})), Second = valueOf(Db.beginCampaign({1, "b"}));
  valueOf(Db.addCase(First, "title", {}));
  EXPECT_TRUE(valueOf(Db.findingsOf(Second)).empty());
  valueOf(Db.addCase(Second, "title", {}));
  EXPECT_EQ(valueOf(Db.findings()).size(), 2U);
}

TEST_F(Stored, ACaseThatCannotBeAddedLeavesNothingBehind) {
  int64_t Campaign = valueOf(Db.beginCampaign({}));
  valueOf(Db.addCase(Campaign, "first", {.Index = 5}));
  EXPECT_THAT(errorOf(Db.addCase(Campaign, "second", {.Index = 5})), testing::HasSubstr("test.db"));
  EXPECT_EQ(valueOf(Db.addCase(Campaign, "third", {.Index = 6})), 2);
}

TEST(Report, EvidenceCannotCloseItsFence) {
  EXPECT_THAT(reportOf({.Case = {.Evidence = "```\n# heading\n"}}),
              testing::HasSubstr("````text\n```\n# heading\n````\n"));
}

} // namespace
} // namespace lanesmith
