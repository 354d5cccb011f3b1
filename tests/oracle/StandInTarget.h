#pragma once

#include "targets/Reference.h"

namespace lanesmith {

using Compilation = llvm::Expected<std::variant<Executable, Problem>>;

/// A target that compiles by calling `Compile`, which may ask the reference compiler.
inline TargetChoice
standInTarget(std::function<Compilation(lane::ProgramOp, Target &Reference)> Compile) {
  struct StandIn final : Target {
    Compilation compile(lane::ProgramOp Program) override { return Own(Program, *Reference); }

    std::function<Compilation(lane::ProgramOp, Target &)> Own;
    std::unique_ptr<Target> Reference = llvm::cantFail(referenceTarget()).Make();
  };
  return {"--target stand-in", [Compile] {
            auto Made = std::make_unique<StandIn>();
            Made->Own = Compile;
            return Made;
          }};
}

} // namespace lanesmith
