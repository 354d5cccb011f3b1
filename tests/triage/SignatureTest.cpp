#include "triage/Signature.h"

#include "tests/process/Scratch.h"
#include "tests/triage/Cases.h"
#include "triage/Grouping.h"
#include "triage/Message.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using llvm::StringRef;
using testing::HasSubstr;
using testing::Not;

Symptom symptomOf(const Problem &P) { return Symptom::allOf({{P}}).at(0); }

/// Each stack is the lines from the kernel down to the access.
Problem race(const std::vector<uint32_t> &First, const std::vector<uint32_t> &Second,
             uint32_t SecondWarp = 1) {
  RaceSite Site{.First = {.Writes = true}, .Second = {.Writes = true, .Warp = SecondWarp}};
  for (uint32_t Line : First)
    Site.First.Stack.push_back({.Line = Line});
  for (uint32_t Line : Second)
    Site.Second.Stack.push_back({.Line = Line});
  return {.Kind = Verdict::Race, .Race = Site};
}

Judgement violating(std::vector<std::string> Circumstances, Verdict Kind = Verdict::Race) {
  return {.Problems = {{Kind}},
          .Violations = {{"barriers", "leaves one out", std::move(Circumstances)}}};
}

Needs needsOf(StringRef Case) {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  return Needs::of(*valueOf(lane::parseCase(Case, "case.mlir", *Context)));
}

std::string keyOf(const Symptom &Shown, StringRef Case, const Blame &Guilty = {}) {
  return Signature::of(Shown, Guilty, needsOf(Case)).key();
}

const Symptom Wrong{Verdict::WrongResult};
const std::string Sum = reductionBy("addi"), Least = reductionBy("minsi"),
                  PartialSum = reductionBy("addi", "first 3"),
                  Square = caseOf("%0 = arith.muli %in, %in : !t\nlane.store %0 : !t");

TEST(Symptom, AMessageLosesPlacesNumbersAndTypes) {
  EXPECT_EQ(normalisedMessage("no layout for v0_1"), normalisedMessage("no layout for v12"));
  EXPECT_EQ(normalisedMessage("Map((3, 64) -> (i % 5)) is not Tile(rows=(2,)): IsDense(x)"),
            "Map() is not Tile(): IsDense(x)");
  EXPECT_EQ(normalisedMessage("cut short: Map((3, "), "cut short: Map(");
  EXPECT_EQ(normalisedMessage("/t/k.ttgir:3:9: error: %12 is tensor<4x8xf16, #l<a = 1>>,\tnot i32"),
            "error: % is tensor<>, not N");
}

TEST(Symptom, AMessageLosesTheTypesOfNumbersThatItQuotes) {
  EXPECT_EQ(normalisedMessage(R"(from "long long" to "lib::half_t")"), "from N to N");
  EXPECT_EQ(normalisedMessage(R"(from "int64_t" (aka "signed long") to "bfloat16")"),
            "from N to N");
  EXPECT_EQ(normalisedMessage(R"("std" has no "limits")"), R"("std" has no "limits")");
}

TEST(Symptom, AFailedCheckEndsWithItsCondition) {
  EXPECT_EQ(normalisedMessage("Check failed: (fits(size)) is false: a[i % 3] has 2 bytes"),
            "Check failed: (fits(size))");
  EXPECT_EQ(normalisedMessage("Check failed: rank <= 2 (3 vs. 2) : tile b is false: c"),
            "Check failed: rank <= N (N vs. N)");
  for (const char *Whole : {"Check failed: (false) is false: no layout", "x is false: (a) : b"})
    EXPECT_EQ(normalisedMessage(Whole), Whole);
}

TEST(Symptom, ARaceKnowsWhichCallItCrosses) {
  EXPECT_EQ(symptomOf(race({1, 5}, {1, 6})).str(), "race");
  EXPECT_EQ(symptomOf(race({1}, {2, 6})).str(), "race into a call");
  EXPECT_EQ(symptomOf(race({1, 6}, {2})).str(), "race out of a call");
  EXPECT_EQ(symptomOf(race({1, 6}, {2, 6})).str(), "race between calls");
  EXPECT_FALSE(symptomOf(race({1}, {2, 6})).shownIn({{race({1, 6}, {2})}}));
}

