// What the instructions that involve more than one lane, or memory, compute.

#include "tests/device/simulator/Harness.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using testing::Each;
using testing::ElementsAre;

namespace lanesmith::test {
namespace {

/// What each thread has in %r0 after `Code`.
std::vector<uint32_t> resultOf(const std::string &Code, Shape S = {}) {
  return outputOf(kernel(Code + "st.global.u32 [%mine], %r0;", S), S.Threads * S.Ctas);
}

TEST(Collective, ShufflesWithinSegments) {
  // As the CUDA guide has it: a segment is like a warp of its own, except that a butterfly may read
  // from an earlier one.
  for (int Width : {32, 8, 1})
    for (int Amount : {0, 1, 5, 12, 31}) {
      auto Check = [&](const std::string &Mode, auto Source) {
        std::string Code =
            formatv("shfl.sync.{0}.b32 %r0|%p0, %t, {1}, {2}, -1; @!%p0 add.u32 %r0, %r0, 100;",
                    Mode, Amount + 64, (32 - Width) << 8 | (Mode == "up" ? 0 : 31));
        EXPECT_EQ(resultOf(Code),
                  tabulate(32, [&](int Lane) { return Source(Lane).value_or(Lane + 100); }))
            << Code;
      };
      auto If = [](bool Valid, int Lane) { return Valid ? std::optional(Lane) : std::nullopt; };
      Check("up", [&](int Lane) { return If(Lane % Width >= Amount, Lane - Amount); });
      Check("down", [&](int Lane) { return If(Lane % Width + Amount < Width, Lane + Amount); });
      Check("bfly",
            [&](int Lane) { return If((Lane ^ Amount) / Width <= Lane / Width, Lane ^ Amount); });
      Check("idx", [&](int Lane) { return If(true, Lane / Width * Width + Amount % Width); });
    }
}

TEST(Collective, LanesMeetFromDifferentInstructions) {
  EXPECT_EQ(resultOf("setp.lt.u32 %p0, %t, 16; add.u32 %r1, %t, 100; @%p0 bra low;"
                     "shfl.sync.bfly.b32 %r2, %r1, 16, 31, -1; mov.u32 %r0, %r2; bra end;"
                     "low: shfl.sync.bfly.b32 %r0, %t, 16, 31, -1; end:"),
            tabulate(32, [](uint32_t T) { return T < 16 ? T + 116 : T - 16; }));
}

TEST(Collective, DisjointMasksShareAnInstruction) {
  EXPECT_EQ(resultOf("and.b32 %r1, %t, 28; shl.b32 %r1, 15, %r1; redux.sync.add.u32 %r0, %t, %r1;"),
            tabulate(32, [](uint32_t T) { return T / 4 * 16 + 6; }));
}

TEST(Collective, VotesAndReductions) {
  const std::pair<std::string, uint32_t> Cases[] = {
      {"vote.sync.ballot.b32 %r0, !%first, -1;", 0xFFFFE},
      {"vote.sync.all.pred %p0, !%first, -1; selp.u32 %r0, 1, 0, %p0;", 0},
      {"vote.sync.any.pred %p0, %first, -1; selp.u32 %r0, 1, 0, %p0;", 1},
      {"vote.sync.uni.pred %p0, %first, -1; selp.u32 %r0, 1, 0, %p0;", 0},
      {"setp.gt.u32 %p0, %t, 50; vote.sync.uni.pred %p0, %p0, -1; selp.u32 %r0, 1, 0, %p0;", 1},
      {"activemask.b32 %r0;", 0xFFFFF},
      {"redux.sync.add.s32 %r0, %r1, -1;", 130},
      {"redux.sync.min.s32 %r0, %r1, -1;", -3},
      {"redux.sync.max.s32 %r0, %r1, -1;", 16},
      {"redux.sync.min.u32 %r0, %r1, -1;", 0},
      {"redux.sync.max.u32 %r0, %r1, -1;", -1},
      {"redux.sync.or.b32 %r0, %t, -1;", 31},
      {"or.b32 %r1, %t, 64; redux.sync.and.b32 %r0, %r1, -1;", 64},
      {"shl.b32 %r1, 3, %t; redux.sync.xor.b32 %r0, %r1, -1;", 0x100001},
      {"match.all.sync.b32 %r0, %cta, -1;", 0xFFFFF},
      {"match.all.sync.b32 %r0|%p0, %t, -1; @%p0 mov.u32 %r0, 9;", 0},
      {"elect.sync %r1|%p0, -1; vote.sync.ballot.b32 %r0, %p0, -1; shr.u32 %r0, %r0, %r1;", 1}};
  for (const auto &[Code, Expected] : Cases)
    EXPECT_THAT(resultOf("sub.s32 %r1, %t, 3;" + Code, {20}), Each(Expected)) << Code;
  EXPECT_EQ(
      resultOf("and.b32 %r1, %t, 3; mov.b64 %d0, {%cta, %r1}; match.any.sync.b64 %r0, %d0, -1;"),
      tabulate(32, [](uint32_t T) { return 0x11111111U << T % 4; }));
}

TEST(Collective, FloatReductions) {
  auto Reduced = [](const std::string &How) {
    return resultOf("cvt.rn.f32.u32 %r1, %t; neg.f32 %r1, %r1; @%first mov.b32 %r1, 0x7FC00000;"
                    "redux.sync." +
                        How + ".f32 %r0, %r1, -1;",
                    {.Target = "sm_100a"});
  };
  EXPECT_THAT(Reduced("max"), Each(std::bit_cast<uint32_t>(-1.0F)));
  EXPECT_THAT(Reduced("max.abs"), Each(std::bit_cast<uint32_t>(31.0F)));
  EXPECT_THAT(Reduced("min.NaN"), Each(0x7FFFFFFFU));
}

TEST(Barrier, ReducesOverTheLiveThreads) {
  std::string Votes = "setp.lt.u32 %p0, %t, 40;";
  EXPECT_THAT(resultOf(Votes + "bar.red.popc.u32 %r0, 0, !%p0;", {70}), Each(30U));
  EXPECT_THAT(resultOf(Votes + "bar.red.and.pred %p1, 1, 64, %p0; selp.u32 %r0, 1, 2, %p1;", {64}),
              Each(2U));
  EXPECT_THAT(
      resultOf(Votes + "barrier.red.or.pred %p1, 0, %first; selp.u32 %r0, 1, 2, %p1;", {70}),
      Each(1U));
}

TEST(Barrier, DoesNotWaitForExitedThreads) {
  for (std::string Barrier :
       {"bar.sync 0;", "bar.sync 1, 96;", "barrier.cluster.arrive; barrier.cluster.wait;"})
    EXPECT_THAT(
        outputOf(kernel("st.shared.u32 [%own], %t; setp.ge.u32 %p0, %t, 3; @%p0 exit;" + Barrier +
                            "ld.shared.u32 %r0, [%own+320]; st.global.u32 [%mine], %r0;",
                        {96}),
                 4),
        ElementsAre(80, 81, 82, 0));
}

TEST(Barrier, ProducerAndConsumerTakeTurns) {
  EXPECT_THAT(outputOf(kernel(R"(
      and.b32 %r2, %t, 31; mad.lo.u32 %r2, %r2, 4, %smem; mov.u32 %r0, 0; mov.u32 %r1, 1;
      setp.ge.u32 %p0, %t, 32;
    again:
      @%p0 st.shared.u32 [%r2], %r1;
      @%p0 bar.arrive 1, 64;
      @%p0 bar.sync 2, 64;
      @!%p0 bar.sync 1, 64;
      @!%p0 ld.shared.u32 %r3, [%r2];
      @!%p0 bar.arrive 2, 64;
      @!%p0 add.u32 %r0, %r0, %r3;
      add.u32 %r1, %r1, 1; setp.le.u32 %p1, %r1, 10; @%p1 bra again;
      st.global.u32 [%mine], %r0;)",
                              {64}),
                       32),
              Each(55U));
}

TEST(Matrix, LoadsStoresAndTransposes) {
  // Element N of shared memory holds N, and lane L names row 31 - L.
  std::string Rows = "xor.b32 %r8, %t, 31; mad.lo.u32 %r8, %r8, 16, %smem;";
  std::string Fill =
      "mad.lo.u32 %r1, %t, 0x20002, 0x10000; st.shared.u32 [%own], %r1; bar.sync 0;" + Rows;
  auto Element = [](uint32_t Matrix, uint32_t Row, uint32_t Column) {
    return (31 - 8 * Matrix - Row) * 8 + Column;
  };
  for (uint32_t Matrix : {0, 3})
    for (bool Transposed : {false, true}) {
      auto Expected = tabulate(32, [&](uint32_t Lane) {
        uint32_t R = Lane / 4, C = Lane % 4 * 2;
        return Transposed ? Element(Matrix, C, R) | Element(Matrix, C + 1, R) << 16
                          : Element(Matrix, R, C) | Element(Matrix, R, C + 1) << 16;
      });
      std::string Form =
          formatv("matrix.sync.aligned.m8n8.x4{0}.shared.b16 ", Transposed ? ".trans" : "");
      std::string Load =
          Fill + "setp.ge.u32 %p0, %t, 32; @%p0 exit; ld" + Form + "{%r4, %r5, %r6, %r7}, [%r8];";
      auto Run = [](const std::string &Code) {
        return outputOf(kernel(Code + "st.global.u32 [%mine], %r0;", {128}), 32);
      };
      EXPECT_EQ(Run(Load + formatv("mov.b32 %r0, %r{0};", 4 + Matrix).str()), Expected);
      EXPECT_EQ(Run(Load + "st" + Form +
                    "[%r8+512], {%r4, %r5, %r6, %r7}; bar.sync 0; ld.shared.u32 %r0, [%own+640];"),
                tabulate(32, [](uint32_t T) { return (T + 32) * 0x20002 + 0x10000; }));
      EXPECT_EQ(
          Run(Load +
              formatv("ldmatrix.sync.aligned.m8n8.x4{0}.shared.b16 {{%r4, %r5, %r6, %r7}, [%r8];"
                      "movmatrix.sync.aligned.m8n8.trans.b16 %r0, %r{1};",
                      Transposed ? "" : ".trans", 4 + Matrix)
                  .str()),
          Expected);
    }
}

TEST(Memory, MovesMatricesOfBytes) {
  // Each byte of the 16 rows holds its own offset, so its digits are its row and its column.
  const std::string Code = R"(
      mul.lo.u32 %r1, %t, 0x04040404; add.u32 %r1, %r1, 0x03020100; st.shared.u32 [%own], %r1;
      add.u32 %r1, %r1, 0x80808080; st.shared.u32 [%own+128], %r1; bar.sync 0;
      mad.lo.u32 %r8, %t, 16, %smem;
      ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8 {%r4, %r5}, [%r8];
      mul.lo.u32 %r1, %t, 0x04040404; add.u32 %r1, %r1, 0x03020100;
      stmatrix.sync.aligned.m16n8.x1.trans.shared.b8 [%r8+256], {%r1}; bar.sync 0;
      ld.shared.u32 %r6, [%own+256];)";
  auto Some = [&](const std::string &Name) {
    auto All = resultOf(Code + "mov.b32 %r0, " + Name + ";", {.Target = "sm_100a"});
    return std::vector{All[0], All[1], All[2], All[4], All[31]};
  };
  EXPECT_THAT(Some("%r4"), ElementsAre(0x30201000, 0x70605040, 0xB0A09080, 0x31211101, 0xF7E7D7C7));
  EXPECT_THAT(Some("%r5"), ElementsAre(0x38281808, 0x78685848, 0xB8A89888, 0x39291909, 0xFFEFDFCF));
  // Byte B of lane L holds 4L + B.
  EXPECT_THAT(Some("%r6"), ElementsAre(0x30201000, 0x70605040, 0x32221202, 0x31211101, 0x7F6F5F4F));
}

