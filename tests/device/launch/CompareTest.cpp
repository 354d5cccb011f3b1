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

/// An f16 from -2 to 1, and then a guard byte.
Launch bounded(const Bytes &Expected) {
  return {.Buffers = {{"out",
                       Bytes(3),
                       Expected,
                       false,
                       {{"sum", NumberType::F16, 0, 1}},
                       Bytes{0, 0xC0, 0},
                       Bytes{0, 0x3C, 0}}}};
}

TEST(Compare, ASpanAcceptsItsBoundsAndTheRestStaysExact) {
  Launch L = bounded({0, 0, 7});
  for (const Bytes &Inside : {Bytes{0, 0xC0, 7}, Bytes{0, 0x80, 7}, Bytes{0, 0x3C, 7}})
    EXPECT_TRUE(compareWithExpected(L, {Inside}).empty());
  for (const Bytes &Outside : {Bytes{1, 0xC0, 7}, Bytes{1, 0x3C, 7}, Bytes{0, 0x7E, 7}})
    EXPECT_EQ(compareWithExpected(L, {Outside}).size(), 1U);
  std::vector<Problem> Problems = compareWithExpected(L, {{0, 0x40, 8}});
  ASSERT_EQ(Problems.size(), 2U);
  EXPECT_EQ(Problems[0].Detail,
            "element 0: expected -2 (0xc000) to 1 (0x3c00), found 2 (0x4000)\n");
  EXPECT_EQ(Problems[1].Summary, "buffer out differs in 1 of 3 bytes, first at offset 2");
}

TEST(Compare, OnlyExactDifferencesThatHangOnAnApproximationAreUnsupported) {
  auto VerdictOn = [](const Bytes &Found, const Bytes &Approximate) {
    return verdictOf(judgeValues(
        bounded({0, 0, 7}), {.Buffers = std::vector<Bytes>{Found}, .Approximate = {Approximate}}));
  };
  EXPECT_EQ(VerdictOn({0, 0x3C, 7}, {1, 1, 1}), Verdict::Pass);
  EXPECT_EQ(VerdictOn({0, 0x40, 7}, {1, 1, 1}), Verdict::WrongResult);
  EXPECT_EQ(VerdictOn({0, 0, 8}, {0, 0, 1}), Verdict::Unsupported);
  EXPECT_EQ(VerdictOn({0, 0, 8}, {1, 1, 0}), Verdict::WrongResult);
}

TEST(Compare, AValueOutOfBoundsDiffersFromOneWithin) {
  EXPECT_EQ(compareWithExpected(bounded({0, 0x40, 7}), {{0, 0, 7}}).size(), 1U);
}

} // namespace
} // namespace lanesmith
