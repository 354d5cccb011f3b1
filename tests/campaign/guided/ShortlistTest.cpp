#include "campaign/guided/Tracker.h"

#include <gtest/gtest.h>

namespace lanesmith::guided {
namespace {

struct ByRarity : Shortlist<Trace>, Rarity {
  std::string take(llvm::ArrayRef<FeatureSet> Avoided) {
    Candidate Best = Shortlist::take(Avoided, [&](const Trace &Lowered) { return of(Lowered); });
    count(Best.Known);
    return Best.Text;
  }
};

TEST(Shortlist, TakesWhatJudgedProgramsHaveSeldomReached) {
  ByRarity List;
  for (int I = 0; I < 5; ++I)
    List.count({{1, 2, 3}});
  List.add({"common", {}, {{1, 2, 3}}});
  List.add({"rare", {}, {{7, 8}}});
  List.add({"twin", {}, {{7, 8}}});
  List.add({"other", {}, {{9}}});
  for (const char *Next : {"rare", "other", "twin", "common"})
    EXPECT_EQ(List.take({}), Next);
}

TEST(Shortlist, TakesAFailureFirstAndThenTheCheaper) {
  ByRarity List;
  List.add({"large", {}, {.Reached = {1}, .Ops = 9000}});
  List.add({"small", {}, {.Reached = {2}, .Ops = 50}});
  List.add({"failed", {}, {.Failed = true}});
  for (const char *Next : {"failed", "small", "large"})
    EXPECT_EQ(List.take({}), Next);
}

TEST(Shortlist, TakesAnAvoidedSetLast) {
  const FeatureSet Avoided{Feature::Calls, Feature::Loops};
  ByRarity List;
  List.add({"both", Avoided, {{1, 2, 3}}});
  List.add({"one", {Feature::Calls}, {{4}}});
  EXPECT_EQ(List.take(Avoided), "one");
  EXPECT_EQ(List.take(Avoided), "both");
}

} // namespace
} // namespace lanesmith::guided
