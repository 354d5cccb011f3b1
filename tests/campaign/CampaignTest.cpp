#include "campaign/Campaign.h"

#include "ir/features/Detect.h"
#include "tests/oracle/StandInTarget.h"
#include "tests/process/Scratch.h"

#include "gmock/gmock.h"

#include <unistd.h>

namespace lanesmith {
namespace {

using testing::HasSubstr;

class Campaigns : public testing::Test, CampaignObserver {
protected:
  Tally run(const StreamOptions &Options, const TargetChoice &Compiler) {
    int64_t Id = valueOf(Db.beginCampaign({.Target = Compiler.Options}));
    ProgramStream Programs(Options, {Compiler});
    Tally Counts = valueOf(Campaign(Programs, Db, Id, *this).run());
    Findings = valueOf(Db.findingsOf(Id));
    return Counts;
  }

  std::function<bool(bool Reducing)> Stop = [](bool) { return false; };
  std::vector<Finding> Findings;
  std::vector<uint64_t> NotJudged;
  ScratchFolder Folder;

private:
  bool shouldStop(const Tally &, bool Reducing) override { return Stop(Reducing); }
  void newFinding(int64_t, llvm::StringRef, uint64_t) override {}
  void notJudged(uint64_t Index, const Judgement &) override { NotJudged.push_back(Index); }

  Store Db = valueOf(Store::open(Folder.path("test.db"), /*MayCreate=*/true));
};

TargetChoice alwaysGiving(Verdict Kind) {
  return standInTarget(
      [Kind](lane::ProgramOp, Target &) -> Compilation { return Problem{Kind, "no"}; });
}

TEST_F(Campaigns, GoOnAfterTheCompilerCrashes) {
  auto CrashOnConvert = [](lane::ProgramOp Program, Target &Reference) {
    if (featuresOf(Program).has(Feature::Convert))
      std::abort();
    return Reference.compile(Program);
  };
  Tally Counts = run({.Seed = 1, .Count = 24}, standInTarget(CrashOnConvert));
  uint64_t Crashes = Counts.count(Verdict::CompileCrash);
  EXPECT_EQ(Crashes, Counts.count(Feature::Convert, Feature::Convert));
  EXPECT_EQ(Crashes + Counts.count(Verdict::Pass), 24U);
  ASSERT_FALSE(Findings.empty());
  EXPECT_EQ(Findings[0].Title, "compile-crash from convert");
  EXPECT_THAT(Findings[0].Case.Reduced, HasSubstr("lane.convert"));
  uint64_t Hits = 0;
  for (const Finding &F : Findings)
    Hits += F.Hits;
  EXPECT_EQ(Hits, Crashes);
}

TEST_F(Campaigns, WhatIsNotJudgedIsShownAndIsNoFinding) {
  Tally Counts = run({.Count = 3, .Workers = 2}, alwaysGiving(Verdict::Unsupported));
  EXPECT_EQ(Counts.count(Verdict::Unsupported), 3U);
  EXPECT_THAT(NotJudged, testing::ElementsAre(0, 1, 2));
  EXPECT_TRUE(Findings.empty());
}

TEST_F(Campaigns, StopDuringAReductionThatHangsAndKeepTheFailure) {
  TargetChoice FailThenHang = standInTarget([&](lane::ProgramOp Program, Target &) -> Compilation {
    if (lane::placeOf(Program.getLoc()).empty())
      return Problem{Verdict::CompileError, "no"};
    Folder.write("hanging", "yes");
    pause();
    std::abort();
  });
  Stop = [&](bool) { return !Folder.read("hanging").empty(); };
  EXPECT_EQ(run({.Seed = 1}, FailThenHang).Programs, 1U);
  ASSERT_EQ(Findings.size(), 1U);
  EXPECT_EQ(Findings[0].Title, "compile-error, not fully reduced");
  EXPECT_EQ(Findings[0].Case.Reduced, Findings[0].Case.Original);
}

TEST_F(Campaigns, ASampleThatIsCutShortMakesNoSecondFinding) {
  bool Stopped = false;
  Stop = [&, Reductions = 0, WasReducing = false](bool Reducing) mutable {
    Reductions += Reducing && !WasReducing;
    WasReducing = Reducing;
    return Stopped = Stopped || Reductions == 2;
  };
  // Every program fails, so the first is reduced to one that all others look like.
  StreamOptions Options{.Seed = 1};
  Options.Generator.Filter = valueOf(
      FeatureFilter::make({}, {Feature::Clusters, Feature::Stages}, Options.Generator.Target));
  run(Options, alwaysGiving(Verdict::CompileError));
  ASSERT_EQ(Findings.size(), 1U);
  EXPECT_EQ(Findings[0].Hits, 2U);
}

TEST_F(Campaigns, AProgramThatHangsIsATimeoutAndTheNextIsJudged) {
  TargetChoice Hanging = standInTarget([&](lane::ProgramOp, Target &) -> Compilation {
    std::string Earlier = Folder.read("attempts");
    Folder.write("attempts", Earlier + "x");
    if (Earlier.size() < 2)
      pause();
    return Problem{Verdict::Refused, "no"};
  });
  Tally Counts = run({.Count = 2, .PerProgram = {std::chrono::seconds(2)}}, Hanging);
  EXPECT_EQ(Counts.count(Verdict::Timeout), 1U);
  EXPECT_EQ(Counts.count(Verdict::Refused), 1U);
}

TEST(Tally, CountsFeaturesAndTheirPairs) {
  using enum Feature;
  Tally Counts;
  Counts.add({.Features = {Calls, Loops}});
  Counts.add({.Features = {Calls, Markers}});
  EXPECT_EQ(Counts.count(Calls, Calls), 2U);
  EXPECT_EQ(Counts.count(Loops, Calls), 1U);
  EXPECT_THAT(Counts.missingPairs({Calls, Loops, Markers}),
              testing::ElementsAre(std::pair(Loops, Markers)));
}

} // namespace
} // namespace lanesmith