TEST(Memory, ExtendsPacksAndUnpacks) {
  for (std::string Space : {"shared", "local", "global"})
    EXPECT_THAT(
        outputOf(kernel(substitute(R"(
        .local .align 16 .b8 local[16]; mov.u64 %d0, $; cvta.$.u64 %d1, %d0;
        mov.b16 %h0, 0x1280; mov.b16 %h1, 0x7F;
        st.$.v4.b8 [%d0], {%h0, %h1, %h1, %h0}; st.v2.b16 [%d1+4], {%h0, %h1};
        ld.$.s8 %r0, [%d0]; ld.u8 %r1, [%d1]; ld.v2.s16 {%r2, %r3}, [%d1]; ld.$.s32 %d2, [%d0]; ld.b64 %d3, [%d1];
        st.global.v4.b32 [%out], {%r0, %r1, %r2, %r3}; st.global.v2.b64 [%out+16], {%d2, %d3};)",
                                   "$", Space),
                        {1}, ".global .align 16 .b8 global[16]; .shared .align 16 .b8 shared[16];"),
                 8),
        ElementsAre(0xFFFFFF80, 0x80, 0x7F80, 0xFFFF807F, 0x807F7F80, 0xFFFFFFFF, 0x807F7F80,
                    0x007F1280))
        << Space;
}

