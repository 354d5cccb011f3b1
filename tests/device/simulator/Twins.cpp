#include "tests/device/simulator/Twins.h"

namespace lanesmith::test {

void PrintTo(const Twins &T, std::ostream *Out) { *Out << T.Name; }

TEST_P(Hazard, ShowsAndItsTwinPasses) {
  const auto &[T, Expected] = GetParam();
  SimulatorOptions Options{.StepBudget = 100000};
  Outcome Broken = simulate(kernel(substitute(T.Body, "$$", T.Broken), T.Size), Options);
  EXPECT_THAT(report(Broken), testing::HasSubstr(T.Report));
  if (Expected == Verdict::Pass)
    EXPECT_THAT(T.Report, testing::StartsWith(verdictName(verdict(Broken)).str()));
  else
    EXPECT_EQ(verdict(Broken), Expected) << report(Broken);
  EXPECT_EQ(report(simulate(kernel(substitute(T.Body, "$$", T.Repaired), T.Size), Options)), "");
}

std::string nameOf(const testing::TestParamInfo<Hazard::ParamType> &Info) {
  return std::get<0>(Info.param).Name;
}

} // namespace lanesmith::test
