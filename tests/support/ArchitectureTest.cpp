#include "support/Architecture.h"

#include <gtest/gtest.h>

namespace lanesmith {
namespace {

TEST(Architecture, IsFoundUnderEverySpelling) {
  for (const char *Spelling : {"sm_90", "sm_90a", "SM_90A", "sm90", "compute_90", "90", "9.0"})
    EXPECT_EQ(findArchitecture(Spelling), &architectureUpTo(90)) << Spelling;
  for (const char *Spelling : {"sm_120f", "12.0", "120a"})
    EXPECT_EQ(findArchitecture(Spelling), &architectureUpTo(120)) << Spelling;
  for (const char *Spelling : {"", "sm_", "sm_75", "sm_9", "sm_900", "sm_90b", "gfx90a", "9"})
    EXPECT_EQ(findArchitecture(Spelling), nullptr) << Spelling;
}

TEST(Architecture, AnUnlistedGpuGetsTheLimitsOfTheOneBeforeIt) {
  EXPECT_EQ(architectureUpTo(50).Name, "sm_80");
  EXPECT_EQ(architectureUpTo(103).Name, "sm_100");
  EXPECT_EQ(architectureUpTo(121).Name, "sm_120");
}

} // namespace
} // namespace lanesmith