TEST(Symptom, ARaceBetweenWarpsIsNeverReducedToOneBetweenLanes) {
  EXPECT_FALSE(symptomOf(race({1}, {2})).shownIn({{race({1}, {2}, 0)}}));
  EXPECT_TRUE(symptomOf(race({1}, {2}, 0)).shownIn({{race({1}, {2})}}));
}

TEST(Symptom, ARaceOfOneStoreWithItselfMayComeFromAWrongCopy) {
  EXPECT_TRUE(symptomOf(race({1}, {1})).shownIn({{{Verdict::WrongResult}}}));
  EXPECT_FALSE(symptomOf(race({1}, {2})).shownIn({{{Verdict::WrongResult}}}));
}

TEST(Symptom, AThreadsTwoAsynchronousStoresAreNoCopiesOfAnElement) {
  EXPECT_EQ(symptomOf(race({1}, {1}, 0)).str(), symptomOf(race({1}, {2}, 0)).str());
  EXPECT_FALSE(symptomOf(race({1}, {1}, 0)).shownIn({{{Verdict::WrongResult}}}));
}

TEST(Symptom, ARaceAmongLanesHidesNoOtherBug) {
  const std::vector<Symptom> Shown = Symptom::allOf({{race({1}, {2}, 0), {Verdict::WrongResult}}});
  EXPECT_THAT(llvm::map_to_vector(Shown, std::mem_fn(&Symptom::str)),
              testing::ElementsAre("wrong-result", "race"));
}

TEST(Symptom, AViolationMayLoseCircumstancesAndChangeItsVerdict) {
  const Symptom Held = Symptom::allOf(violating({"in a call", "in a loop"})).at(0);
  const Symptom Plainer = Held.shownIn(violating({"in a loop"}, Verdict::WrongResult)).value();
  EXPECT_EQ(Plainer.rule(), "leaves one out in a loop");
  EXPECT_FALSE(Plainer.shownIn(violating({"in a call"})));
  EXPECT_FALSE(Plainer.shownIn({{race({1}, {2})}}));
  EXPECT_FALSE(Wrong.shownIn(violating({}, Verdict::WrongResult))) << "that is another bug";
}

TEST(Symptom, AViolationHidesOnlyTheWrongValuesThatItCanCause) {
  Judgement Seen = violating({}, Verdict::BadAccess);
  Seen.Problems.push_back({Verdict::WrongResult});
  EXPECT_FALSE(Wrong.shownIn(Seen));
  Seen.Violations.front().CanSpoilValues = false;
  EXPECT_TRUE(Wrong.shownIn(Seen));
}

TEST(Signature, OfARaceInABufferIgnoresOpsThatUseNoMemory) {
  const std::string Buffered = "%b = lane.alloc : !b\nlane.write %in to %b : !t to !b\n";
  const Symptom Race = symptomOf(race({1}, {2}));
  EXPECT_EQ(keyOf(Race, caseOf(Buffered + "%0 = arith.muli %in, %in : !t")),
            keyOf(Race, caseOf(Buffered)));
}

TEST(Signature, OfARaceTakesAnyReductionForAUserOfMemory) {
  const std::string Buffered = "%b = lane.alloc : !b\nlane.write %in to %b : !t to !b\n";
  const Symptom Race = symptomOf(race({1}, {2}));
  EXPECT_EQ(
      keyOf(Race, caseOf(Buffered + "%0 = lane.reduce addi %in axis 0 : !t")),
      keyOf(Race, caseOf(Buffered + "%c = lane.alloc : !b\nlane.write %in to %c : !t to !b")));
}

TEST(Signature, OfARaceAtANonCoherentLoadHasNoOpsAndCoversTheWrongValue) {
  Problem Stale = race({1}, {2}, /*SecondWarp=*/0);
  Stale.Race->Second.NonCoherent = true;
  const std::vector<Symptom> Shown = Symptom::allOf({{Stale, {Verdict::WrongResult}}});
  ASSERT_EQ(Shown.size(), 1U);
  EXPECT_EQ(Shown[0].str(), "race at a non-coherent load");
  EXPECT_EQ(keyOf(Shown[0], Sum), keyOf(Shown[0], Square));
  EXPECT_FALSE(Shown[0].shownIn({{race({1}, {2})}}));
}

