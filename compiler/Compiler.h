#pragma once

#include "compiler/Pipeline.h"
#include "compiler/backend/Nvptx.h"

namespace lanesmith {

/// A kernel of the PTX. It runs as one cluster, and takes a pointer to each `lane::GlobalBuffer`.
struct CompiledKernel {
  std::string Entry;
  uint64_t SharedBytes = 0;
};

struct CompiledProgram {
  std::string Text;
  std::vector<CompiledKernel> Kernels;
};

/// The reference compiler. One object serves many programs.
class Compiler {
public:
  struct Options {
    FaultSet Faults;
    /// Runs the verifier after every pass.
    bool VerifyEach = false;
  };
  explicit Compiler(Options Chosen) : Chosen(Chosen) {}

  enum class Output { LlvmDialect, LlvmIr, Ptx };
  /// Stands around each pass, and runs it by calling `Run`, or skips it.
  using Instrument =
      llvm::function_ref<mlir::LogicalResult(const compiler::PipelinePass &, mlir::ModuleOp,
                                             llvm::function_ref<mlir::LogicalResult()> Run)>;
  /// Takes a verified case, and leaves it as it is.
  llvm::Expected<CompiledProgram> compile(lane::ProgramOp Program, Output What = Output::Ptx,
                                          Instrument Around = nullptr);

private:
  Options Chosen;
  compiler::Nvptx Backend;
};

} // namespace lanesmith
