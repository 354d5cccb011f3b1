// Threads that wait for memory to change, and verdicts that must not depend on who runs first.

#include "tests/device/simulator/Harness.h"

#include "device/launch/Compare.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using testing::HasSubstr;

namespace lanesmith::test {
namespace {

std::string awaitCounter(const std::string &Least) {
  return "{ spin: ld.acquire.gpu.global.u32 %r0, [%out]; setp.lt.u32 %p0, %r0, " + Least +
         "; @%p0 bra spin; }";
}

const std::string Count = "red.release.gpu.global.add.u32 [%out], 1;";

TEST(Order, AReaderThatWaitsForTooFewRacesWhereverItIs) {
  for (Shape Size : {Shape{1, 4}, Shape{128}, Shape{1, 4, 2}})
    for (unsigned Reader = 0; Reader < 4; ++Reader)
      for (unsigned Writer = 0; Writer < 4; ++Writer)
        for (unsigned Awaited = 1; Awaited <= 3 && Writer != Reader; ++Awaited) {
          Launch L =
              kernel(formatv(R"(
              and.b32 %r1, %t, 31; setp.ne.u32 %p1, %r1, 0; @%p1 exit; shr.u32 %r1, %t, 5;
              add.u32 %r1, %r1, %cta; setp.eq.u32 %p1, %r1, {0}; @%p1 bra read;
              mad.wide.u32 %d0, %r1, 4, %out; st.global.u32 [%d0+4], 7; {1} exit;
              read: {2} ld.global.u32 %r2, [%out+{3}];)",
                             Reader, Count, awaitCounter(std::to_string(Awaited)), 4 + 4 * Writer),
                     Size);
          EXPECT_EQ(verdict(simulate(L)), Awaited == 3 ? Verdict::Pass : Verdict::Race) << L.Ptx;
        }
}

TEST(Order, AReaderRunsAsSoonAsItsWaitIsOver) {
  for (std::string Reader : {"0", "1"})
    for (std::string Awaited : {"1", "2"})
      EXPECT_EQ(
          verdict(simulate(kernel("setp.eq.u32 %p1, %cta, " + Reader + "; @%p1 bra read;" + Count +
                                      "st.global.u32 [%out+4], 7;" + Count + "exit; read:" +
                                      awaitCounter(Awaited) + "ld.global.u32 %r1, [%out+4];",
                                  {1, 2}))),
          Awaited == "2" ? Verdict::Pass : Verdict::Race);
}

TEST(Order, AnOutputThatOnlyOneOrderGivesIsWrong) {
  for (uint8_t Winner : {0, 2}) {
    Launch L = kernel("atom.global.exch.b32 %r0, [%out], %cta;", {1, 3});
    L.Buffers[0].Expected = L.Buffers[0].Initial;
    L.Buffers[0].Expected->front() = Winner;
    std::vector<Problem> Problems = judgeValues(L, simulate(L));
    ASSERT_EQ(verdictOf(Problems), Verdict::WrongResult);
    EXPECT_THAT(Problems[0].Detail, HasSubstr("depends on the order"));
  }
}

TEST(Order, AWaitOnAPlainLoadIsARaceWhoeverStarts) {
  for (std::string Reader : {"0", "1"})
    EXPECT_EQ(
        verdict(simulate(
            kernel("setp.ne.u32 %p1, %cta, " + Reader +
                       "; @%p1 st.global.u32 [%out], 1; @%p1 exit;"
                       "spin: ld.global.u32 %r0, [%out]; setp.eq.u32 %p0, %r0, 0; @%p0 bra spin;",
                   {1, 2}),
            {.StepBudget = 1'000'000})),
        Verdict::Race);
}

TEST(Spinning, ADeadlockIsReportedAtOnce) {
  const std::string Poll = "ld.relaxed.gpu.global.u32 %r0, [%out+8];";
  const std::string Loops[] = {
      Poll, "atom.global.cas.b32 %r0, [%out+8], 1, 2;", "ld.volatile.global.u32 %r0, [%out+8];",
      Poll + "nanosleep.u32 %r1; shl.b32 %r1, %r1, 1; min.u32 %r1, %r1, 256;",
      "bar.sync 0; @%first " + Poll +
          "@%first st.shared.u32 [%smem], %r0; bar.sync 0; ld.shared.u32 %r0, [%smem];"};
  for (const std::string &Loop : Loops) {
    Outcome Result = simulate(kernel(
        "mov.u32 %r1, 1; spin:" + Loop + "setp.eq.u32 %p0, %r0, 0; @%p0 bra spin;", {64, 3}));
    EXPECT_EQ(verdict(Result), Verdict::BarrierError) << Loop;
    EXPECT_THAT(report(Result), HasSubstr("for a change at offset 8 of buffer out")) << Loop;
    EXPECT_LT(Result.Counts.WarpInstructions, 2000U) << Loop;
  }
}

TEST(Spinning, AWaitThatGivesUpIsNoDeadlock) {
  for (std::string Step : {"add.u32 %r1, %r1, 1;", "mov.u32 %r1, %clock;"})
    EXPECT_EQ(report(simulate(
                  kernel("mov.u32 %r1, 0; spin: ld.relaxed.gpu.global.u32 %r0, [%out];" + Step +
                             "add.u32 %r0, %r0, %r1; setp.lt.u32 %p0, %r0, 3000; @%p0 bra spin;",
                         {32, 2}))),
              "");
}

TEST(Spinning, TheOthersStartBeforeABusyWaitGivesUp) {
  for (std::string Step :
       {"mov.u32 %r1, %clock;", "add.u32 %r1, %r1, 5; st.global.u32 [%mine+8], %r1;"})
    EXPECT_EQ(
        report(simulate(kernel(
            "mov.u32 %r1, 0;" + Count + "spin: ld.relaxed.gpu.global.u32 %r0, [%out];" + Step +
                "setp.gt.u32 %p0, %r1, 100000; @%p0 trap; setp.lt.u32 %p0, %r0, 3; @%p0 bra spin;",
            {1, 3}))),
        "");
}

TEST(Spinning, AGridBarrierNeedsRoomForEveryCta) {
  auto Barrier = [](uint32_t Ctas) {
    return report(simulate(kernel("@!%first bra end;" + Count + awaitCounter(std::to_string(Ctas)) +
                                      "end: bar.sync 0;",
                                  {1024, Ctas})));
  };
  EXPECT_EQ(Barrier(20), "");
  EXPECT_THAT(Barrier(400), HasSubstr("80 more CTAs cannot start"));
}

TEST(Spinning, CtasMayWaitForEarlierOnesInAGridOfAnySize) {
  EXPECT_THAT(outputOf(kernel("@!%first exit;" + awaitCounter("%cta") +
                                  "ld.global.u32 %r1, [%out+4]; add.u32 %r1, %r1, 2;"
                                  "st.global.u32 [%out+4], %r1;" +
                                  Count,
                              {1024, 400}),
                       2),
              testing::ElementsAre(400, 800));
}

TEST(Volatile, IsRelaxedInSharedMemoryOnlyIfALoopWaitsOnIt) {
  const std::string Raise = "setp.eq.u32 %p0, %t, 32; @%first st.shared.u32 [%smem], 0; bar.sync 0;"
                            "@%p0 st.volatile.shared.u32 [%smem], 1; mov.u32 %r1, 0;"
                            "again: ld.volatile.shared.u32 %r0, [%smem]; add.u32 %r1, %r1, 1;";
  EXPECT_EQ(report(simulate(kernel(Raise + "setp.eq.u32 %p0, %r0, 0; @%p0 bra again;", {64}))), "");

  Launch Counted = kernel(Raise + "setp.lt.u32 %p0, %r1, 3; @%p0 bra again;", {64});
  Outcome Result = simulate(Counted);
  ASSERT_EQ(verdict(Result), Verdict::Race);
  EXPECT_TRUE(Result.Problems[0].Race->First.Volatile);
  EXPECT_EQ(report(simulate(Counted, {.TrustVolatile = true})), "");
}

} // namespace
} // namespace lanesmith::test
