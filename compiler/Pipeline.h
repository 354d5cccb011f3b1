#pragma once

#include "compiler/Passes.h"

namespace lanesmith::compiler {

struct PipelinePass {
  /// As `lanesmith-opt` spells it.
  llvm::StringRef Name, Summary;
  mlir::LogicalResult (*Run)(lane::ProgramOp, const FaultSet &);
  /// The ops of a case whose instructions it makes, between spaces; see docs/protocol.md.
  llvm::StringRef Lowers;
  /// Whether the compiler is correct without it.
  bool IsOptional = false;
};

/// The passes from a case to the LLVM dialect. All but the last keep the program op.
llvm::ArrayRef<PipelinePass> pipeline();

/// The dialects that the passes make, and their translations to LLVM IR.
void registerDialects(mlir::DialectRegistry &Registry);

/// Loads them, unless the context has them.
void loadDialects(mlir::MLIRContext &Context);

/// Makes each of them a pass of MLIR's registry, with an option `inject`, beside upstream's
/// clean-up passes.
void registerPasses();

} // namespace lanesmith::compiler
