#include "ir/dialect/MemoryPlan.h"
#include "oracle/JudgePool.h"
#include "tests/device/cuda/StandIn.h"
#include "tests/oracle/StandInTarget.h"

#include "gmock/gmock.h"

#include <csignal>
#include <unistd.h>

namespace lanesmith {
namespace {

using testing::HasSubstr;

/// Stores one f32, of which each of the 32 lanes holds a copy.
std::string reductionOf(llvm::StringRef Combiner, llvm::StringRef Values) {
  return llvm::formatv(R"(#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {{
  func.func @main() {{
    %0 = lane.load values dense<[{1}]> : tensor<4xf32> : tensor<4xf32, #l>
    %1 = lane.reduce {0} %0 axis 0 : tensor<4xf32, #l>
    lane.store %1 : tensor<f32>
    return
  }
})",
                       Combiner, Values);
}

const std::string SumOfTen = reductionOf("addf", "1.0, 2.0, 3.0, 4.0");

/// A compiler whose kernel runs `Body`, with %slot at the lane's own slot of the first output.
TargetChoice emitting(const std::string &Body) {
  return standInTarget([Body](lane::ProgramOp Program, ReferenceCompiler &) -> PtxOrProblem {
    Kernel K{.Entry = "main", .Block = {WarpSize}};
    K.Arguments = {BufferArgument{0}, BufferArgument{1}};
    return Executable{llvm::formatv(R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry main(.param .u64 in, .param .u64 out) {{
  .reg .b64 %input, %slot;
  .reg .b32 %id, %value;
  .reg .pred %seventh;
  ld.param.u64 %input, [in];
  ld.param.u64 %slot, [out];
  mov.u32 %id, %tid.x;
  setp.eq.u32 %seventh, %id, 7;
  mad.wide.u32 %slot, %id, 4, %slot;
  add.u64 %slot, %slot, {0};
  {1}
  ret;
})",
                                    lane::MemoryPlan(Program).outputs().front().second, Body),
                      {K}};
  });
}

std::string storing(uint32_t Value) {
  return llvm::formatv("mov.b32 %value, {0}; st.global.b32 [%slot], %value;", Value);
}
std::string storing(float Value) { return storing(std::bit_cast<uint32_t>(Value)); }

Judgement judge(const std::string &Case, const OracleOptions &Options,
                Limits Bounds = JudgePool::DefaultLimits) {
  Judgement Result;
  llvm::cantFail(JudgePool(1, Options, nullptr, Bounds)
                     .judgeAll(Job{.Text = Case, .Name = "case.mlir", .Extra = {.Assemble = true}},
                               [&](size_t, const JobResult &R) {
                                 ASSERT_EQ(R.BadProgram, std::nullopt);
                                 Result = R.Result;
                               }));
  return Result;
}

std::string evidenceOf(const std::string &Case, const std::string &Body) {
  return judge(Case, {emitting(Body)}).evidence();
}

TEST(Outputs, TheRightValueInEveryCopyPasses) {
  Judgement J = judge(SumOfTen, {emitting(storing(10.0F))});
  EXPECT_EQ(J.verdict(), Verdict::Pass) << J.evidence();
  EXPECT_GT(J.Counts.WarpInstructions, 0U);
}

TEST(Outputs, OneWrongCopyIsNamed) {
  std::string Evidence =
      evidenceOf(SumOfTen, storing(10.0F) + "@%seventh st.global.f32 [%slot], 0f41300000;");
  EXPECT_THAT(Evidence, testing::ContainsRegex("^wrong-result: case.mlir:6:5: output 0, element "
                                               "\\[\\]: expected 1[^,]*0x41200000[^,]*, "
                                               "found 1[^,]*0x41300000"));
  EXPECT_THAT(Evidence, HasSubstr("in register 0 of lane 7, warp 0\n  1 of its 32 slots"));
}

TEST(Outputs, AMissingStoreIsWrong) {
  std::string Evidence = evidenceOf(SumOfTen, "@!%seventh st.global.f32 [%slot], 0f41200000;");
  EXPECT_THAT(Evidence, testing::StartsWith("wrong-result"));
  EXPECT_THAT(Evidence, HasSubstr("lane 7, warp 0\n  1 of its 32 slots"));
}

TEST(Outputs, AStrayStoreIsWrong) {
  // Lane 7's slot is 28 bytes into an output of 128.
  for (auto [Address, Buffer] : {std::pair("%slot+-32", "output"), std::pair("%slot+100", "output"),
                                 std::pair("%input", "input")})
    EXPECT_THAT(
        evidenceOf(SumOfTen, storing(10.0F) + "@%seventh st.global.b32 [" + Address + "], %value;"),
        testing::ContainsRegex("^wrong-result: a stray store changed byte [0-9]+ of the " +
                               std::string(Buffer)))
        << Address;
}

TEST(Outputs, EitherZeroOnlyWhereTheSignIsOpen) {
  std::string Open = reductionOf("minnumf", "0.0, -0.0, 1.0, 2.0");
  EXPECT_EQ(evidenceOf(Open, storing(0.0F)), "");
  EXPECT_EQ(evidenceOf(Open, storing(-0.0F)), "");
  EXPECT_THAT(evidenceOf(Open, storing(1U)), HasSubstr("expected a zero"));
  std::string Fixed = reductionOf("minimumf", "0.0, -0.0, 1.0, 2.0");
  EXPECT_EQ(evidenceOf(Fixed, storing(-0.0F)), "");
  EXPECT_THAT(evidenceOf(Fixed, storing(0.0F)), HasSubstr("wrong-result"));
}

TEST(Outputs, AnyNanButNoInfinity) {
  std::string Case = reductionOf("maximumf", "0x7FC00000, 1.0, 2.0, 3.0");
  EXPECT_EQ(evidenceOf(Case, storing(0x7fffffffU)), "");
  EXPECT_EQ(evidenceOf(Case, storing(0xffc00123U)), "");
  EXPECT_THAT(evidenceOf(Case, storing(0x7f800000U)), HasSubstr("expected a NaN"));
}

TEST(Outputs, AnInexactSumIsHeldToItsBound) {
  // Three additions lose at most 3 * 2^-24 of the sum, which here is just over 3.
  constexpr float Large = 1 << 24;
  std::string Case = reductionOf("addf", "16777216.0, 1.0, 1.0, 1.0");
  for (float Inside : {Large, Large + 2, Large + 6})
    EXPECT_EQ(evidenceOf(Case, storing(Inside)), "") << Inside;
  for (float Outside : {Large - 2, Large + 8, std::numeric_limits<float>::quiet_NaN()})
    EXPECT_THAT(evidenceOf(Case, storing(Outside)),
                HasSubstr("expected 16777216 (0x4b800000) to 16777222"))
        << Outside;
}

TEST(Oracle, AnUncertifiedCaseIsUnsupported) {
  std::string Overflows = reductionOf("addf", "3.0e38, 3.0e38, -3.0e38, -3.0e38");
  EXPECT_THAT(evidenceOf(Overflows, storing(0.0F)),
              testing::StartsWith("unsupported: the case has no single defined result"));
}

TEST(Oracle, ValuesAreNotJudgedAfterAnUnknownInstruction) {
  Judgement J = judge(SumOfTen, {emitting("frobnicate.b32 %value;")});
  EXPECT_EQ(J.verdict(), Verdict::Unsupported) << J.evidence();
}

TEST(Oracle, AHazardComesBeforeTheWrongValue) {
  Judgement J = judge(SumOfTen, {emitting(".shared .b32 x; st.shared.b32 [x], %id;")});
  EXPECT_EQ(J.verdict(), Verdict::Race);
  EXPECT_THAT(J.evidence(), HasSubstr("\nwrong-result: "));
  EXPECT_THAT(J.Ptx, HasSubstr("st.shared"));
}

TEST(Oracle, CopiesOfAnInexactProgramThatDifferAreNoFinding) {
  std::string Inexact = SumOfTen;
  Inexact.replace(Inexact.find("version 1"), 9, "version 2");
  Inexact.insert(Inexact.find("ctas 1") + 6, " inexact");
  const std::string OneStore = ".shared .b32 x; st.shared.b32 [x], %id;";
  auto VerdictOf = [&](const std::string &Body) {
    return judge(Inexact, {emitting(Body)}).verdict();
  };
  EXPECT_EQ(VerdictOf(OneStore + storing(10.0F)), Verdict::Unsupported);
  EXPECT_EQ(VerdictOf(OneStore + storing(11.0F)), Verdict::WrongResult);
  EXPECT_EQ(VerdictOf(".shared .b32 x; @%seventh st.shared.b32 [x], %id;\n"
                      "ld.shared.b32 %value, [x];" +
                      storing(10.0F)),
            Verdict::Race);
}

TEST(Oracle, ARunThatStopsEarlySaysSoFirst) {
  Judgement J = judge(SumOfTen, {emitting(".shared .b32 x; st.shared.b32 [x], %id; frobnicate;")});
  EXPECT_EQ(J.verdict(), Verdict::Race);
  EXPECT_THAT(J.evidence(), testing::ContainsRegex("^the run stopped early.*frobnicate.*\nrace: "));
}

TEST(Oracle, WhatPtxasRejectsIsACompileError) {
  llvm::Expected<Ptxas> Found = Ptxas::find();
  if (!Found)
    GTEST_SKIP() << llvm::toString(Found.takeError());
  EXPECT_EQ(judge(SumOfTen, {.Compiler = emitting(storing(10.0F)), .Assembler = *Found}).evidence(),
            "");
  Judgement J =
      judge(SumOfTen, {.Compiler = emitting("mov.b32 %nowhere, 1;"), .Assembler = *Found});
  EXPECT_EQ(J.verdict(), Verdict::CompileError);
  EXPECT_THAT(J.evidence(), HasSubstr("%nowhere"));
}

TEST(Oracle, APtxasThatIsKilledLeavesTheProgramUnsupported) {
  ScratchFolder Folder;
  Ptxas Killed(Folder.writeScript("ptxas", "kill -KILL $$"));
  EXPECT_THAT(
      judge(SumOfTen, {.Compiler = emitting(storing(10.0F)), .Assembler = Killed}).evidence(),
      testing::StartsWith("unsupported: cannot assemble the PTX"));
}

TEST(Oracle, AKernelThatDoesNotFitItsLaunchIsUnsupported) {
  TargetChoice Misnamed = standInTarget([](lane::ProgramOp Program, ReferenceCompiler &Reference) {
    PtxOrProblem Result = valueOf(Reference.compile(Program));
    std::get<Executable>(*Result).Kernels.front().Entry = "absent";
    return Result;
  });
  EXPECT_THAT(judge(SumOfTen, {Misnamed}).evidence(),
              testing::StartsWith("unsupported: cannot launch the PTX"));
}

/// The stand-in GPU runs any kernel named k as one that stores a single byte.
class OnBoth : public testing::Test {
protected:
  Judgement judgeKernel(llvm::StringRef Arch, const std::string &Body, bool GpuIsOptional = false) {
    auto Compile = [&](lane::ProgramOp Program, ReferenceCompiler &) -> PtxOrProblem {
      Kernel K{.Entry = "k", .Block = {WarpSize}};
      K.Arguments = {BufferArgument{1, lane::MemoryPlan(Program).outputs().front().second}};
      return Executable{llvm::formatv(R"(.version 8.6
.target {0}
.address_size 64
.visible .entry k(.param .u64 out) {{
  .reg .b64 %slot;
  .reg .b32 %value;
  ld.param.u64 %slot, [out];
  mov.u32 %value, %tid.x;
  mad.wide.u32 %slot, %value, 4, %slot;
  {1}
  ret;
})",
                                      Arch, Body),
                        {K}};
    };
    return judge(SumOfTen,
                 {standInTarget(Compile), /*Simulate=*/true, valueOf(GpuDevice::open(StandIn)),
                  GpuIsOptional, Ptxas(writeStandInPtxas(Folder))});
  }

