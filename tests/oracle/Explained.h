#pragma once

#include "oracle/JudgePool.h"
#include "tests/device/cuda/StandIn.h"
#include "tests/oracle/StandInTarget.h"

namespace lanesmith {

inline Judgement explained(const std::string &Case, const OracleOptions &Options) {
  Judgement Result;
  Job Work{.Text = Case, .Name = "case.mlir", .Extra = {.Assemble = true, .Explain = true}};
  llvm::cantFail(JudgePool(1, Options).judgeAll(Work, [&](size_t, const JobResult &R) {
    if (R.BadProgram)
      llvm::reportFatalUsageError(R.BadProgram->c_str());
    Result = R.Result;
  }));
  return Result;
}

inline TargetChoice withFault(const std::string &Name) { return valueOf(referenceTarget(Name)); }

/// Its lane bits along the axis are not adjacent, and its PTX has an `add.s32`.
inline const std::string SplitSum = R"(
#l = #lane.layout<lane = [[0, 1], [1, 0], [0, 2], [0, 0], [0, 0]]>
#rows = #lane.layout<lane = [[0], [1], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %x = lane.load values dense<[[1, 2, 4, 8], [16, 32, 64, -128]]> : tensor<2x4xi32> : tensor<2x4xi32, #l>
    %sum = lane.reduce addi %x axis 1 : tensor<2x4xi32, #l>
    lane.store %sum : tensor<2xi32, #rows>
    return
  }
})";

inline std::string upstreamCase(const std::string &Name) {
  return valueOf(lane::readCaseText(LANESMITH_SOURCE_DIR "/corpus/cases/upstream/" + Name));
}

} // namespace lanesmith
