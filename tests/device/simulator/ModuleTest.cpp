// Syntax, variables, calls, whole launches and the wording of reports.

#include "tests/device/simulator/Harness.h"

#include "device/launch/Compare.h"
#include "device/launch/LaunchFile.h"

#include "llvm/ADT/StringExtras.h"

#include <fstream>

using testing::ElementsAre;
using testing::HasSubstr;

namespace lanesmith::test {
namespace {

TEST(Syntax, ScopesShadowRegistersAndLabels) {
  std::string Inner =
      "{ .reg .b32 %r<2>, n; .reg.pred p; mov.u32 n, 3; mov.u32 %r0, 0;"
      "again: add.u32 %r0, %r0, n; sub.u32 n, n, 1; setp.ne.u32 p, n, 0; @p bra again;"
      "{ add.u32 %r2, %r2, %r0; } }";
  EXPECT_THAT(outputOf(kernel("mov.u32 %r0, 7; mov.u32 %r2, 0;" + Inner + Inner +
                              "st.global.v2.u32 [%out], {%r0, %r2};"),
                       2),
              ElementsAre(7, 12));
}

TEST(Syntax, ConstantsAndVectorRegisters) {
  EXPECT_THAT(outputOf(kernel(R"(
      .reg .v4 .b32 v; /* a comment; with { noise */ .pragma "nounroll";
      mov.b32 v.x, 0x10U + 010 * 0b11; mov.b32 v.y, -(1 << 4) | WARP_SZ / 8; mov.f32 v.z, -1.5e-0; mov.b32 v.a, 0f3F800000;
      st.global.v4.b32 [%out + 2*8 + -16], v; // the end)"),
                       4),
              ElementsAre(40, 0xFFFFFFF4, 0xBFC00000, 0x3F800000));
}

TEST(Syntax, InitialisedVariables) {
  std::string Declarations = R"(
      .const .align 4 .s16 table[2][2] = {{1, -2}, {3}};
      .visible .global .f32 halves[] = {0.5, 0f3E800000};
      .global .u32 zeros[2];
      .global .u64 pointers[2] = {generic(table) + 4, halves};
      .global .align 8 .u8 spelt[8] = {0xFF(halves), 0xFF00(halves), 0xFF0000(halves), 0xFF000000(halves),
          0xFF00000000(halves), 0xFF0000000000(halves), 0xFF000000000000(halves), 0xFF00000000000000(halves)};)";
  EXPECT_THAT(outputOf(kernel(R"(
      ld.const.s16 %r0, [table+2]; ld.global.u64 %d0, [pointers]; ld.u32 %r1, [%d0];
      ld.u64 %d0, [spelt]; ld.global.u32 %r2, [%d0+4]; ld.global.u32 %r3, zeros[1];
      st.global.v4.u32 [%out], {%r0, %r1, %r2, %r3};)",
                              {}, Declarations),
                       4),
              ElementsAre(0xFFFFFFFE, 3, 0x3E800000, 0));
}

TEST(Syntax, WhatIsNotUnderstoodIsUnsupported) {
  const std::pair<std::string, std::string> Cases[] = {
      {"vadd.u32.u32.u32 %r0, %t, %t;",
       "line 20: `vadd.u32.u32.u32`: the simulator does not know this instruction"},
      {"tex.1d.v4.s32.s32 {%r0, %r1, %r2, %r3}, [%d0, {%t}];", "`tex.1d.v4.s32.s32`"},
      {"add.novel.u32 %r0, %t, 1;", "does not know `.novel` here"},
      {"add.u128 %r0, %t, 1;", "with this type"},
      {"add.u64 %d0, %t, 1;", "register `%t` does not have the operand's type"},
      {"add.u32 %r16, %t, 1;", "expected a declared register, found `%r16`"},
      {"add.u32 %r0, %t;", "expected `,`"},
      {"mov.u32 %r0, %envreg3;", "`%envreg3` is neither declared nor a special register"},
      {".reg .b32 a.q; mov.u32 %r0, a.q;", "`a.q` is neither declared"},
      {".global .b32 x[2][0] = {{1}};", "an inner dimension of an array is empty"},
      {"bra nowhere;", "line 20: label `nowhere` is not defined"},
      {".novelty 3;", "line 20: expected a directive that the simulator knows, found `.novelty`"},
      {".reg .b32 x<4000000000>;", "more than 4194304 registers"},
      {".local .b8 x[4000000];", "a frame is larger"},
      {std::string(200000, '{'), "nested more than 256 deep"},
      {"mov.u32 %r0, " + std::string(200000, '(') + ";", "nested too deeply"},
      {"{", "found the end of the text"}};
  for (const auto &[Code, Reason] : Cases) {
    Outcome Result = simulate(kernel(Code));
    EXPECT_EQ(verdict(Result), Verdict::Unsupported);
    EXPECT_THAT(report(Result), HasSubstr(Reason));
    EXPECT_FALSE(Result.Buffers);
  }
}

TEST(Call, PassesByteArraysBothWays) {
  std::string Swap = R"(
    .func (.param .align 8 .b8 result[16]) swap(.param .align 8 .b8 pair[16], .param .b32 which) {
      .reg .b16 %h; .reg .b32 %r; .reg .b64 %d<3>;
      ld.param.b64 %d0, [pair]; st.param.b64 [result+8], %d0;
      mov.u64 %d1, pair; ld.param.u32 %r, [which]; cvt.u64.u32 %d2, %r; add.u64 %d1, %d1, %d2;
      ld.local.u8 %h, [%d1+8]; st.param.b8 [result+1], %h;
      ret;
    })";
  std::string Call = R"({
      .param .align 8 .b8 in[16]; .param .b32 which; .param .align 8 .b8 back[16];
      st.param.v2.b32 [in], {%t, 1000}; st.param.b16 [in+8], 0x0705; and.b32 %r3, %t, 1; st.param.b32 [which], %r3;
      call.uni (back), swap, (in, which);
      ld.param.v2.b32 {%r0, %r1}, [back+8]; ld.param.u8 %r2, [back+$];
    } add.u32 %r0, %r0, %r1; mad.lo.u32 %r0, %r2, 100, %r0; st.global.u32 [%mine], %r0;)";
  EXPECT_EQ(outputOf(kernel(substitute(Call, "$", "1"), {}, Swap), 32),
            tabulate(32, [](uint32_t T) { return 1000 + T + (T % 2 ? 700 : 500); }));
  EXPECT_THAT(report(simulate(kernel(substitute(Call, "$", "0"), {}, Swap))),
              HasSubstr("it comes from result,"));
}