  ScratchFolder Folder;
  GpuOptions StandIn{.DriverLibrary = standInDriver()};
};

TEST_F(OnBoth, AProblemSaysWhereItShowed) {
  Judgement J = judgeKernel("sm_90", storing(10.0F));
  EXPECT_TRUE(J.RanOnGpu);
  EXPECT_EQ(J.SimulatorSaid, Verdict::Pass);
  EXPECT_EQ(J.GpuSaid, Verdict::WrongResult);
  EXPECT_TRUE(J.Problems.at(0).SeenOnGpu);
  EXPECT_THAT(J.evidence(), testing::StartsWith("wrong-result: GPU: "));
  EXPECT_THAT(J.evidence(), testing::Not(HasSubstr("simulator")));
}

TEST_F(OnBoth, AKernelThatEndsOnTheGpuIsNoTimeout) {
  EXPECT_THAT(judgeKernel("sm_90", "again: bra.uni again;").evidence(),
              HasSubstr("unsupported: simulator: "));
}

TEST_F(OnBoth, AnotherArchitectureIsOnlySimulatedIfThatIsAllowed) {
  Judgement Demanded = judgeKernel("sm_100", storing(10.0F));
  EXPECT_EQ(Demanded.verdict(), Verdict::Unsupported);
  EXPECT_FALSE(Demanded.RanOnGpu);
  Judgement J = judgeKernel("sm_100", storing(10.0F), /*GpuIsOptional=*/true);
  EXPECT_EQ(J.verdict(), Verdict::Pass);
  EXPECT_FALSE(J.RanOnGpu);
  EXPECT_THAT(J.Notes.at(0).text(),
              HasSubstr("the GPU was left out because it cannot run PTX for sm_100"));
}

/// Calls `Before` with the number of earlier attempts, in any process, and then compiles.
TargetChoice attempting(const ScratchFolder &Folder, std::function<void(size_t)> Before) {
  return standInTarget([&Folder, Before](lane::ProgramOp Program, ReferenceCompiler &Reference) {
    std::string Earlier = Folder.read("attempts");
    Folder.write("attempts", Earlier + "x");
    Before(Earlier.size());
    return Reference.compile(Program);
  });
}

TEST(Deaths, ACompilerThatAbortsTwiceIsACrashWithItsLastWords) {
  ScratchFolder Folder;
  Judgement J = judge(SumOfTen, {attempting(Folder, [](size_t) {
                        llvm::errs() << "Assertion failed\n";
                        std::abort();
                      })});
  EXPECT_EQ(J.verdict(), Verdict::CompileCrash);
  EXPECT_THAT(J.evidence(), testing::ContainsRegex("signal 6.*\n  Assertion failed"));
  EXPECT_EQ(Folder.read("attempts"), "xx");
}

TEST(Deaths, ACompilerThatHangsIsATimeout) {
  ScratchFolder Folder;
  Judgement J =
      judge(SumOfTen, {attempting(Folder, [](size_t) { pause(); })}, {std::chrono::seconds(2)});
  EXPECT_EQ(J.verdict(), Verdict::Timeout) << J.evidence();
}

TEST(Deaths, OneDeathIsNoFinding) {
  ScratchFolder Folder;
  auto DieOnce = [](size_t Earlier) {
    if (!Earlier)
      std::raise(SIGKILL);
  };
  EXPECT_EQ(judge(SumOfTen, {attempting(Folder, DieOnce)}).verdict(), Verdict::Pass);
  EXPECT_EQ(Folder.read("attempts"), "xx");
}

TEST(Deaths, TwoUnlikeDeathsAreNoFinding) {
  ScratchFolder Folder;
  auto HangThenDie = [](size_t Earlier) { Earlier ? std::raise(SIGKILL) : pause(); };
  EXPECT_EQ(judge(SumOfTen, {attempting(Folder, HangThenDie)}, {std::chrono::seconds(2)}).verdict(),
            Verdict::Unsupported);
}

TEST(Deaths, OurOwnDeathIsNoFinding) {
  JudgePool Pool(
      1, {valueOf(referenceTarget())},
      [](mlir::MLIRContext &, const Job &) -> llvm::Expected<lane::OwnedProgram> { std::abort(); });
  std::string Evidence;
  llvm::cantFail(Pool.judgeAll(
      Job{.Index = 0}, [&](size_t, const JobResult &R) { Evidence = R.Result.evidence(); }));
  EXPECT_THAT(Evidence, testing::ContainsRegex("^unsupported: lanesmith ended .* 'generate'"));
}

TEST(Deaths, TheCompilerIsBlamedOnlyWhileItRuns) {
  Progress Where;
  StageSeconds Seconds;
  EXPECT_EQ(inStage(Stage::Compile, Where, Seconds, [&] { return Where.stage(); }), "compile");
  EXPECT_NE(Where.stage(), "compile");
}

TEST(JudgePool, ATargetThatCannotBeAskedIsAnError) {
  JudgePool Pool(1, {standInTarget([](lane::ProgramOp, ReferenceCompiler &) -> PtxOrProblem {
                   return llvm::createStringError("no interpreter");
                 })});
  EXPECT_EQ(llvm::toString(Pool.judgeAll(Job{SumOfTen, "case.mlir"},
                                         [](size_t, const JobResult &) { FAIL(); })),
            "no interpreter");
}

TEST(JudgePool, StoppingDropsAJobThatHangs) {
  ScratchFolder Folder;
  JudgePool Pool(1, {attempting(Folder, [](size_t) { pause(); })});
  llvm::cantFail(Pool.judgeAll(
      Job{SumOfTen, "case.mlir"}, [](size_t, const JobResult &) { FAIL(); },
      [&] { return !Folder.read("attempts").empty(); }));
  EXPECT_FALSE(Pool.hasBusy());
}

} // namespace
} // namespace lanesmith
