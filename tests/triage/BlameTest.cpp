#include "compiler/Faults.h"
#include "tests/process/Scratch.h"
#include "tests/triage/Cases.h"
#include "tests/triage/OptimisingTarget.h"
#include "triage/Diagnosis.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using enum Blame::Basis;
using testing::HasSubstr;

Blame blameOf(const std::string &Case, const TargetChoice &Compiler) {
  JudgePool Judges(1, {Compiler});
  const TriageWorkers Workers{Judges};
  const Judgement Seen = valueOf(Workers.judge(Judges, Case, {})).value();
  return valueOf(blameCase(Workers, Case, Symptom::allOf(Seen).at(0)));
}

/// The padding fault spoils it.
const std::string PartialProduct = reductionBy("muli", "first 3");

Blame blameOf(const std::function<bool(const RunsPass &)> &IsFaulty) {
  return blameOf(PartialProduct, optimisingTarget("padding-not-identity", IsFaulty));
}

TEST(Blame, NamesTheRunWithoutWhichTheFailureGoesAway) {
  const Blame Found = blameOf([](const RunsPass &Runs) { return Runs("fold#1"); });
  EXPECT_EQ(Found.describe(), "The failure goes away without run 1 of the pass fold.");
  EXPECT_EQ(Found.Before + ", " + Found.After, "before fold#1, after fold#1");
}

TEST(Blame, OfSeveralCuresNamesTheLastAndListsTheOthers) {
  const Blame Found =
      blameOf([](const RunsPass &Runs) { return Runs("clean#1") && Runs("fold#2"); });
  EXPECT_EQ(Found.describe(), "The failure goes away without run 2 of the pass fold. It also goes "
                              "away without clean.");
}

TEST(Blame, GoesByTheRunThatCuresAndNotByAPassesLaterRuns) {
  EXPECT_EQ(blameOf([](const RunsPass &Runs) { return Runs("fold#1") && Runs("clean#1"); }).Pass,
            "clean");
}

TEST(Blame, FallsOnThePassThatLowersTheOpsIfNoSkipHelps) {
  const Blame Found = blameOf([](const RunsPass &) { return true; });
  EXPECT_EQ(Found.Known, MadeTheInstructions);
  EXPECT_EQ(Found.Pass, "lower");
}

TEST(Blame, NamesNoPassThatIsNotKnownToMakeTheInstructions) {
  TargetChoice Compiler = optimisingTarget("padding-not-identity", [](auto &) { return true; });
  Compiler.Passes.back().Lowers = {"convert"};
  EXPECT_THAT(blameOf(PartialProduct, Compiler).describe(), HasSubstr("cannot name"));
  Compiler.Passes.clear();
  EXPECT_THAT(blameOf(PartialProduct, Compiler).describe(), HasSubstr("lists no passes"));
}

TEST(Blame, FallsOnThePassOfEachPlantedFault) {
  for (const FaultInfo &F : AllFaults) {
    const std::string Case = valueOf(lane::readCaseText(
        (LANESMITH_SOURCE_DIR "/corpus/cases/faults/" + F.Name + ".mlir").str()));
    const Blame Found = blameOf(Case, valueOf(referenceTarget(F.Name.str())));
    // The lowering or the barrier analysis might owe this barrier, and no rule tells which.
    if (F.Name == "release-without-barrier") {
      EXPECT_EQ(Found.Pass, "");
      continue;
    }
    EXPECT_EQ(Found.Pass, F.Pass) << F.Name.str();
    EXPECT_THAT(Found.Before, HasSubstr("lane.program")) << F.Name.str();
    EXPECT_EQ(Found.After.empty(), Found.Known == FailsIn) << F.Name.str();
  }
}

TEST(Blame, FallsOnTheConversionWhenTheScratchOfTwoOperandsOverlaps) {
  const std::string Case = R"(
#l = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32]]>
#m = #lane.layout<lane = [[32], [2], [4], [8], [16]], warp = [[1]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %a = lane.load bits seed 1 : tensor<64xi1, #l>
    %b = lane.load bits seed 2 : tensor<64xi32, #l>
    %c:2 = lane.convert %a, %b : tensor<64xi1, #l>, tensor<64xi32, #l> to #m
    lane.store %c#0 : tensor<64xi1, #m>
    lane.store %c#1 : tensor<64xi32, #m>
    return
  }
})";
  const TargetChoice Compiler =
      valueOf(referenceTarget({"i1-scratch-empty", "tuple-scratch-misaligned"}));
  EXPECT_THAT(blameOf(Case, Compiler).describe(), HasSubstr("too little scratch"));
}

// No barrier is due between a callee's scratch and its argument, which must not share bytes.
TEST(Blame, FallsOnTheAllocatorWhenAFrameCoversAnArgument) {
  const std::string Case = R"(
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func private @f1(%arg0: !lane.buffer<f32>) {
    %0 = lane.read %arg0 : !lane.buffer<f32> to tensor<f32>
    lane.store %0 : tensor<f32>
    %1 = lane.load range(1, 99) seed 3 : tensor<2xf32, #l>
    %2 = lane.reduce addf %1 axis 0 : tensor<2xf32, #l>
    lane.store %2 : tensor<f32>
    return
  }
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<f32>
    %1 = lane.alloc : !lane.buffer<f32>
    lane.write %0 to %1 : tensor<f32> to !lane.buffer<f32>
    %2 = lane.read %1 : !lane.buffer<f32> to tensor<f32>
    lane.store %2 : tensor<f32>
    call @f1(%1) : (!lane.buffer<f32>) -> ()
    return
  }
}
)";
  EXPECT_EQ(blameOf(Case, valueOf(referenceTarget({"live-range-ends-early"}))).Pass,
            "lane-allocate");
}

TEST(Blame, OfABarrierErrorFallsOnThePassThatMadeItsConditionDifferAmongThreads) {
  const std::string Case = R"(
#l = #lane.layout<lane = [[0], [1], [0], [2], [0]]>
#m = #lane.layout<lane = [[1], [2], [4], [8], [16]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %x = lane.load values dense<[1, 1, 8, 8]> : tensor<4xi32> : tensor<4xi32, #l>
    %product = lane.reduce muli %x axis 0 : tensor<4xi32, #l>
    %s = lane.scalar %product : tensor<i32>
    %bound = arith.constant 32 : i32
    %large = arith.cmpi sgt, %s, %bound : i32
    scf.if %large {
      %y = lane.load range(1, 9) seed 1 : tensor<32xf32, #m>
      %sum = lane.reduce addf %y axis 0 : tensor<32xf32, #m>
      lane.store %sum : tensor<f32>
    }
    %z = lane.load range(1, 9) seed 1 : tensor<32xi32, #m>
    %last = lane.reduce addi %z axis 0 : tensor<32xi32, #m>
    lane.store %last : tensor<i32>
    return
  }
}
)";
  EXPECT_EQ(blameOf(Case, valueOf(referenceTarget({"adjacent-lane-bits"}))).Pass,
            "lane-lower-reduce");
}

} // namespace
} // namespace lanesmith
