#include "cli/LaunchJudge.h"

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
  return verdictName(verdictOf(reconcile({.Buffers = {B}}, Simulated, OnGpu))).str();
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
  std::vector<Problem> Problems = reconcile({.Buffers = {Unchecked}}, endsWith(1), endsWith(2));
  ASSERT_EQ(Problems.size(), 1U);
  EXPECT_EQ(Problems[0].Kind, Verdict::Unsupported);
  EXPECT_THAT(Problems[0].Detail, testing::HasSubstr("expected 01, found 02"));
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
