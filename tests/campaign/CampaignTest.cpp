#include "campaign/Campaign.h"

#include "campaign/ProgramStream.h"
#include "campaign/Resume.h"
#include "ir/features/Detect.h"
#include "tests/oracle/StandInTarget.h"
#include "tests/process/Scratch.h"
#include "tests/triage/OptimisingTarget.h"

#include "gmock/gmock.h"

#include <unistd.h>

namespace lanesmith {
namespace {

using testing::HasSubstr;

class Campaigns : public testing::Test, CampaignObserver {
protected:
  Tally run(const StreamOptions &Options, const TargetChoice &Compiler,
            const CampaignOptions &Wanted = {.Steer = false}) {
    CampaignRecord Record{.Seed = Options.Seed};
    describeCompiler(Compiler, Record);
    Record.Target = "stand-in";
    Record.CompilerBuild = Build;
    llvm::cantFail(Db.begin(Record));
    Ledger Book(Db, Record);
    ProgramStream Programs(Options, {Compiler});
    Campaign Running(Programs, Book, Wanted, *this);
    EXPECT_EQ(llvm::toString(Running.run()), "");
    EXPECT_EQ(llvm::toString(Running.close()), "");
    Findings = valueOf(Db.findings());
    Waiting = totalWaiting(valueOf(Db.backlogs()));
    Unexplained = Running.unexplained();
    return Book.Counts;
  }

  /// No reduction ends, so every failure waits, until so many programs have run.
  Tally runWithoutReducing(StreamOptions Options, const TargetChoice &Compiler,
                           size_t MostWaiting = 1000) {
    StopAt = std::exchange(Options.Count, UINT64_MAX);
    Tally Counts =
        run(Options, Compiler, {.Steer = false, .ReduceShare = 0, .MostWaiting = MostWaiting});
    StopAt = UINT64_MAX;
    return Counts;
  }

