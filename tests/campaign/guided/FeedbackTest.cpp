#include "campaign/guided/Feedback.h"

#include "campaign/guided/Forecast.h"

#include <gmock/gmock.h>

namespace lanesmith::guided {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Judgement changedBy(const char *Pass, std::vector<uint32_t> Signals) {
  return {.Passes = {{.Name = Pass, .Changed = true}, {.Name = "idle"}},
          .Reached = {{std::move(Signals)}}};
}

TEST(Feedback, IsReadBackFromTheEndOfACase) {
  const Feedback Given{{"fold", "lower"}, {1, 0xABC}, 250};
  const Feedback Read = Feedback::in("case\r\n" + Given.comments()).value_or(Feedback());
  EXPECT_EQ(std::tie(Read.ChangedBy, Read.Rare, Read.Milliseconds),
            std::tie(Given.ChangedBy, Given.Rare, Given.Milliseconds));
  EXPECT_FALSE(Feedback::in("case\n// a remark\n"));
}

TEST(Census, DropsASignalOnceItIsCommon) {
  Census All({});
  EXPECT_THAT(All.add(changedBy("fold", {1})).ChangedBy, ElementsAre("fold"));
  for (int Again = 0; Again < 9; ++Again)
    All.add(changedBy("fold", {1}));
  EXPECT_THAT(All.add(changedBy("fold", {1, 2})).Rare, ElementsAre(2));
}

TEST(Census, CreditsOnlyCleanProgramsThatAnAimChanges) {
  Census Aimed({"fold"});
  EXPECT_THAT(Aimed.add(changedBy("lower", {1})).Rare, IsEmpty());
  Judgement Failure = changedBy("fold", {1});
  Failure.Problems = {{Verdict::Race}};
  EXPECT_THAT(Aimed.add(Failure).Rare, IsEmpty());
  EXPECT_THAT(Aimed.add(changedBy("fold", {1})).Rare, ElementsAre(1));
}

TEST(Forecast, FindsTheMarkThatMattersAmongOthers) {
  constexpr uint32_t Telling = 1000;
  Forecast Model(0.01, 0.05);
  for (uint32_t I = 0; I < 200; ++I)
    Model.learn({I % 7, 10 + I % 11, 30 + I % 13, I % 10 ? 50 + I % 3 : Telling}, I % 10 == 0);
  EXPECT_GT(Model.of({1, 11, 31, Telling}).Mean, 0.7);
  EXPECT_LT(Model.of({1, 11, 31, 51}).Mean, 0.2);
}

} // namespace
} // namespace lanesmith::guided
