#pragma once

#include "targets/Reference.h"

namespace lanesmith {

using PtxOrProblem = llvm::Expected<std::variant<Executable, Problem>>;

struct ReferenceCompiler {
  PtxOrProblem compile(lane::ProgramOp Program) const {
    return llvm::cantFail(Own->compile(Program, {})).Result;
  }

  std::unique_ptr<Target> Own = llvm::cantFail(referenceTarget()).Make();
};

/// A target with no passes that compiles by calling `Compile`, which may ask the reference
/// compiler.
inline TargetChoice
standInTarget(std::function<PtxOrProblem(lane::ProgramOp, ReferenceCompiler &)> Compile) {
  struct StandIn final : Target {
    llvm::Expected<Compilation> compile(lane::ProgramOp Program, const PassOptions &) override {
      PtxOrProblem Result = Own(Program, Reference);
      if (!Result)
        return Result.takeError();
      return Compilation{std::move(*Result)};
    }

    std::function<PtxOrProblem(lane::ProgramOp, ReferenceCompiler &)> Own;
    ReferenceCompiler Reference;
  };
  return {"--target stand-in", [Compile] {
            auto Made = std::make_unique<StandIn>();
            Made->Own = Compile;
            return Made;
          }};
}

} // namespace lanesmith