  std::string Build = "first";
  uint64_t StopAt = UINT64_MAX;
  size_t Waiting = 0, Unexplained = 0;
  std::function<bool(bool Reducing)> Stop = [](bool) { return false; };
  std::vector<Finding> Findings;
  std::vector<uint64_t> NotJudged;
  ScratchFolder Folder;
  Store Db = valueOf(Store::open(Folder.path("test.db"), Access::Create));

private:
  bool shouldStop(const Tally &SoFar, bool Reducing) override {
    return SoFar.Programs >= StopAt || Stop(Reducing);
  }
  void met(const Finding &, llvm::StringRef) override {}
  void fixed(const Finding &) override {}
  void notJudged(uint64_t Index, const Judgement &) override { NotJudged.push_back(Index); }
};

TargetChoice alwaysGiving(Verdict Kind) {
  return standInTarget(
      [Kind](lane::ProgramOp, ReferenceCompiler &) -> PtxOrProblem { return Problem{Kind, "no"}; });
}

TargetChoice failingOn(const std::vector<FeatureSet> &Causes, const Problem &Failure) {
  return standInTarget([=](lane::ProgramOp Program, ReferenceCompiler &) -> PtxOrProblem {
    FeatureSet Own = featuresOf(Program);
    if (llvm::any_of(Causes, [&](const FeatureSet &Cause) { return Own.includes(Cause); }))
      return Failure;
    return Problem{Verdict::Refused, "no"};
  });
}

const Problem Rejection{Verdict::CompileError, "no"};

TEST_F(Campaigns, GoOnAfterTheCompilerCrashes) {
  auto CrashOnBroadcast = [](lane::ProgramOp Program, ReferenceCompiler &Reference) {
    if (featuresOf(Program).has(Feature::Broadcast))
      std::abort();
    return Reference.compile(Program);
  };
  Tally Counts = run({.Seed = 1, .Count = 24}, standInTarget(CrashOnBroadcast));
  uint64_t Crashes = Counts.count(Verdict::CompileCrash);
  EXPECT_EQ(Crashes, Counts.count(Feature::Broadcast, Feature::Broadcast));
  EXPECT_EQ(Crashes + Counts.count(Verdict::Pass), 24U);
  ASSERT_EQ(Findings.size(), 1U);
  EXPECT_EQ(Findings[0].Title, "compile-crash: broadcast");
  EXPECT_EQ(Findings[0].Hits, Crashes);
}

TEST_F(Campaigns, TwoCausesWithOneMessageAreTwoFindings) {
  using enum Feature;
  run({.Seed = 1, .Count = 100}, failingOn({{DeepCalls}, {Broadcast}}, Rejection));
  EXPECT_THAT(llvm::map_to_vector(Findings, [](const Finding &F) { return F.Traits.at(0); }),
              testing::UnorderedElementsAre("deep-calls", "broadcast"));
}

TEST_F(Campaigns, SteeringLeavesASmallShareThatMeetsTheFinding) {
  TargetChoice Compiler = failingOn({{Feature::Calls}}, Rejection);
  uint64_t Unsteered = run({.Seed = 1, .Count = 300}, Compiler).failures();
  Tally Steered = run({.Seed = 1, .Count = 300}, Compiler, {.Steer = true});
  EXPECT_THAT(Steered.Steered.Avoided, testing::ElementsAre(FeatureSet{Feature::Calls}));
  EXPECT_GT(Steered.failures(), 0U);
  EXPECT_LT(Steered.failures(), Unsteered / 2);
}

TEST_F(Campaigns, SteeringGivesUpNoTraitForANarrowBug) {
  // The extent is no trait, so the finding has only one that many programs have.
  TargetChoice Compiler =
      standInTarget([](lane::ProgramOp Program, ReferenceCompiler &) -> PtxOrProblem {
        auto IsRare = [](lane::ReduceOp Reduce) {
          bool Matches = Reduce.getExtent() == 16 && Reduce.getAxis() == 1 &&
                         lane::featuresOfOp(Reduce).has(Feature::CrossWarp);
          return Matches ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
        };
        return Program.walk(IsRare).wasInterrupted() ? Rejection : Problem{Verdict::Refused, "no"};
      });
  Tally Counts = run({.Seed = 1, .Count = 600}, Compiler, {.Steer = true});
  ASSERT_GE(Findings.at(0).Hits, 4U);
  EXPECT_THAT(Findings[0].Traits, testing::ElementsAre("cross-warp"));
  EXPECT_THAT(Counts.Steered.Avoided, testing::IsEmpty());
}

TEST_F(Campaigns, SteeringSkipsAGuiltyPassAndLeavesTheProgramsAlone) {
  const TargetChoice Compiler =
      optimisingTarget("group-index-ignored", [](const RunsPass &Runs) { return Runs("clean#1"); });
  StreamOptions Stream{.Seed = 1, .Count = 120, .Workers = 2, .CountsPasses = true};
  Stream.Generator.Filter =
      valueOf(FeatureFilter::make({Feature::AllReduce}, {}, lane::Arch::Sm90));
  const Tally Unsteered = run(Stream, Compiler);
  Build = "second";
  const Tally Counts = run(Stream, Compiler, {.Steer = true, .Passes = Compiler.Passes});
  EXPECT_EQ(Findings.at(0).Case.Pass, "clean");
  EXPECT_THAT(Counts.Steered.Avoided, testing::IsEmpty());
  EXPECT_GT(Counts.CompiledWithout.at("clean"), 0U);
  EXPECT_LT(Counts.failures(), Unsteered.failures());
  for (Feature F : FeatureSet::all().members())
    EXPECT_EQ(Counts.count(F, F), Unsteered.count(F, F)) << featureName(F).str();
  EXPECT_EQ(Unsteered.ChangedBy, (std::map<std::string, uint64_t>{
                                     {"clean", 120}, {"fold", 120}, {"idle", 0}, {"lower", 120}}));
}

TEST_F(Campaigns, WhatFailsOnlyWithoutAPassIsNoFailure) {
  const TargetChoice Compiler = optimisingTarget(
      "copies-summed-twice", [](const RunsPass &Runs) { return !Runs("clean#1"); });
  ProgramStream Programs({.Seed = 1, .Count = 30, .Detours = {{{}, "clean"}}}, {Compiler});
  unsigned Detoured = 0, JudgedAgain = 0;
  while (!Programs.isDone())
    if (std::optional<JudgedProgram> Next = valueOf(Programs.next())) {
      EXPECT_EQ(Next->Result.Result.verdict(), Verdict::Pass);
      ++(Next->Result.Skipped.empty() ? JudgedAgain : Detoured);
    }
  EXPECT_GT(Detoured, 0U);
  EXPECT_GT(JudgedAgain, 3U) << "only three take no detour";
}

TEST_F(Campaigns, ARejectionThatDoesNotRecurIsNoFinding) {
  TargetChoice Flaky = standInTarget([&](lane::ProgramOp Program, ReferenceCompiler &Reference) {
    bool IsFirst = Folder.read("asked").empty();
    Folder.write("asked", "yes");
    return IsFirst ? PtxOrProblem(Rejection) : Reference.compile(Program);
  });
  EXPECT_EQ(run({.Seed = 1, .Count = 2}, Flaky).failures(), 1U);
  EXPECT_TRUE(Findings.empty());
}

TEST_F(Campaigns, LanesmithIsSuspectIfTheReferenceFailsToo) {
  TargetChoice Compiler = failingOn({{Feature::Calls}}, Rejection);
  run({.Seed = 1, .Count = 8}, Compiler, {.Reference = OracleOptions{Compiler}});
  EXPECT_THAT(Findings.at(0).Case.Blame, HasSubstr("lanesmith itself is suspect"));
}

TEST_F(Campaigns, WhatTheBaselineGetsWrongTooIsOnlyCounted) {
  TargetChoice Before = standInTarget([](lane::ProgramOp Program, ReferenceCompiler &Reference) {
    return featuresOf(Program).has(Feature::Calls) ? PtxOrProblem(Rejection)
                                                   : Reference.compile(Program);
  });
  Tally Counts =
      run({.Seed = 1, .Count = 40}, failingOn({{Feature::Calls}, {Feature::Broadcast}}, Rejection),
          {.Steer = false, .Baseline = OracleOptions{Before}});
  EXPECT_EQ(Counts.FailedOnBaseline, Counts.count(Feature::Calls, Feature::Calls));
  ASSERT_EQ(Findings.size(), 1U);
  EXPECT_THAT(Findings[0].Traits, testing::ElementsAre("broadcast"));
  EXPECT_TRUE(Findings[0].Case.isRegression());
}

TEST_F(Campaigns, EveryProgramIsComparedWithTheBaseline) {
  auto Giving = [](Verdict WithCalls, Verdict WithLoops) {
    return standInTarget(
        [=](lane::ProgramOp Program, ReferenceCompiler &Reference) -> PtxOrProblem {
          const FeatureSet Own = featuresOf(Program);
          const Verdict Kind = Own.has(Feature::Calls)   ? WithCalls
                               : Own.has(Feature::Loops) ? WithLoops
                                                         : Verdict::Pass;
          return Kind == Verdict::Pass ? Reference.compile(Program) : Problem{Kind, "too wide"};
        });
  };
  Tally Counts =
      run({.Seed = 1, .Count = 40, .Workers = 2}, Giving(Verdict::BadAccess, Verdict::Refused),
          {.Steer = false,
           .Baseline = OracleOptions{Giving(Verdict::CompileError, Verdict::Pass)},
           .BaselineWorkers = 2});
  const uint64_t Calls = Counts.count(Feature::Calls, Feature::Calls),
                 Refused = Counts.count(Verdict::Refused);
  EXPECT_EQ(Counts.AgainstBaseline,
            (decltype(Counts.AgainstBaseline){
                {"compile-error", {{"bad-access", Calls}}},
                {"pass", {{"pass", 40 - Calls - Refused}, {"refused", Refused}}}}));
  EXPECT_EQ(Counts.NewlyRefused.commonestFirst().at(0).Message, "too wide");
  EXPECT_EQ(Counts.NewlyRefused.programs(), Refused);
  ASSERT_EQ(Findings.size(), 1U) << "a silent failure in place of a loud one";
  EXPECT_EQ(Findings[0].Case.BaselineKind, Verdict::CompileError);
  EXPECT_EQ(Findings[0].Hits, Calls);
}

TEST_F(Campaigns, FailuresWaitForTheirOwnBuildToJudgeThem) {
  const TargetChoice Rejecting = alwaysGiving(Verdict::CompileError);
  runWithoutReducing({.Seed = 1, .Count = 5}, Rejecting);
  ASSERT_EQ(Waiting, 4U) << "the first is shown as a finding";
  run({.Seed = 2, .Count = 1}, alwaysGiving(Verdict::Unsupported));
  EXPECT_EQ(Waiting, 4U);
  run({.Seed = 2, .Count = 1}, Rejecting, {.Steer = false, .Baseline = OracleOptions{Rejecting}});
  EXPECT_EQ(Waiting, 4U);
  Build = "second";
  run({.Seed = 2, .Count = 1}, llvm::cantFail(referenceTarget()));
  EXPECT_EQ(Waiting, 4U);

  Build = "first";
  run({.Seed = 2, .Count = 0}, Rejecting);
  EXPECT_EQ(Waiting, 0U);
  ASSERT_EQ(Findings.size(), 1U);
  EXPECT_EQ(Findings[0].Hits, 5U);
}

TEST_F(Campaigns, TheFirstFailureWithASymptomAlwaysFindsRoomAndIsShown) {
  TargetChoice Compiler = standInTarget([&](lane::ProgramOp, ReferenceCompiler &) -> PtxOrProblem {
    Folder.write("programs", Folder.read("programs") + "x");
    const size_t Number = Folder.read("programs").size();
    return Problem{Verdict::CompileCrash, Number == 25   ? "Assertion `rare' failed"
                                          : Number == 28 ? "Assertion `rarer' failed"
                                                         : "Assertion `common' failed"};
  });
  EXPECT_EQ(runWithoutReducing({.Seed = 1, .Count = 30}, Compiler, /*MostWaiting=*/15).Unkept, 13U);
  EXPECT_THAT(llvm::map_to_vector(Findings, [](const Finding &F) { return F.Title; }),
              testing::UnorderedElementsAre(HasSubstr("`common'"), HasSubstr("`rare'"),
                                            HasSubstr("`rarer'")));
  EXPECT_EQ(Unexplained, 0U);
}

TEST_F(Campaigns, AnotherBugInTheProgramOfAnUnreducedFindingIsAnotherFinding) {
  runWithoutReducing({.Seed = 1, .Count = 1}, alwaysGiving(Verdict::CompileError));
  llvm::cantFail(Db.mark(1, Event{EventKind::Known}));
  Build = "second";
  run({.Seed = 1, .Count = 1}, alwaysGiving(Verdict::CompileError));
  ASSERT_EQ(Findings.size(), 2U);
  EXPECT_EQ(Findings[1].State, Status::New);
  Build = "third";
  runWithoutReducing({.Seed = 1, .Count = 1}, alwaysGiving(Verdict::CompileCrash));
  EXPECT_FALSE(Findings[0].Case.IsMinimal);
  EXPECT_EQ(Findings[0].Hits, 1U);
}

TEST_F(Campaigns, WhatIsNotJudgedIsShownAndIsNoFinding) {
  Tally Counts = run({.Count = 3, .Workers = 2}, alwaysGiving(Verdict::Unsupported));
  EXPECT_EQ(Counts.count(Verdict::Unsupported), 3U);
  EXPECT_THAT(NotJudged, testing::ElementsAre(0, 1, 2));
  EXPECT_TRUE(Findings.empty());
}

TEST_F(Campaigns, StopDuringAReductionThatHangsAndKeepTheFailure) {
  TargetChoice FailThenHang =
      standInTarget([&](lane::ProgramOp Program, ReferenceCompiler &) -> PtxOrProblem {
        if (lane::placeOf(Program.getLoc()).empty())
          return Problem{Verdict::CompileError, "no"};
        Folder.write("hanging", "yes");
        pause();
        std::abort();
      });
  Stop = [&](bool) { return !Folder.read("hanging").empty(); };
  EXPECT_EQ(run({.Seed = 1}, FailThenHang).Programs, 1U);
  ASSERT_EQ(Findings.size(), 1U);
  EXPECT_EQ(Findings[0].Title, "compile-error: no, not yet reduced");
  EXPECT_EQ(Findings[0].Case.Reduced, Findings[0].Case.Original);

  Stop = [](bool) { return false; };
  run({.Seed = 2, .Count = 1}, alwaysGiving(Verdict::CompileError));
  ASSERT_EQ(Findings.size(), 1U) << "the next campaign finishes it";
  EXPECT_EQ(Findings[0].Id, 1);
  EXPECT_TRUE(Findings[0].Case.IsMinimal);
}

TEST_F(Campaigns, AFailureThatIsLikeAFindingWaitsWhenTimeRunsOut) {
  // Every program fails, so the second is the first finding's sample.
  TargetChoice Compiler =
      standInTarget([&](lane::ProgramOp Program, ReferenceCompiler &) -> PtxOrProblem {
        if (lane::placeOf(Program.getLoc()).empty())
          Folder.write("generated", Folder.read("generated") + "x");
        return Rejection;
      });
  Stop = [&, Stopped = false](bool Reducing) mutable {
    return Stopped = Stopped || (Reducing && Folder.read("generated").size() > 1);
  };
  EXPECT_EQ(run({.Seed = 1}, Compiler).failures(), 2U);
  EXPECT_EQ(Findings.size(), 1U);
  EXPECT_EQ(Waiting, 1U);
}

TEST_F(Campaigns, AProgramThatHangsIsATimeoutAndTheNextIsJudged) {
  TargetChoice Hanging = standInTarget([&](lane::ProgramOp, ReferenceCompiler &) -> PtxOrProblem {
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

TEST_F(Campaigns, TimeoutsThatTakeTooLongToReduceWaitBehindOneFindingUntilThereIsTime) {
  TargetChoice Compiler = failingOn({{Feature::Calls}}, {Verdict::Timeout, "late"});
  const CampaignOptions Hurried{.Steer = false, .SecondsForTimeout = 0};
  uint64_t Timeouts = 0;
  for (uint64_t Seed : {1, 2}) {
    Timeouts += run({.Seed = Seed, .Count = 10}, Compiler, Hurried).failures();
    ASSERT_EQ(Findings.size(), 1U);
    EXPECT_EQ(Findings[0].Title, "timeout, not yet reduced");
    EXPECT_EQ(Findings[0].Hits + Waiting, Timeouts);
  }
  EXPECT_GT(Timeouts, 2U);

  run({.Seed = 3, .Count = 1}, Compiler);
  ASSERT_EQ(Findings.size(), 1U);
  EXPECT_THAT(Findings[0].Traits, testing::ElementsAre("calls"));
  EXPECT_TRUE(Findings[0].Case.IsMinimal);
  EXPECT_EQ(Waiting, 0U);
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
  EXPECT_THAT(Counts.missingPairs({Markers, Handovers, SharedTemporary}),
              testing::ElementsAre(std::pair(Markers, SharedTemporary)));
}

} // namespace
} // namespace lanesmith