TEST(Call, AnArgumentIsNotLeftOverFromTheLastCall) {
  std::string Store = ".func store(.param .b64 to, .param .b32 x) { .reg .b32 %r; .reg .b64 %d;"
                      "ld.param.b64 %d, [to]; ld.param.b32 %r, [x]; st.global.b32 [%d], %r; ret; }";
  std::string Call =
      "{ .param .b64 a; .param .b32 b; st.param.b64 [a], %mine; $ call store, (a, b); }";
  EXPECT_THAT(
      report(simulate(kernel(
          substitute(Call, "$", "st.param.b32 [b], 1;") + substitute(Call, "$", ""), {}, Store))),
      HasSubstr("it comes from b,"));
}

TEST(Call, RecursesDivergentlyAndThroughPointers) {
  std::string Functions = R"(
    .func (.reg .b32 sum) triangle(.reg .b32 n) {
      .reg .pred p; .reg .b32 less;
      mov.u32 sum, 0; setp.ne.u32 p, n, 0; sub.u32 less, n, 1;
      @p call (sum), triangle, (less);
      add.u32 sum, sum, n;
      ret;
    }
    .func (.reg .b32 y) square(.reg .b32 x) { mul.lo.u32 y, x, x; ret; }
    .global .u64 functions[2] = {triangle, square};)";
  EXPECT_EQ(outputOf(kernel(R"(
      and.b32 %r1, %t, 1; mov.u64 %d0, functions; mad.wide.u32 %d0, %r1, 8, %d0; ld.global.u64 %d0, [%d0];
      shape: .callprototype (.reg .b32 _) _ (.reg .b32 _);
      call (%r0), %d0, (%t), shape; call (%r1), square, (3); add.u32 %r0, %r0, %r1; st.global.u32 [%mine], %r0;)",
                            {}, Functions),
                     32),
            tabulate(32, [](uint32_t T) { return 9 + (T % 2 ? T * T : T * (T + 1) / 2); }));
}