TEST(Memory, OneGenericAccessReachesSeveralSpaces) {
  EXPECT_EQ(resultOf(R"(
      .local .align 4 .b8 a[4]; cvta.local.u64 %d0, a; cvt.u64.u32 %d1, %own; cvta.shared.u64 %d1, %d1;
      rem.u32 %r1, %t, 3; setp.eq.u32 %p0, %r1, 1; @%p0 mov.u64 %d0, %d1; setp.eq.u32 %p0, %r1, 2; @%p0 mov.u64 %d0, %mine;
      st.u32 [%d0], %t; ld.u32 %r0, [%d0];
      isspacep.local %p0, %d0; @%p0 add.u32 %r0, %r0, 100; isspacep.shared %p0, %d0; @%p0 add.u32 %r0, %r0, 200;
      isspacep.global %p0, %d0; @%p0 add.u32 %r0, %r0, 300;)"),
            tabulate(32, [](uint32_t T) { return T + 100 * (T % 3 + 1); }));
}

TEST(Memory, ReachesThePeersOfACluster) {
  EXPECT_EQ(resultOf(R"(
      st.shared.u32 [%own], %index; barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;
      cvt.u64.u32 %d0, %own; cvta.shared.u64 %d0, %d0; and.b32 %r1, %t, 3; mapa.u64 %d0, %d0, %r1; ld.u32 %r0, [%d0];
      getctarank.u64 %r1, %d0; mad.lo.u32 %r0, %r1, 1000, %r0; barrier.cluster.arrive; barrier.cluster.wait;)",
                     {8, 8, 4}),
            tabulate(64, [](uint32_t N) { return N / 32 * 32 + N % 4 * 1008 + N % 8; }));
}

