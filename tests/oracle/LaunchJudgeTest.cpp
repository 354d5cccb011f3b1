#include "oracle/LaunchJudge.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

const Buffer Checked{"out", {0}, Bytes{42}}, Unchecked{"out", {0}},
    Temporary{.Name = "scratch", .Initial = {0}, .Temporary = true};

Outcome endsWith(uint8_t Value, std::vector<Problem> Problems = {}) {
  return {std::move(Problems), std::vector<Bytes>{{Value}}};
}

Outcome stopsAt(Verdict Kind) { return {{{Kind}}}; }

std::string verdict(const Buffer &B, const Outcome &Simulated, const Outcome &OnGpu) {
  return verdictName(verdictOf(reconcile({.Buffers = {B}}, Simulated, OnGpu).Problems)).str();
}

TEST(Reconcile, TheGpuHasTheLastWordOnValues) {
  EXPECT_EQ(verdict(Checked, endsWith(42), endsWith(42)), "pass");
  EXPECT_EQ(verdict(Checked, endsWith(7), endsWith(7)), "wrong-result");
  EXPECT_EQ(verdict(Checked, endsWith(42), endsWith(7)), "wrong-result");
  EXPECT_EQ(verdict(Checked, endsWith(7), endsWith(42)), "unsupported");
  EXPECT_EQ(verdict(Checked, endsWith(7), stopsAt(Verdict::Unsupported)), "wrong-result");
  EXPECT_EQ(verdict(Checked, endsWith(42), stopsAt(Verdict::Unsupported)), "unsupported");
}

TEST(Reconcile, ADifferenceAloneIsShownButBlamesNoOne) {
  EXPECT_EQ(verdict(Unchecked, endsWith(1), endsWith(1)), "pass");
  EXPECT_EQ(verdict(Temporary, endsWith(1), endsWith(2)), "pass");
  std::vector<Problem> Problems =
      reconcile({.Buffers = {Unchecked}}, endsWith(1), endsWith(2)).Problems;
  ASSERT_EQ(Problems.size(), 1U);
  EXPECT_EQ(Problems[0].Kind, Verdict::Unsupported);
  EXPECT_THAT(Problems[0].Detail, testing::HasSubstr("expected 01, found 02"));
}

TEST(Reconcile, ACompilersValuesAreWeighedByTheSameRule) {
  auto Wants42 = [](const Outcome &Run) {
    return Run.Buffers->front().front() == 42 ? std::vector<Problem>()
                                              : std::vector<Problem>{{Verdict::WrongResult}};
  };
  for (const Outcome &Simulated :
       {endsWith(42), endsWith(7), endsWith(7, {{Verdict::Race}}), stopsAt(Verdict::Timeout)})
    for (const Outcome &OnGpu :
         {endsWith(42), endsWith(8), stopsAt(Verdict::DeviceFault), stopsAt(Verdict::Unsupported)})
      EXPECT_EQ(verdictName(verdictOf(
                    reconcile({.Buffers = {Unchecked}}, Simulated, OnGpu, Wants42).Problems)),
                verdict(Checked, Simulated, OnGpu));
}

TEST(Reconcile, WhatBothGetWrongIsShownForEach) {
  LaunchJudgement J = reconcile({.Buffers = {Checked}}, endsWith(7), endsWith(7));
  ASSERT_EQ(J.Problems.size(), 2U);
  EXPECT_FALSE(J.Problems[0].SeenOnGpu);
  EXPECT_TRUE(J.Problems[1].SeenOnGpu);
}

TEST(Reconcile, ApproximationsAndSchedulesAreNoDisagreement) {
  Outcome Approximate = endsWith(41), Scheduled = endsWith(41);
  Approximate.Approximate = {{1}};
  Scheduled.DependsOnSchedule = true;
  EXPECT_EQ(verdict(Unchecked, Approximate, endsWith(42)), "pass");
  EXPECT_EQ(verdict(Unchecked, Scheduled, endsWith(42)), "pass");
  EXPECT_EQ(verdict(Checked, Approximate, endsWith(42)), "pass");
  EXPECT_EQ(verdict(Checked, Approximate, endsWith(43)), "unsupported");
}

TEST(Reconcile, AHazardStandsWhateverTheGpuShows) {
  EXPECT_EQ(verdict(Checked, endsWith(7, {{Verdict::Race}}), endsWith(42)), "race");
  EXPECT_EQ(verdict(Checked, stopsAt(Verdict::BadAccess), stopsAt(Verdict::DeviceFault)),
            "bad-access");
}

TEST(Reconcile, AKernelThatEndsOnTheGpuIsNoTimeout) {
  EXPECT_EQ(verdict(Checked, stopsAt(Verdict::Timeout), endsWith(42)), "unsupported");
  EXPECT_EQ(verdict(Checked, stopsAt(Verdict::Timeout), stopsAt(Verdict::Timeout)), "timeout");
}

} // namespace
} // namespace lanesmith