TEST(Call, WhatCannotBeFollowedIsUnsupported) {
  EXPECT_THAT(report(simulate(kernel("call f;", {}, ".extern .func f();"))),
              HasSubstr("unsupported: line 20: `call`: the module has no function f"));
  EXPECT_EQ(verdict(simulate(kernel("call f;", {}, ".func f() { call f; ret; }"))),
            Verdict::Unsupported);
}

TEST(Launch, KernelsAreOrderedAndTemporariesStartUnwritten) {
  Launch L = kernel("ld.global.u32 %r0, [%mine]; st.global.u32 [%mine], %t;", {64});
  L.Ptx += R"(.entry copy(.param .u64 from, .param .align 4 .b8 pad[12], .param .u64 to) {
    .reg .b32 %r<2>; .reg .b64 %d;
    ld.param.u64 %d, [from]; ld.global.u32 %r0, [%d]; ld.param.u32 %r1, [pad+8]; add.u32 %r0, %r0, %r1;
    ld.param.u64 %d, [to]; st.global.u32 [%d], %r0; })";
  L.Buffers.push_back({"scratch", Bytes(512), std::nullopt, /*Temporary=*/true});
  L.Kernels[0].Arguments = {BufferArgument{1}};
  L.Kernels.push_back(
      {"copy", {3}, {1}, {}, 0, {BufferArgument{1, 252}, Bytes(12, 1), BufferArgument{0}}});
  EXPECT_THAT(outputOf(L, 1), ElementsAre(0x01010101 + 63));
  L.Kernels[1].Arguments[0] = BufferArgument{1, 256};
  EXPECT_THAT(report(simulate(L)), HasSubstr("at offset 256 of buffer scratch"));
}

TEST(Launch, OneThatDoesNotFitItsPtxIsAnError) {
  auto ErrorOf = [](const std::string &Attributes, auto Change) {
    Launch L = kernel("", {64, 2});
    L.Ptx = substitute(L.Ptx, "out) {", "out) " + Attributes + " {");
    Change(L.Kernels[0]);
    return llvm::toString(Simulator().run(L).takeError());
  };
  EXPECT_EQ(ErrorOf(".reqntid 64 .reqnctapercluster 2", [](Kernel &) {}), "");
  EXPECT_THAT(ErrorOf("", [](Kernel &K) { K.Entry = "j"; }), HasSubstr("has no kernel named j"));
  EXPECT_THAT(ErrorOf("", [](Kernel &K) { K.Arguments.clear(); }),
              HasSubstr("expected 1 arguments, found 0"));
  EXPECT_THAT(ErrorOf("", [](Kernel &K) { K.Arguments = {Bytes(4)}; }),
              HasSubstr("parameter out has 8"));
  EXPECT_THAT(ErrorOf(".reqntid 32, 2", [](Kernel &) {}), HasSubstr(".reqntid is (32,2,1)"));
  EXPECT_THAT(ErrorOf(".maxntid 32", [](Kernel &) {}), HasSubstr(".maxntid is (32,1,1)"));
  EXPECT_THAT(ErrorOf(".reqnctapercluster 4", [](Kernel &) {}), HasSubstr("must divide the grid"));
}