TEST(Memory, CountsBankConflicts) {
  struct Case {
    const char *Load;
    unsigned Stride;
    uint64_t Wavefronts, Conflicts;
  };
  for (Case C : std::initializer_list<Case>{
           {"ld.shared.u32 %r0", 4, 1, 0},
           {"ld.shared.u32 %r0", 0, 1, 0},
           {"ld.shared.u32 %r0", 8, 2, 1},
           {"ld.shared.u32 %r0", 12, 1, 0},
           {"ld.shared.u32 %r0", 32, 8, 7},
           {"ld.shared.u8 %r0", 2, 1, 0},
           {"ld.shared.u64 %d0", 8, 2, 0},
           {"ld.shared.u64 %d0", 16, 4, 2},
           {"ld.shared.v2.u64 {%d0, %d1}", 16, 4, 0},
           {"ld.shared.v2.u64 {%d0, %d1}", 32, 8, 4},
           {"ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r0, %r2}", 16, 2, 0},
           {"ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}", 128, 8, 7}}) {
    Counters Counts =
        simulate(kernel(formatv("mad.lo.u32 %r1, %t, {0}, %smem; {1}, [%r1];", C.Stride, C.Load)))
            .Counts;
    EXPECT_EQ(std::pair(Counts.SharedWavefronts, Counts.BankConflicts),
              std::pair(C.Wavefronts, C.Conflicts))
        << C.Load << " by " << C.Stride;
  }
}

