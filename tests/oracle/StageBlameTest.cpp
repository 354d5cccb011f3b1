#include "oracle/StageBlame.h"

#include "tests/oracle/Explained.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::StartsWith;

TEST(Blame, WithNoGpuItIsTheCompiler) {
  EXPECT_EQ(explained(SplitSum, {withFault("adjacent-lane-bits")}).Blame,
            "The compiler is at fault: on the simulator, its PTX disagrees with the interpreter.");
  EXPECT_THAT(
      explained(upstreamCase("call-offset.mlir"), {withFault("call-offset-unshifted")}).Blame,
      EndsWith("finds a race in its PTX."));
}

TEST(Blame, APassHasNoBlameAndNoFiles) {
  Judgement J = explained(SplitSum, {valueOf(referenceTarget())});
  EXPECT_EQ(J.Blame, "");
  EXPECT_TRUE(J.Attached.Files.empty());
}

TEST(Blame, ACompilerThatGivesNoPtx) {
  auto Ending = [](Verdict Kind) {
    return explained(SplitSum,
                     {standInTarget([Kind](lane::ProgramOp, ReferenceCompiler &) -> PtxOrProblem {
                       if (Kind == Verdict::CompileCrash)
                         std::abort();
                       return Problem{Kind, "no"};
                     })});
  };
  EXPECT_THAT(Ending(Verdict::CompileCrash).Blame, EndsWith("it crashed on a valid program."));
  EXPECT_THAT(Ending(Verdict::CompileError).Blame, EndsWith("it rejected a valid program."));
  EXPECT_TRUE(Ending(Verdict::CompileError).Attached.Files.empty());
  EXPECT_EQ(Ending(Verdict::Refused).Blame, "");
}

TEST(Blame, PtxThatPtxasRejectsComesWithNoLaunch) {
  ScratchFolder Folder;
  Ptxas Rejecting(Folder.writeScript("ptxas", "echo 'ptxas fatal   : no' >&2; exit 255"));
  Judgement J =
      explained(SplitSum, {.Compiler = valueOf(referenceTarget()), .Assembler = Rejecting});
  EXPECT_EQ(J.Blame, "The compiler is at fault: ptxas rejects its PTX.");
  ASSERT_EQ(J.Attached.Files.size(), 1U);
  EXPECT_EQ(J.Attached.Files[0].Name, "kernel.ptx");
  EXPECT_EQ(J.Attached.Files[0].Contents, J.Ptx);
}

/// The stand-in GPU runs the PTX, after a ptxas that may turn its sums into differences.
class GpuBlame : public testing::Test {
protected:
  /// `IsWrong` is a shell condition on the level `$1` and on `$run`, which counts from 0.
  std::string blame(const TargetChoice &Compiler, const std::string &IsWrong,
                    bool Simulate = true) {
    Folder.write("runs", "");
    Ptxas Assembler(Folder.writeScript("ptxas", R"sh(
cd "$(dirname "$0")"; run=$(wc -l < runs); echo >> runs; printf '\177ELF'
if )sh" + IsWrong + R"sh(; then sed 's/add\.s32/sub.s32/'; else cat; fi; printf '\0')sh"));
    return explained(SplitSum, {Compiler, Simulate, valueOf(GpuDevice::open(StandIn)),
                                /*GpuIsOptional=*/false, Assembler})
        .Blame;
  }

  ScratchFolder Folder;
  ScopedVariable Simulating{"STAND_IN_SIMULATOR", standInSimulator()};
  GpuOptions StandIn{.DriverLibrary = standInDriver()};
  TargetChoice Sound = valueOf(referenceTarget());
};

TEST_F(GpuBlame, RightAtO0MeansPtxas) {
  for (bool Simulate : {true, false})
    EXPECT_EQ(blame(Sound, "[ $1 = -O3 ]", Simulate),
              "ptxas is at fault. The simulator agrees with the interpreter; on the GPU, 20 of 20 "
              "runs fail, and 0 of 20 with ptxas -O0.");
}

TEST_F(GpuBlame, StillWrongAtO0LeavesTheSimulatorSuspect) {
  EXPECT_THAT(blame(Sound, "true"), AllOf(StartsWith("Either the simulator misses a fault"),
                                          EndsWith("and 20 of 20 with ptxas -O0.")));
}

TEST_F(GpuBlame, AFailureThatComesAndGoesIsCounted) {
  EXPECT_THAT(blame(Sound, "[ $1 = -O3 ] && [ $((run % 4)) = 0 ]"),
              AllOf(StartsWith("ptxas may be at fault, or"),
                    EndsWith("5 of 20 runs fail, and 0 of 20 with ptxas -O0.")));
}

TEST_F(GpuBlame, WhatTheSimulatorSeesTooIsTheCompilers) {
  for (bool Simulate : {true, false})
    EXPECT_THAT(blame(withFault("adjacent-lane-bits"), "false", Simulate),
                AllOf(StartsWith("The compiler is at fault"), EndsWith("20 of 20 runs fail.")));
}

std::string blameWith(Verdict Simulated, Verdict Optimised, Verdict Plain) {
  return valueOf(blameByRerunning(Simulated, Optimised, [&](unsigned OptLevel) {
    return llvm::Expected<Verdict>(OptLevel ? Optimised : Plain);
  }));
}

TEST(Blame, ItClaimsNoMoreThanTheRunsShow) {
  using enum Verdict;
  EXPECT_THAT(blameWith(Race, Pass, Pass),
              AllOf(StartsWith("The compiler is at fault"), EndsWith("0 of 20 runs fail.")));
  EXPECT_EQ(blameWith(WrongResult, Unsupported, Pass), blamePtx(WrongResult));
  EXPECT_THAT(blameWith(Unsupported, DeviceFault, Pass), StartsWith("ptxas may be at fault"));
  EXPECT_THAT(blameWith(Unsupported, DeviceFault, DeviceFault),
              StartsWith("The compiler is probably"));
  EXPECT_THAT(blameWith(Pass, WrongResult, Unsupported),
              AllOf(StartsWith("The fault may be"), EndsWith("could be judged with ptxas -O0.")));
}

} // namespace
} // namespace lanesmith