TEST(Launch, OneThatExceedsTheDeviceIsUnsupported) {
  auto VerdictOf = [](const std::string &Target, Shape S, uint32_t Shared) {
    S.Target = Target;
    Launch L = kernel("", S);
    L.Kernels[0].DynamicSharedBytes = Shared;
    return verdict(simulate(L));
  };
  EXPECT_EQ(VerdictOf("sm_90", {1024, 16, 16}, 227 << 10), Verdict::Pass);
  EXPECT_EQ(VerdictOf("sm_90", {}, (227 << 10) + 1), Verdict::Unsupported);
  EXPECT_EQ(VerdictOf("sm_80", {}, 164 << 10), Verdict::Unsupported);
  EXPECT_EQ(VerdictOf("sm_86", {}, 100 << 10), Verdict::Unsupported);
  EXPECT_EQ(VerdictOf("sm_120", {32, 16, 16}, 0), Verdict::Unsupported);
  EXPECT_EQ(VerdictOf("sm_80", {32, 2, 2}, 0), Verdict::Unsupported);
  EXPECT_EQ(VerdictOf("sm_90", {32, 32, 32}, 0), Verdict::Unsupported);
  EXPECT_EQ(VerdictOf("sm_90", {1025}, 0), Verdict::Unsupported);
  EXPECT_EQ(VerdictOf("sm_90", {32, 1U << 31}, 0), Verdict::Unsupported);
}

TEST(Report, InlineAssemblyIsOneLineOfTheSource) {
  Launch L = kernel(R"(.loc 1 6 9
      // begin inline asm
      .loc 1 6 9
      mov.u32 %r0, 0;
      .loc 1 7 9
      ld.global.u32 %r0, [%out+-4];
      // end inline asm
      .loc 1 20 5
      st.global.u32 [%out+-4], %r0;)",
                    {}, ".file 1 \"k.py\"");
  EXPECT_THAT(report(simulate(L)),
              AllOf(HasSubstr("[%out+-4];  [k.py:6:9]"), HasSubstr("%r0;  [k.py:20:5]")));
}

TEST(Report, ARaceShowsBothThreadsLinesStacksAndTheBytes) {
  Launch L = kernel(
      ".loc 1 30 5\nsetp.eq.u32 %p0, %t, 33;\n@%first call put, (%smem);\n.loc 1 31 9\n@%p0 "
      "ld.shared.u16 \t%h0, [%smem+10];",
      {64},
      ".file 1 \"reduce.py\"\n.func put(.reg .b32 at) {\n.loc 1 7 3\nst.shared.u32 [at+8], 1;\n}");
  L.Ptx = substitute(L.Ptx, "\n", "\r\n");
  EXPECT_EQ(report(simulate(L)), R"(race: race between warps in shared memory: store and load
bytes 10 to 11 of the shared memory of CTA (0,0,0)
store by thread (0,0,0) of CTA (0,0,0) (warp 0, lane 0):
  kernel.ptx:8: st.shared.u32 [at+8], 1;  [reduce.py:7:3]
  in put, called at kernel.ptx:26  [reduce.py:30:5]
  in kernel k
load by thread (33,0,0) of CTA (0,0,0) (warp 1, lane 1):
  kernel.ptx:28: @%p0 ld.shared.u16 %h0, [%smem+10];  [reduce.py:31:9]
  in kernel k
)");
}

TEST(Report, NamesTheUsersLinesOnceForEachPair) {
  auto Inlined = [](const std::string &Call, const std::string &Code) {
    return "\n.loc 1 " + Call + " 3\n.loc 1 5 9, function_name f, inlined_at 1 " + Call +
           " 3\n.loc 2 440 1, function_name g + 4, inlined_at 1 5 9\n" + Code;
  };
  Outcome Result = simulate(kernel(
      Inlined("20", "@%first st.shared.u32 [%smem], 1; @%first st.shared.u32 [%smem+4], 1;") +
          "\n.loc 1 21 3\n.loc 2 7 1, function_name h, inlined_at 1 21 3\n"
          "ld.shared.u32 %r0, [%smem]; ld.shared.u32 %r0, [%smem+4];",
      {64}, ".file 1 \"kernel.cu\"\n.file 2 \"library.h\""));
  ASSERT_EQ(Result.Problems.size(), 1U) << report(Result);
  EXPECT_THAT(report(Result), HasSubstr("1;  [kernel.cu:5:9]\n  inlined at kernel.cu:20:3\n"));
  EXPECT_THAT(report(Result), testing::Not(HasSubstr("library.h")));
  EXPECT_EQ(Result.Problems[0].Race->Second.Stack.at(0).Source, "kernel.cu:21:3");
}

