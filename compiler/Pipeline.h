#pragma once

#include "compiler/Passes.h"

namespace lanesmith::compiler {

struct Stage {
  /// As `lanesmith-opt` spells it.
  llvm::StringRef Name, Summary;
  mlir::LogicalResult (*Run)(lane::ProgramOp, const FaultSet &);
};

/// The passes from a case to the LLVM dialect. All but the last keep the program op.
llvm::ArrayRef<Stage> stages();

/// The dialects that the stages make, and their translations to LLVM IR.
void registerDialects(mlir::DialectRegistry &Registry);

/// Loads them, unless the context has them.
void loadDialects(mlir::MLIRContext &Context);

/// Makes each stage a pass of MLIR's registry, with an option `inject`, beside upstream's clean-up
/// passes.
void registerPasses();

} // namespace lanesmith::compiler