TEST(Signature, OfAWrongValueHasTheOpAndItsTraitsButNotItsCombiner) {
  EXPECT_EQ(keyOf(Wrong, Sum), keyOf(Wrong, Least));
  EXPECT_NE(keyOf(Wrong, Sum), keyOf(Wrong, PartialSum));
  EXPECT_NE(keyOf(Wrong, Sum), keyOf(Wrong, Square));
  const Signature Both = Signature::of(Wrong, {}, needsOf(Sum));
  EXPECT_NE(variantKey(Both, needsOf(Sum)), variantKey(Both, needsOf(Least)));
  EXPECT_TRUE(Signature::isCurrent(Both.key()));
  EXPECT_FALSE(Signature::isCurrent("data | :split-lanes,cross-lane:"));
}

TEST(Signature, OfACrashIsItsAssertionAndItsPass) {
  auto KeyOf = [](const std::string &Log, StringRef Case, const char *Pass = "one") {
    const Judgement Seen{.Problems = {{Verdict::CompileCrash, "killed by signal 6", Log}},
                         .Passes = {{.Name = Pass, .Failed = true}}};
    return keyOf(Symptom::allOf(Seen).at(0), Case);
  };
  const std::string Log = "noise\n/a/b/Reduce.cpp:12: Assertion `n == 4' failed.\n";
  EXPECT_EQ(KeyOf(Log, Sum), KeyOf("/c/Reduce.cpp:19: Assertion `n == 16' failed.\n", Square));
  EXPECT_NE(KeyOf(Log, Sum), KeyOf("Reduce.cpp:12: Assertion `isa<T>(x)' failed.\n", Sum));
  EXPECT_NE(KeyOf(Log, Sum), KeyOf(Log, Sum, "two"));
  EXPECT_NE(KeyOf("", Sum), KeyOf("", Square)) << "a bare signal tells no bug";
}

TEST(Signature, OfAnErrorHasTheOpsUnlessItSaysWhereItWasRaised) {
  auto AreOne = [](std::string Summary) {
    const Symptom Shown = symptomOf({Verdict::CompileError, std::move(Summary)});
    return keyOf(Shown, Sum) == keyOf(Shown, Square);
  };
  EXPECT_TRUE(AreOne("ValueError raised in reduce: no scratch"));
  EXPECT_FALSE(AreOne("ValueError: no scratch"));
}

TEST(Signature, OfABugBetweenUsersOfMemoryIgnoresWhichTheyAre) {
  const std::string
      Buffered = R"(%b = lane.alloc : !b
    lane.write %in to %b : !t to !b
    )",
      Converting = R"(%c = lane.convert %in : !t to #lane.layout<lane = [[2], [1], [4], [8], [16]]>
    )",
      Second = "%d = lane.alloc : !b\nlane.write %in to %d : !t to !b";
  const Symptom Race = symptomOf(race({1}, {2}));
  EXPECT_EQ(keyOf(Race, caseOf(Buffered + Second)), keyOf(Wrong, caseOf(Converting + Second)));
  EXPECT_NE(keyOf(Race, caseOf(Buffered)), keyOf(Race, caseOf(Converting)));
  EXPECT_NE(keyOf(Race, caseOf(Buffered + Second)), keyOf(Race, caseOf(Buffered)));
}

Needs needing(const std::set<std::string> &Moves, const std::set<std::string> &Control,
              const FeatureSet &Features = {}) {
  Needs Needed{.Kinds = Moves, .ControlKinds = Control, .Features = Features};
  Needed.Kinds.insert(Control.begin(), Control.end());
  Needed.ActiveOps = Needed.Kinds.size();
  Needed.MovesInRegisters = Moves.size();
  return Needed;
}

TEST(Signature, OfARaceInSharedMemoryHasTheWayBetweenItsAccessesAndNotTheirOps) {
  Problem Shared = race({1}, {2});
  Shared.Race->InSharedMemory = true;
  auto KeyOf = [&](const Needs &Needed) {
    return Signature::of(symptomOf(Shared), {}, Needed).key();
  };
  const FeatureSet While{Feature::WhileLoops};
  EXPECT_EQ(KeyOf(needing({"dot"}, {"for"}, While)), KeyOf(needing({"scan"}, {"for"}, While)));
  EXPECT_EQ(KeyOf(needing({"dot"}, {"if"})), KeyOf(needing({"scan"}, {"for", "if"})));
  EXPECT_EQ(KeyOf(needing({"dot", "scan"}, {})), KeyOf(needing({"join", "sort"}, {})));
  const std::set<std::string> Apart = {KeyOf(needing({"dot"}, {})),
                                       KeyOf(needing({"scan"}, {})),
                                       KeyOf(needing({"dot", "scan"}, {})),
                                       KeyOf(needing({"dot"}, {"if"})),
                                       KeyOf(needing({"dot"}, {"call"})),
                                       KeyOf(needing({"dot"}, {"for"})),
                                       KeyOf(needing({"dot"}, {"for"}, While)),
                                       KeyOf(needing({"dot"}, {"for"}, {Feature::Ranges}))};
  EXPECT_EQ(Apart.size(), 8U);
}

