#include "device/cuda/PtxTarget.h"

#include "gtest/gtest.h"

namespace lanesmith {
namespace {

std::string nameOf(std::optional<PtxTarget> Target) { return Target ? Target->name() : "none"; }

TEST(PtxTarget, IsReadFromTheDirectiveAndNotFromComments) {
  auto Read = [](const char *Ptx) { return nameOf(PtxTarget::ofModule(Ptx)); };
  EXPECT_EQ(Read("// .target sm_50\r\n.version 8.7\r\n.target sm_90a\r\n"), "sm_90a");
  EXPECT_EQ(Read(".version 8.8 /* .target sm_50\n */.target\tdebug,sm_100f// x"), "sm_100f");
  EXPECT_EQ(Read(".version 8.0\n.target debug\n.global .b8 sm_80"), "none");
  EXPECT_EQ(Read(".version 8.0\n.target sm_9x"), "none");
  EXPECT_EQ(Read("/* never closed"), "none");
  EXPECT_EQ(Read("/"), "none");
}

TEST(PtxTarget, ReachesAsFarAsItsSuffixSays) {
  auto On = [](const char *Name, unsigned Gpu) {
    return nameOf(PtxTarget::parse(Name).value().forGpu(Gpu));
  };
  EXPECT_EQ(On("sm_80", 120), "sm_120");
  EXPECT_EQ(On("sm_90", 89), "none");
  EXPECT_EQ(On("sm_90a", 90), "sm_90a");
  EXPECT_EQ(On("sm_90a", 100), "none");
  EXPECT_EQ(On("sm_100f", 103), "sm_103f");
  EXPECT_EQ(On("sm_100f", 120), "none");
}

} // namespace
} // namespace lanesmith
