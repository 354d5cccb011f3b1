#include "process/Cores.h"

#include "tests/process/Scratch.h"

#include "gtest/gtest.h"

#include <sched.h>

namespace lanesmith {
namespace {

TEST(Cores, TakesTheTightestQuotaOfAGroupAndItsAncestors) {
  ScratchFolder Mount;
  Mount.write("job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(cpuQuota("0::/job/step\n", Mount.path()), std::nullopt);
  Mount.write("cpu.max", "800000 100000\n");
  EXPECT_EQ(cpuQuota("0::/job/step\n", Mount.path()), 8U);
  Mount.write("job/cpu.max", "250000 100000\n");
  EXPECT_EQ(cpuQuota("0::/job/step\n", Mount.path()), 3U);
}

TEST(Cores, ReadsVersion1Groups) {
  ScratchFolder Mount;
  Mount.write("cpu/cpu.cfs_quota_us", "-1\n");
  Mount.write("cpu/cpu.cfs_period_us", "100000\n");
  Mount.write("cpu/job/cpu.cfs_quota_us", "50000\n");
  Mount.write("cpu/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cpuQuota("5:memory:/\n4:cpu,cpuacct:/job\n", Mount.path()), 1U);
  EXPECT_EQ(cpuQuota("5:cpuset:/job\n4:cpu,cpuacct:/\n", Mount.path()), std::nullopt);
}

TEST(Cores, FollowsAffinity) {
  cpu_set_t Before, One;
  ASSERT_EQ(sched_getaffinity(0, sizeof Before, &Before), 0);
  CPU_ZERO(&One);
  CPU_SET(sched_getcpu(), &One);
  ASSERT_EQ(sched_setaffinity(0, sizeof One, &One), 0);
  EXPECT_EQ(usableCores(), 1U);
  sched_setaffinity(0, sizeof Before, &Before);
}

} // namespace
} // namespace lanesmith