TEST(Atomic, Updates) {
  struct Case {
    const char *Operation;
    uint32_t Before, Operand, After;
  };
  for (Case C :
       std::initializer_list<Case>{{"add.u32", ~0U, 3, 2},
                                   {"min.s32", 1, ~0U, ~0U},
                                   {"min.u32", 1, ~0U, 1},
                                   {"max.s32", 1, ~0U, 1},
                                   {"max.u32", 1, ~0U, ~0U},
                                   {"inc.u32", 4, 5, 5},
                                   {"inc.u32", 5, 5, 0},
                                   {"dec.u32", 0, 5, 5},
                                   {"dec.u32", 6, 5, 5},
                                   {"dec.u32", 5, 5, 4},
                                   {"and.b32", 6, 3, 2},
                                   {"or.b32", 6, 3, 7},
                                   {"xor.b32", 6, 3, 5},
                                   {"exch.b32", 6, 3, 3},
                                   {"add.f32", 0x3F800000, 0x40000000, 0x40400000},
                                   {"add.f32", 1, 1, 0},
                                   {"add.noftz.f16x2", 0x3C000001, 0x40000001, 0x42000002}})
    EXPECT_THAT(
        outputOf(
            kernel(
                formatv(
                    "st.global.u32 [%out], {0}; mov.u32 %r1, {1}; atom.global.{2} %r0, [%out], %r1;"
                    "st.global.u32 [%out+4], %r0;",
                    C.Before, C.Operand, C.Operation),
                {1}),
            2),
        ElementsAre(C.After, C.Before))
        << C.Operation;
  EXPECT_THAT(resultOf("st.shared.u32 [%own], 1; red.shared.add.f32 [%own], 0f00000001; "
                       "ld.shared.u32 %r0, [%own];"),
              Each(2U));
  EXPECT_THAT(
      outputOf(
          kernel("atom.global.cas.b64 %d0, [%out], 1, 7; atom.global.cas.b64 %d0, [%out+8], 0, 9;"
                 "mov.f32 %r0, 1.0; red.global.add.v2.f32 [%out+16], {%r0, %r0};",
                 {2}),
          6),
      ElementsAre(0, 0, 9, 0, 0x40000000, 0x40000000));
}

TEST(Atomic, SpinLockAmongLanesWarpsAndCtas) {
  EXPECT_THAT(outputOf(kernel(R"(
    take:
      atom.acquire.gpu.global.cas.b32 %r0, [%out], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra take;
      ld.global.u32 %r1, [%out+4]; add.u32 %r1, %r1, 1; st.global.u32 [%out+4], %r1;
      st.release.gpu.global.u32 [%out], 0;)",
                              {40, 3}),
                       2),
              ElementsAre(0, 120));
}

TEST(Atomic, BarrierAcrossTheGrid) {
  EXPECT_EQ(resultOf(R"(
      st.global.u32 [%mine+4096], %index; bar.sync 0; @!%first bra joined;
      fence.acq_rel.gpu; red.global.add.u32 [%out+8188], 1;
    wait:
      ld.acquire.gpu.global.u32 %r1, [%out+8188]; setp.lt.u32 %p0, %r1, 8; @%p0 bra wait;
    joined:
      bar.sync 0; xor.b32 %r1, %index, 511; mad.wide.u32 %d0, %r1, 4, %out; ld.global.u32 %r0, [%d0+4096];)",
                     {64, 8}),
            tabulate(512, [](uint32_t N) { return 511 - N; }));
}

TEST(Atomic, TheLastToArriveMayReadAllAndResetTheCounter) {
  EXPECT_THAT(outputOf(kernel(R"(
      st.global.u32 [%mine+8], %index; atom.acq_rel.gpu.global.add.u32 %r0, [%out], 1;
      setp.ne.u32 %p0, %r0, 1023; @%p0 exit;
      ld.global.u32 %r1, [%out+36]; st.global.v2.u32 [%out], {0, %r1};)",
                              {128, 8}),
                       2),
              ElementsAre(0, 7));
}

