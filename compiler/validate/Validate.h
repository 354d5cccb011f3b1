#pragma once

#include "compiler/Pipeline.h"
#include "compiler/validate/Violation.h"

// Checks of what single passes have made of one program. They share no logic with those passes,
// and never ask which faults are planted.

namespace lanesmith::compiler {

/// Runs one pass of the pipeline on a program.
using PassRunner = llvm::function_ref<mlir::LogicalResult(const PipelinePass &, lane::ProgramOp)>;

/// The distinct violations on the path that `Decisions` gives through the case's branches.
std::vector<Violation> validate(lane::ProgramOp Case, const std::vector<bool> &Decisions,
                                PassRunner Run);

/// Lowers the conversions of a copy of `Program`, and follows each element through its scratch.
std::vector<Violation> validateConversions(lane::ProgramOp Program,
                                           llvm::function_ref<void(lane::ProgramOp)> Lower);

/// Replays the accesses of a program that has its offsets and barriers.
void validateSharedMemory(lane::ProgramOp Program, const std::vector<bool> &Decisions,
                          std::vector<Violation> &Found);

/// Lowers the memory of a copy of such a program, and gives the program the barriers and frames
/// that came out. `Found` holds what was wrong before.
void validateLoweredMemory(lane::ProgramOp Program, const std::vector<bool> &Decisions,
                           llvm::function_ref<void(lane::ProgramOp)> Lower,
                           std::vector<Violation> &Found);

/// The name of the pass that is this function.
std::string nameOfPass(decltype(PipelinePass::Run) Run);

/// Adds it unless the list has one that differs only in its ops.
void addViolation(std::vector<Violation> &Found, Violation New);

} // namespace lanesmith::compiler