TEST(Signature, OfARaceInGlobalMemoryHasItsOpsUnlessAStoreIsInFlight) {
  auto AreOne = [](const Problem &Race) {
    return Signature::of(symptomOf(Race), {}, needing({"dot"}, {"for"})).key() ==
           Signature::of(symptomOf(Race), {}, needing({"scan"}, {"for"})).key();
  };
  EXPECT_FALSE(AreOne(race({1}, {2})));
  EXPECT_TRUE(AreOne(race({1}, {2}, /*SecondWarp=*/0)));
}

TEST(Signature, OfSeveralOpsIgnoresThoseThatOnlyRepeatAValue) {
  auto KeyOf = [](const std::set<std::string> &Ops) {
    return Signature::of(Wrong, {}, needing(Ops, {})).key();
  };
  EXPECT_EQ(KeyOf({"broadcast", "dot", "scan"}), KeyOf({"dot", "scan"}));
  EXPECT_NE(KeyOf({"broadcast", "dot"}), KeyOf({"dot"}));
}

TEST(Signature, OfIntegerArithmeticIgnoresTheOpThatTakesItsResult) {
  const std::string Squaring = "%0 = arith.muli %in, %in : !t\n";
  const std::string Summed = caseOf(Squaring + "%1 = lane.reduce addi %0 axis 0 : !t");
  EXPECT_EQ(keyOf(Wrong, Summed), keyOf(Wrong, caseOf(Squaring + "%1 = arith.maxsi %0, %in : !t")));
  EXPECT_NE(keyOf(Wrong, Summed), keyOf(Wrong, Square));
  Needs Narrow = needsOf(Summed), OnFloats = Narrow;
  Narrow.Features.set(Feature::I16);
  OnFloats.ComputesOnIntegers = false;
  EXPECT_NE(keyOf(Wrong, Summed), Signature::of(Wrong, {}, Narrow).key());
  EXPECT_THAT(Signature::of(Wrong, {}, OnFloats).Ops,
              testing::ElementsAre("elementwise", "reduce"));
}

TEST(Signature, OfTwoReductionsIsThatOfOneWithTheirTraits) {
  auto After = [](const std::string &Form) {
    return keyOf(Wrong, caseOf("%0 = lane.reduce addi %in axis 0 : !t\n"
                               "%1 = lane.reduce addi %in axis 0 " +
                               Form + " : !t"));
  };
  EXPECT_EQ(After("first 3"), keyOf(Wrong, PartialSum));
  EXPECT_NE(After("first 3"), After(""));
}

TEST(Signature, OfAProductIgnoresTheFormatOfItsFactorsButNotTheirScales) {
  using enum Feature;
  auto KeyOf = [](const FeatureSet &Features) {
    return Signature::of(Wrong, {}, needing({"dot"}, {}, Features)).key();
  };
  EXPECT_EQ(KeyOf({Products, Fp8}), KeyOf({Products}));
  EXPECT_NE(KeyOf({Products, Fp8, BlockScales}), KeyOf({Products}));
}

TEST(Signature, OfAnAllReduceIgnoresTheOpsThatFeedIt) {
  const std::string Fed = caseOf("%0 = arith.muli %in, %in : !t\n"
                                 "%1 = lane.reduce addi %0 axis 0 allreduce : !t");
  EXPECT_EQ(keyOf(Wrong, Fed), keyOf(Wrong, reductionBy("addi", "allreduce")));
  EXPECT_NE(keyOf(Wrong, Fed), keyOf(Wrong, reductionBy("addi", "first 3 allreduce")));
}

