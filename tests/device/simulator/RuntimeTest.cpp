// `printf` and `assert`, as nvcc calls them.

#include "tests/device/simulator/Harness.h"

#include "llvm/ADT/StringExtras.h"

using testing::HasSubstr;

namespace lanesmith::test {
namespace {

std::string text(const std::string &Name, llvm::StringRef Text) {
  std::string Bytes;
  for (unsigned char Each : Text)
    Bytes += llvm::utostr(Each) + ", ";
  return ".global .b8 " + Name + "[] = {" + Bytes + "0};";
}

/// `Values` stores them into `values`.
Launch printing(llvm::StringRef Format, const std::string &Values, Shape S = {1},
                const std::string &Then = "") {
  return kernel(".local .align 8 .b8 values[64];" + Values + R"({
      .param .b64 a; .param .b64 b; .param .b32 taken; cvta.global.u64 %d0, format;
      cvta.local.u64 %d1, values; st.param.b64 [a], %d0; st.param.b64 [b], %d1;
      call.uni (taken), vprintf, (a, b); ld.param.b32 %r0, [taken]; })" +
                    Then,
                S,
                ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 v);" +
                    text("format", Format) + text("word", "lanes"));
}

TEST(Printf, FormatsEachKindOfValue) {
  Launch L = printing("%d|%#06x|%-6.2f|%lld|%.4s|%c|%*hu|100%%|%n|%\n", R"(
      st.local.v2.u32 [values], {-3, 255}; st.local.f64 [values+8], 1.5; st.local.u64 [values+16], -5000000000;
      mov.u64 %d0, word; st.local.u64 [values+24], %d0; st.local.v2.u32 [values+32], {65, 3};
      st.local.u32 [values+40], 0x10007;)",
                      {1}, "st.global.u32 [%out], %r0;");
  EXPECT_EQ(simulate(L).Printed, "-3|0x00ff|1.50  |-5000000000|lane|A|  7|100%|%n|%\n");
  EXPECT_THAT(outputOf(L, 1), testing::ElementsAre(8));
}

TEST(Printf, PrintsOnceForEachThreadAndTheRunGoesOn) {
  Outcome Result = simulate(printing("%u ", "st.local.u32 [values], %index;", {2, 2},
                                     "red.global.add.u32 [%out], 1; st.shared.u32 [%smem], %t;"));
  EXPECT_EQ(Result.Printed, "0 1 2 3 ");
  EXPECT_EQ(verdict(Result), Verdict::Race);
  EXPECT_TRUE(Result.Buffers);
}

TEST(Printf, ChecksWhatItReads) {
  EXPECT_THAT(report(simulate(printing("%d", ""))), HasSubstr("reaches printf"));
  EXPECT_EQ(verdict(simulate(printing("%s", "st.local.u64 [values], 8;"))), Verdict::BadAccess);
}

TEST(Printf, KeepsOnlyTheFirstMebibyte) {
  std::string Printed = simulate(printing("%4000d", "st.local.u32 [values], 1;", {512})).Printed;
  EXPECT_EQ(Printed.substr(1 << 20), "\n[the rest is not shown]\n");
}

TEST(Assert, IsADeviceFaultWithItsTextThatComesFirst) {
  auto Run = [](const std::string &Failing) {
    return simulate(kernel(
        "st.shared.u32 [%smem], %t; setp.eq.u32 %p0, %t, " + Failing +
            "; mov.u64 %d0, condition; mov.u64 %d1, file; mov.u64 %d2, function;"
            "@%p0 call __assertfail, (%d0, %d1, 12, %d2, 1);",
        {32},
        ".extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, "
        ".param .b64 e);" +
            text("condition", "i < n") + text("file", "k.cu") + text("function", "void k()")));
  };
  Outcome Failed = Run("5");
  ASSERT_EQ(Failed.Problems.size(), 2U) << report(Failed);
  const Problem &First = Failed.Problems[0];
  EXPECT_EQ(First.Kind, Verdict::DeviceFault);
  EXPECT_EQ(First.Summary, "assertion failed: i < n");
  EXPECT_THAT(First.Detail, HasSubstr("at k.cu:12, in void k()"));
  EXPECT_TRUE(First.StoppedRun);
  EXPECT_EQ(First.Threads.at(0).Lanes, 1U << 5);
  EXPECT_EQ(Run("32").Problems.size(), 1U);
}

} // namespace
} // namespace lanesmith::test