TEST(Memory, VolatileAndSkippingAccessesMoveTheSameValues) {
  EXPECT_THAT(outputOf(kernel(R"(
      st.volatile.shared.v2.b16 [%smem], {0x8001, 2}; st.volatile.shared.u32 [%smem+4], 3;
      ld.volatile.shared.v2.s16 {%r0, %r1}, [%smem]; ld.volatile.shared.u64 %d0, [%smem];
      st.global.u32 [%out+8], 9; st.global.v8.b32 [%out], {%r0, %r1, _, 4, 5, 6, 7, 8};
      st.global.u64 [%out+16], %d0;)",
                              {.Threads = 1, .Target = "sm_100"}),
                       6),
              ElementsAre(0xFFFF8001, 2, 9, 4, 0x28001, 3));
}

TEST(Control, DivergentLoopsReconverge) {
  EXPECT_EQ(
      resultOf(
          "mov.u32 %r0, 0; mov.u32 %r1, 0; again: add.u32 %r0, %r0, %r1; add.u32 %r1, %r1, 1;"
          "setp.le.u32 %p0, %r1, %t; @%p0 bra again; activemask.b32 %r1; sub.u32 %r0, %r0, %r1;"),
      tabulate(32, [](uint32_t T) { return T * (T + 1) / 2 + 1; }));
}

TEST(Control, BranchesByTable) {
  EXPECT_EQ(resultOf("mov.u32 %r0, 0; rem.u32 %r1, %t, 3; table: .branchtargets two, one, none; "
                     "brx.idx %r1, table;"
                     "two: add.u32 %r0, %r0, 1; one: add.u32 %r0, %r0, 1; none:"),
            tabulate(32, [](uint32_t T) { return 2 - T % 3; }));
}

TEST(SpecialRegisters, DescribeTheLaunch) {
  // The last thread of the last CTA.
  const std::pair<std::string, uint32_t> Cases[] = {{"tid.x", 4},
                                                    {"tid.y", 3},
                                                    {"tid.z", 1},
                                                    {"ntid.x", 5},
                                                    {"ntid.z", 2},
                                                    {"ctaid.x", 3},
                                                    {"ctaid.y", 5},
                                                    {"nctaid.y", 6},
                                                    {"clusterid.x", 1},
                                                    {"clusterid.y", 2},
                                                    {"nclusterid.y", 3},
                                                    {"cluster_ctaid.y", 1},
                                                    {"cluster_nctaid.x", 2},
                                                    {"cluster_ctarank", 3},
                                                    {"cluster_nctarank", 4},
                                                    {"laneid", 7},
                                                    {"lanemask_eq", 0x80},
                                                    {"lanemask_lt", 0x7F},
                                                    {"lanemask_le", 0xFF},
                                                    {"lanemask_gt", ~0xFFU},
                                                    {"lanemask_ge", ~0x7FU},
                                                    {"dynamic_smem_size", SharedBytes}};
  std::string Body = "add.u32 %r0, %t, %cta;";
  for (const char *Index : {"%tid.y", "%tid.z", "%ctaid.y"})
    Body += formatv("mov.u32 %r1, {0}; add.u32 %r0, %r0, %r1;", Index);
  Body += "setp.ne.u32 %p0, %r0, 16; @%p0 exit;";
  for (size_t N = 0; N < std::size(Cases); ++N)
    Body += formatv("mov.u32 %r0, %{0}; st.global.u32 [%out+{1}], %r0;", Cases[N].first, 4 * N);
  Launch L = kernel(Body);
  L.Kernels[0].Block = {5, 4, 2};
  L.Kernels[0].Grid = {4, 6, 1};
  L.Kernels[0].Cluster = {2, 2, 1};
  EXPECT_EQ(outputOf(L, std::size(Cases)),
            tabulate(std::size(Cases), [&](uint32_t N) { return Cases[N].second; }));
}

TEST(SpecialRegisters, TheClockCountsInstructions) {
  EXPECT_THAT(resultOf("mov.u64 %d0, %clock64; cvt.u32.u64 %r1, %d0; mov.u32 %r0, %clock; sub.u32 "
                       "%r0, %r0, %r1;",
                       {64}),
              Each(2U));
}

} // namespace
} // namespace lanesmith::test