TEST(Signature, WithAGuiltyPassTellsValuesFromSynchronisationAndNoMore) {
  auto KeyOf = [](const Symptom &Shown) {
    return keyOf(Shown, Sum, {Blame::Basis::GoesAwayWithout, "pipeline"});
  };
  EXPECT_EQ(KeyOf({Verdict::Uninitialized}), KeyOf(Wrong));
  EXPECT_EQ(KeyOf({Verdict::BarrierError}), KeyOf(symptomOf(race({1}, {2}))));
  EXPECT_NE(KeyOf({Verdict::BarrierError}), KeyOf(Wrong));
}

TEST(Symptom, OfARaceUnderOneCallMayBecomeOneBetweenTwo) {
  const Judgement Unrolled{{race({7, 2}, {8, 3})}};
  EXPECT_TRUE(symptomOf(race({7, 2}, {7, 3})).shownIn(Unrolled));
  EXPECT_FALSE(symptomOf(race({2}, {3})).shownIn(Unrolled));
}

TEST(Title, IsShortAndHasTheCompilersOwnWords) {
  const Problem Crash{Verdict::CompileCrash,
                      "/home/a/Reduce.cpp:12: void f(): Assertion `stores.size() > 0 && " +
                          std::string(300, 'x') + "' failed."};
  const std::string Title = titleOf(symptomOf(Crash), {}, {}, {{Crash}});
  EXPECT_THAT(Title, testing::StartsWith("compile-crash: Assertion `stores.size() > 0"));
  EXPECT_LE(Title.size(), 100U);
  EXPECT_EQ(titleOf(Wrong, {Blame::Basis::GoesAwayWithout, "fold"}, needsOf(Square), {}),
            "wrong-result with fold: muli");
}

TEST(Isolate, LeavesOnlyOpsLikeThoseOfTheReducedCase) {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  auto Isolated = [&](StringRef Text, StringRef Reduced) {
    lane::OwnedProgram Rest = isolate(*valueOf(lane::parseCase(Text, "", *Context)),
                                      *valueOf(lane::parseCase(Reduced, "", *Context)));
    return Rest ? lane::printCase(*Rest) : "none";
  };
  const std::string Chain = caseOf(R"(%0 = arith.muli %in, %in : !t
    %1 = lane.reduce addi %0 axis 0 : !t
    lane.store %1 : tensor<i32>)");
  EXPECT_THAT(Isolated(Chain, Sum), testing::AllOf(HasSubstr("reduce"), Not(HasSubstr("muli"))));
  EXPECT_EQ(Isolated(Square, Sum), "none");
  EXPECT_EQ(Isolated(Sum, PartialSum), "none");
  EXPECT_THAT(Isolated(Least, reductionBy("maxsi")), HasSubstr("minsi"));
}

TEST(Isolate, DropsTheClusterAndTheFormsThatTheReducedCaseLacks) {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  const lane::OwnedProgram Failing = valueOf(lane::parseCase(
      R"(#l = #lane.layout<lane = [[1], [2], [4], [8], [16]], block = [[32]]>
lane.program version 1 sm_90 warps 1 ctas 2 {
  func.func @main() {
    %in = lane.load range(1, 9) seed 5 : tensor<64xi32, #l>
    %0 = lane.reduce addi %in axis 0 first 50 allreduce : tensor<64xi32, #l>
    lane.store %0 : tensor<i32>
    return
  }
})",
      "", *Context));
  auto FeaturesLeftBy = [&](lane::ProgramOp Reduced) {
    return Needs::of(*isolate(*Failing, Reduced)).Features &
           FeatureSet{Feature::Clusters, Feature::Partial, Feature::AllReduce};
  };
  const lane::OwnedProgram Plain =
      valueOf(lane::parseCase(reductionBy("addi", "first 7 allreduce"), "", *Context));
  EXPECT_EQ(FeaturesLeftBy(*Plain).str(), "partial,all-reduce");
  EXPECT_EQ(FeaturesLeftBy(*Failing).str(), "partial,all-reduce,clusters");
}

TEST(Grouping, SamplesEverMoreSeldomButNeverStops) {
  EXPECT_THAT(llvm::filter_to_vector(llvm::seq<uint64_t>(1, 1100), isSample),
              testing::ElementsAre(2, 8, 32, 128, 256, 512, 768, 1024));
}

} // namespace
} // namespace lanesmith
