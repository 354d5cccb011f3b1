#pragma once

#include "ir/dialect/Lane.h"

#include <map>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace lanesmith::compiler {

/// LLVM's NVPTX back end, in process. It keeps a target machine for each architecture.
class Nvptx {
public:
  Nvptx();
  ~Nvptx();

  static void registerTranslations(mlir::DialectRegistry &Registry);

  enum class Output { LlvmIr, Ptx };
  /// Takes a module in the LLVM and NVVM dialects.
  llvm::Expected<std::string> emit(mlir::ModuleOp Module, lane::Arch Target, Output What);

private:
  llvm::TargetMachine &machineFor(lane::Arch Target);

  std::map<lane::Arch, std::unique_ptr<llvm::TargetMachine>> Machines;
};

} // namespace lanesmith::compiler
