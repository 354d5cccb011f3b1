#include "device/launch/Compare.h"

#include "gtest/gtest.h"

namespace lanesmith {
namespace {

TEST(Compare, IgnoresBuffersThatMatchOrExpectNothing) {
  Launch L{.Buffers = {{"in", {1, 2}}, {"out", {0, 0}, Bytes{3, 4}}}};
  EXPECT_TRUE(compareWithExpected(L, {{9, 9}, {3, 4}}).empty());
}

TEST(Compare, NamesTheBufferTheOffsetAndBothValues) {
  Launch L{.Buffers = {{"out", Bytes(18, 0xA5), Bytes(18, 1)}}};
  Bytes Found(18, 1);
  Found[9] = 0x2A;
  Found[16] = Found[17] = 0xA5;
  std::vector<Problem> Problems = compareWithExpected(L, {Found});
  ASSERT_EQ(Problems.size(), 1U);
  EXPECT_EQ(Problems[0].Kind, Verdict::WrongResult);
  EXPECT_EQ(Problems[0].Summary, "buffer out differs in 3 of 18 bytes, first at offset 9");
  EXPECT_EQ(Problems[0].Detail,
            "offset 8: expected 01 01 01 01 01 01 01 01, found 01 2a 01 01 01 01 01 01\n"
            "offset 16: expected 01 01, found a5 a5 (as before the launch)\n");
}

TEST(Compare, ShowsOnlyTheFirstDifferences) {
  Launch L{.Buffers = {{"out", Bytes(4096), Bytes(4096, 1)}}};
  EXPECT_EQ(llvm::StringRef(compareWithExpected(L, {Bytes(4096, 2)}).at(0).Detail).count('\n'), 4U);
}

} // namespace
} // namespace lanesmith
