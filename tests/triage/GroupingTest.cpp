#include "triage/Grouping.h"

#include "gmock/gmock.h"

#include <set>

namespace lanesmith {
namespace {

using enum Feature;

Symptom symptomOf(const Problem &P) { return Symptom::allOf({P}).at(0); }

/// Each stack is the lines from the kernel down to the access.
Problem race(const std::vector<uint32_t> &First, const std::vector<uint32_t> &Second,
             uint32_t SecondWarp = 1) {
  RaceSite Site{.Second = {.Warp = SecondWarp}};
  for (uint32_t Line : First)
    Site.First.Stack.push_back({.Line = Line});
  for (uint32_t Line : Second)
    Site.Second.Stack.push_back({.Line = Line});
  return {.Kind = Verdict::Race, .Race = Site};
}

TEST(Title, SaysTheCauseAndNotWhatFollowsFromIt) {
  EXPECT_EQ(titleOf({Verdict::WrongResult}, {withPrerequisites({SplitLanes, I8})}),
            "wrong-result with an axis whose lane bits are not adjacent and i8 elements");
  EXPECT_EQ(titleOf({.Kind = Verdict::Race, .IsWithinWarp = true}, {{Casts}, {"extui"}, "python"}),
            "race between lanes of one warp by way of python with arith.extui");
}

TEST(Key, IsOneForTheVerdictsOfOneCauseAndTwoForTwoCauses) {
  Cause Live{{Calls, LiveAcrossCall}}, Before{{Calls, MemoryBeforeCall}};
  EXPECT_EQ(keyOf({Verdict::Race}, Live), keyOf({Verdict::WrongResult}, Live));
  EXPECT_NE(keyOf({Verdict::Race}, Live), keyOf({Verdict::Race}, Before));
  EXPECT_NE(keyOf({Verdict::Race}, Live), keyOf({Verdict::CompileError}, Live));
}

TEST(Key, OfACrashIsItsAssertionAlone) {
  auto KeyOf = [](const std::string &Log, Cause Needs) {
    return keyOf(symptomOf({Verdict::CompileCrash, "killed by signal 6", Log}), Needs);
  };
  EXPECT_EQ(KeyOf("noise\n/a/b/Reduce.cpp:12: Assertion `n == 4' failed.\n", {{Calls}}),
            KeyOf("/c/Reduce.cpp:19: Assertion `n == 16' failed.\nat 0x7f01\n", {{Loops}}));
  EXPECT_NE(KeyOf("Reduce.cpp:12: Assertion `n == 4' failed.\n", {}),
            KeyOf("Reduce.cpp:12: Assertion `isa<T>(x)' failed.\n", {}));
  EXPECT_NE(KeyOf("", {{Calls}}), KeyOf("", {{Loops}})) << "a bare signal tells no bug";
}

TEST(Symptom, AMessageLosesPlacesNumbersAndTypes) {
  EXPECT_EQ(normalisedMessage("/t/k.ttgir:3:9: error: %12 is tensor<4x8xf16, #l<a = 1>>,\tnot i32"),
            "error: % is tensor<>, not N");
}

TEST(Symptom, ARaceKnowsWhichCallItCrosses) {
  EXPECT_EQ(symptomOf(race({1, 5}, {1, 6})).str(), "race");
  EXPECT_EQ(symptomOf(race({1}, {2, 6})).str(), "race into a call");
  EXPECT_EQ(symptomOf(race({1, 6}, {2})).str(), "race out of a call");
  EXPECT_EQ(symptomOf(race({1, 6}, {2, 6})).str(), "race between calls");
  EXPECT_FALSE(symptomOf(race({1}, {2, 6})).shownIn({race({1, 6}, {2})}));
}

TEST(Symptom, ARaceBetweenWarpsIsNeverReducedToOneBetweenLanes) {
  EXPECT_FALSE(symptomOf(race({1}, {2})).shownIn({race({1}, {2}, 0)}));
  EXPECT_TRUE(symptomOf(race({1}, {2}, 0)).shownIn({race({1}, {2})}));
}

TEST(Symptom, OneThatShowsWithoutSharedMemoryMayNotComeToUseIt) {
  const std::vector<Problem> Wrong = {{Verdict::WrongResult}};
  Symptom Sharing = *Symptom{Verdict::WrongResult}.shownIn(Wrong, "ld.volatile.shared.b32");
  EXPECT_TRUE(Sharing.shownIn(Wrong, "st.shared::cta.b32"));
  Symptom Shuffling = *Sharing.shownIn(Wrong, ".extern .shared .b8 a[]; shfl.sync");
  EXPECT_TRUE(Shuffling.shownIn(Wrong, "redux.sync"));
  EXPECT_FALSE(Shuffling.shownIn(Wrong, "st.shared::cta.b32"));
}

TEST(Symptom, MayWorsenButNeverGetMilder) {
  Symptom Wrong{Verdict::WrongResult}, Racing = symptomOf(race({1}, {2}));
  EXPECT_FALSE(Wrong.shownIn({race({1}, {2})}));
  Wrong.MayWorsen = Racing.MayWorsen = true;
  EXPECT_TRUE(Wrong.shownIn({race({1}, {2})}));
  EXPECT_TRUE(Wrong.shownIn({{Verdict::BadAccess}}));
  EXPECT_FALSE(Wrong.shownIn({{Verdict::CompileCrash}}));
  EXPECT_FALSE(Racing.shownIn({{Verdict::WrongResult}}));
}

TEST(Symptom, ARaceOfOneStoreWithItselfMayComeFromAWrongCopy) {
  Symptom Racing = symptomOf(race({1}, {1}));
  EXPECT_FALSE(Racing.shownIn({{Verdict::WrongResult}}));
  Racing.MayWorsen = true;
  EXPECT_TRUE(Racing.shownIn({{Verdict::WrongResult}}));
}

TEST(Key, OfARacePastAWeakBarrierIgnoresWhichOpsUseTheMemory) {
  Problem Race = race({1}, {3});
  Symptom Past = *symptomOf(Race).shownIn({Race}, "st.shared\nbar.warp.sync -1;\nld.shared");
  Symptom Bare = *symptomOf(Race).shownIn({Race}, "st.shared\nmov\nld.shared\nbar.warp.sync -1;");
  Cause Reducing{withPrerequisites({CrossWarp})}, Writing{withPrerequisites({Buffers})};
  EXPECT_EQ(keyOf(Past, Reducing), keyOf(Past, Writing));
  EXPECT_NE(keyOf(Bare, Reducing), keyOf(Bare, Writing));
}

TEST(Key, IsTheMessageAloneForAnErrorThatSaysWhereItWasRaised) {
  auto Keys = [](std::string Summary) {
    Symptom Shown = symptomOf({Verdict::CompileError, std::move(Summary)});
    return std::set{keyOf(Shown, {{CrossLane}}), keyOf(Shown, {{InThread}})}.size();
  };
  EXPECT_EQ(Keys("ValueError raised in reduce: no scratch"), 1u);
  EXPECT_EQ(Keys("ValueError: no scratch"), 2u);
}

TEST(Title, SaysWhenARaceIsInCodeThatCountsOnLockstep) {
  Problem Race = race({1}, {2}, 0);
  EXPECT_THAT(titleOf(symptomOf(Race), {}), testing::Not(testing::HasSubstr("lockstep")));
  Race.Race->First.Volatile = true;
  EXPECT_THAT(titleOf(symptomOf(Race), {}), testing::HasSubstr("counts on lockstep"));
}

TEST(Symptom, ARaceThatCountsOnLockstepHidesNoOtherBug) {
  Problem Lockstep = race({1}, {2}, 0);
  Lockstep.Race->Second.Volatile = true;
  for (const Problem &Other : {race({1}, {2}, 1), Problem{Verdict::WrongResult}}) {
    std::vector<Symptom> Shown = Symptom::allOf({Lockstep, Other});
    ASSERT_EQ(Shown.size(), 2u);
    EXPECT_EQ(Shown[0].str(), symptomOf(Other).str());
    Shown[0].MayWorsen = true;
    EXPECT_TRUE(Shown[0].shownIn({Lockstep, Other}));
    EXPECT_FALSE(Shown[0].shownIn({Lockstep}));
  }
}

TEST(Grouping, SamplesEverMoreSeldomButNeverStops) {
  EXPECT_THAT(llvm::filter_to_vector(llvm::seq<uint64_t>(1, 1100), isSample),
              testing::ElementsAre(2, 8, 32, 128, 256, 512, 768, 1024));
}

} // namespace
} // namespace lanesmith
