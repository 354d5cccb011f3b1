#include "corpus/Grouping.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using enum Feature;

TEST(Title, NamesTheOpsAndNotTheTypes) {
  EXPECT_EQ(titleOf(Verdict::WrongResult, {Add, F16, Rank2, Convert}),
            "wrong-result from reduce, convert");
  EXPECT_EQ(titleOf(Verdict::Race, {Max, AllReduce}), "race from all-reduce");
  EXPECT_EQ(titleOf(Verdict::BadAccess, {I8}), "bad-access from load, store");
}

TEST(Title, NamesOnlyTheControlFlowIfSomeIsNeeded) {
  EXPECT_EQ(titleOf(Verdict::Race, {Add, Calls}), "race across calls");
  EXPECT_EQ(titleOf(Verdict::Race, {Buffers, Calls}), "race across calls");
  EXPECT_EQ(titleOf(Verdict::Race, {Buffers, Calls, Loops}), "race across calls, loops");
}

TEST(Grouping, MatchesOnTheVerdictAndWhatAllReducedCasesShare) {
  Grouping Groups;
  Groups.addReduced(4, Verdict::Race, {Calls, Buffers, F16});
  EXPECT_FALSE(Groups.match(Verdict::WrongResult, {Calls, Buffers}));
  EXPECT_FALSE(Groups.match(Verdict::Race, {Calls, Slices}));
  EXPECT_THAT(Groups.match(Verdict::Race, {Calls, Buffers, Loops}),
              testing::Optional(testing::Field(&Grouping::Match::Finding, 4)));
  Groups.addReduced(4, Verdict::Race, {Calls, Convert});
  EXPECT_TRUE(Groups.match(Verdict::Race, {Calls, Slices}));
}

TEST(Grouping, SamplesEverMoreSeldom) {
  Grouping Groups;
  Groups.addReduced(1, Verdict::Race, {Calls});
  std::vector<unsigned> Samples;
  for (unsigned Hit = 1; Hit <= 40; ++Hit)
    if (Groups.match(Verdict::Race, {Calls}).value().IsSample)
      Samples.push_back(Hit);
  EXPECT_THAT(Samples, testing::ElementsAre(1, 3, 7, 15, 31));
}

} // namespace
} // namespace lanesmith
