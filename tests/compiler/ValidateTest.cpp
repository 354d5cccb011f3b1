#include "generator/Generator.h"
#include "ir/interpreter/Interpreter.h"
#include "targets/Reference.h"

#include <gtest/gtest.h>

namespace lanesmith {
namespace {

// A violation names a pass, so a false one would blame it for another's bug. Set
// LANESMITH_VALIDATED_PROGRAMS for a longer run.
TEST(Validators, FindNothingInTheSoundCompiler) {
  const char *Asked = std::getenv("LANESMITH_VALIDATED_PROGRAMS");
  const unsigned Programs = Asked ? std::stoul(Asked) : 300;
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  std::unique_ptr<Target> Compiler = llvm::cantFail(referenceTarget()).Make();
  for (uint64_t Index = 0; Index < Programs; ++Index) {
    lane::OwnedProgram Program = llvm::cantFail(generate(*Context, /*Seed=*/11, Index));
    const Interpretation Path = llvm::cantFail(interpret(*Program));
    for (const Violation &V : Compiler->validate(*Program, Path.Decisions, {}))
      ADD_FAILURE() << "program " << Index << ": " << V.Pass << " " << V.Rule;
  }
}

} // namespace
} // namespace lanesmith