TEST(Report, WhatStoppedTheRunComesFirst) {
  for (std::string Stop : {"trap;", "vadd.u32.u32.u32 %r0, %t, %t;", "bar.sync 1, 64;",
                           "bar.sync %r0;", "again: bra again;"}) {
    Outcome Result = simulate(kernel("st.shared.u32 [%smem], %t;" + Stop), {.StepBudget = 10000});
    ASSERT_EQ(Result.Problems.size(), 2U) << Stop;
    EXPECT_TRUE(Result.Problems[0].StoppedRun) << Stop;
    EXPECT_EQ(Result.Problems[0].Threads.size(), 1U) << Stop;
    EXPECT_FALSE(Result.Problems[1].StoppedRun) << Stop;
  }
}

TEST(Launch, AGapInABufferIsOutOfBounds) {
  auto Reading = [](const std::string &Offset) {
    Launch L = kernel("ld.global.u32 %r0, [%mine+" + Offset + "];");
    L.Buffers[0].Gaps = {{128, 128}};
    return report(simulate(L));
  };
  EXPECT_EQ(Reading("0"), "");
  EXPECT_EQ(Reading("256"), "");
  EXPECT_THAT(Reading("4"),
              HasSubstr("offset 128 of the part of buffer out that starts at byte 0"));
  EXPECT_THAT(Reading("252"),
              HasSubstr("offset -4 of the part of buffer out that starts at byte 256"));
}

TEST(Report, TheRunGoesOnAndRepeatsAreDropped) {
  std::string Body = "ld.global.u32 %r0, [%out+-4]; st.global.u32 [%mine], %r1;";
  for (int Word = 0; Word < 20; ++Word)
    Body += "st.shared.u32 [%smem+" + llvm::itostr(4 * Word) + "], %t;";
  Outcome Result = simulate(kernel(Body, {256, 4}));
  auto Count = [&](Verdict Kind) {
    return llvm::count_if(Result.Problems, [=](const Problem &P) { return P.Kind == Kind; });
  };
  EXPECT_EQ(Count(Verdict::BadAccess), 1);
  EXPECT_EQ(Count(Verdict::Race), 8);
  EXPECT_EQ(Count(Verdict::Uninitialized), 1);
  EXPECT_THAT(report(Result), HasSubstr("more problems of this kind are not shown"));
}

/// One simulator runs them all, so whatever a launch leaves behind gets a chance to show.
TEST(Compilers, RealKernelsGetTheirVerdicts) {
  Simulator Reused;
  auto Judge = [&](const std::string &Path) {
    Launch L = llvm::cantFail(readLaunchFile(Path));
    Outcome Result = llvm::cantFail(Reused.run(L));
    EXPECT_EQ(report(Result), report(simulate(L))) << Path;
    if (Result.Buffers)
      llvm::append_range(Result.Problems, judgeValues(L, Result));
    return Result;
  };
  unsigned Count = 0, Reported = 0;
  for (std::string Set : {"launches", "hazards", "reports"}) {
    std::string Folder = LANESMITH_SOURCE_DIR "/tests/device/simulator/" + Set + "/";
    std::ifstream List(Folder + "verdicts.tsv");
    for (std::string Name, Allowed, Why; std::getline(List >> Name >> Allowed, Why); ++Count) {
      Outcome Result = Judge(Folder + Name + "/launch.json");
      EXPECT_TRUE(llvm::is_contained(llvm::split(Allowed, '|'), verdictName(verdict(Result))))
          << Name << Why << "\n"
          << report(Result);
      if (std::string Path = Folder + Name + "/reported.json"; std::ifstream(Path)) {
        EXPECT_EQ(verdict(Judge(Path)), Allowed == "pass" ? Verdict::WrongResult : Verdict::Pass);
        ++Reported;
      }
    }
  }
  EXPECT_GT(Count, 70U);
  EXPECT_GT(Reported, 0U);
}

} // namespace
} // namespace lanesmith::test
