#include "compiler/backend/Nvptx.h"

#include "ir/dialect/Case.h"

#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Pass.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar.h"

namespace lanesmith::compiler {

Nvptx::Nvptx() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
}

Nvptx::~Nvptx() = default;

void Nvptx::registerTranslations(mlir::DialectRegistry &Registry) {
  mlir::registerBuiltinDialectTranslation(Registry);
  mlir::registerLLVMDialectTranslation(Registry);
  mlir::registerNVVMDialectTranslation(Registry);
}

llvm::TargetMachine &Nvptx::machineFor(lane::Arch Target) {
  std::unique_ptr<llvm::TargetMachine> &Machine = Machines[Target];
  if (!Machine) {
    llvm::Triple Triple("nvptx64-nvidia-cuda");
    std::string Unused;
    const Architecture &Gpu = lane::architectureOf(Target);
    Machine.reset(llvm::TargetRegistry::lookupTarget(Triple, Unused)
                      ->createTargetMachine(
                          Triple, Gpu.PtxTargetName, "+ptx" + std::to_string(Gpu.PtxVersion), {},
                          std::nullopt, std::nullopt, llvm::CodeGenOptLevel::None));
  }
  return *Machine;
}

/// Instruction selection takes quadratic time over a block.
static void splitLongBlocks(llvm::Function &Function) {
  constexpr unsigned MostInstructions = 1000;
  llvm::SmallVector<llvm::Instruction *> Heads;
  for (llvm::BasicBlock &Block : Function) {
    unsigned Count = 0;
    for (llvm::Instruction &I : llvm::reverse(Block)) {
      // These must stay in the block that has them.
      if (llvm::isa<llvm::AllocaInst, llvm::PHINode>(I))
        break;
      if (++Count % MostInstructions == 0)
        Heads.push_back(&I);
    }
  }
  for (llvm::Instruction *Head : Heads)
    Head->getParent()->splitBasicBlock(Head);
}

llvm::Expected<std::string> Nvptx::emit(mlir::ModuleOp Module, lane::Arch Target, Output What) {
  llvm::LLVMContext Context;
  Context.setDiscardValueNames(What == Output::Ptx);
  std::unique_ptr<llvm::Module> Translated;
  if (llvm::Error Failure = lane::captureDiagnostics(*Module.getContext(), [&] {
        Translated = mlir::translateModuleToLLVMIR(Module, Context, "lanesmith");
        return mlir::success(Translated != nullptr);
      }))
    return Failure;
  llvm::TargetMachine &Machine = machineFor(Target);
  Translated->setTargetTriple(Machine.getTargetTriple());
  Translated->setDataLayout(Machine.createDataLayout());

  llvm::SmallString<0> Text;
  llvm::raw_svector_ostream OS(Text);
  if (What == Output::LlvmIr) {
    OS << *Translated;
    return Text.str().str();
  }
  llvm::for_each(*Translated, splitLongBlocks);
  llvm::legacy::PassManager Passes;
  // ptxas does the optimising; LLVM's would double the time that a program takes.
  Passes.add(llvm::createEarlyCSEPass());
  if (Machine.addPassesToEmitFile(Passes, OS, nullptr, llvm::CodeGenFileType::AssemblyFile))
    return llvm::createStringError("LLVM's NVPTX back end cannot emit assembly");
  Passes.run(*Translated);
  return Text.str().str();
}

} // namespace lanesmith::compiler
