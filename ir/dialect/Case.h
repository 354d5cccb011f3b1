#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::lane {

inline constexpr size_t MaxCaseBytes = 4 << 20;
inline constexpr unsigned MaxNesting = 64;

using OwnedProgram = mlir::OwningOpRef<ProgramOp>;

/// The text of a case file, with LF ends and no byte-order mark. It is not parsed.
llvm::Expected<std::string> readCaseText(llvm::StringRef Path);

/// Parses and verifies a case. Errors name `Name`, the place and the cause, or else say what
/// other kind of file it seems to be.
llvm::Expected<OwnedProgram> parseCase(llvm::StringRef Text, llvm::StringRef Name,
                                       mlir::MLIRContext &Context);

llvm::Expected<OwnedProgram> readCase(llvm::StringRef Path, mlir::MLIRContext &Context);

/// Runs the dialect's verifier, and checks that the program holds only what a case may.
llvm::Error verifyCase(ProgramOp Program);

std::string printCase(ProgramOp Program);

/// The size of a case. `Ops` leaves out functions, terminators and the bodies of combiners.
struct CaseSize {
  unsigned Ops = 0, Calls = 0;
};
CaseSize sizeOf(ProgramOp Program);

/// Makes the arena end where its last slice does.
void fitArenaToSlices(ProgramOp Program);

/// Runs `Action`. If it fails, the error is the first diagnostic that it emitted.
llvm::Error captureDiagnostics(mlir::MLIRContext &Context,
                               llvm::function_ref<mlir::LogicalResult()> Action);

/// `file:line:column: `, or nothing for an op that was never text.
std::string placeOf(mlir::Location Loc);

} // namespace lanesmith::lane
