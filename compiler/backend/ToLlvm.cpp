#include "compiler/backend/ToLlvm.h"

#include "compiler/memory/Frames.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Rewrite/PatternApplicator.h"

using namespace mlir;

namespace lanesmith::compiler {

std::string symbolOf(StringRef Function) {
  // LLVM calls the parameters of f "f_param_0" and so on, and a case's names have no '$'.
  return "lane_" + llvm::join(llvm::split(Function, "_param_"), "$param_");
}

static void describeKernel(func::FuncOp Kernel, lane::ProgramOp Program) {
  Builder B(Kernel);
  auto AlongX = [&](unsigned Count) {
    return B.getDenseI32ArrayAttr({static_cast<int>(Count), 1, 1});
  };
  Kernel->setAttr("nvvm.kernel", B.getUnitAttr());
  // Without this, ptxas may use more registers than a block of this size can have.
  Kernel->setAttr("nvvm.reqntid", AlongX(Program.getThreadsPerCta()));
  if (Program.getCtas() > 1)
    Kernel->setAttr("nvvm.cluster_dim", AlongX(Program.getCtas()));
}

/// Last op first, since each moves the rest of its block to a new one.
static LogicalResult flattenControlFlow(ModuleOp Module) {
  RewritePatternSet Patterns(Module.getContext());
  populateSCFToControlFlowConversionPatterns(Patterns);
  FrozenRewritePatternSet Frozen(std::move(Patterns));
  PatternApplicator Applicator(Frozen);
  Applicator.applyDefaultCostModel();

  SmallVector<Operation *> Structured;
  Module.walk([&](Operation *Op) {
    if (lane::runsRegions(Op))
      Structured.push_back(Op);
  });
  PatternRewriter Rewriter(Module.getContext());
  return success(llvm::all_of(llvm::reverse(Structured), [&](Operation *Op) {
    return succeeded(Applicator.matchAndRewrite(Op, Rewriter));
  }));
}

LogicalResult convertToLlvm(lane::ProgramOp Program) {
  auto Module = cast<ModuleOp>(Program->getParentOp());

  Program.walk([](func::CallOp Call) { Call.setCallee(symbolOf(Call.getCallee())); });
  for (func::FuncOp Function : Program.getOps<func::FuncOp>()) {
    Function.setName(symbolOf(Function.getName()));
    Function->removeAttr(FrameAttribute);
    if (Function.isPublic())
      describeKernel(Function, Program);
  }
  Module.getBody()->getOperations().splice(Program->getIterator(),
                                           Program.getBody()->getOperations());
  Program.erase();

  MLIRContext *Context = Module.getContext();
  LLVMTypeConverter Types(Context);
  RewritePatternSet Patterns(Context);
  arith::populateArithToLLVMConversionPatterns(Types, Patterns);
  cf::populateControlFlowToLLVMConversionPatterns(Types, Patterns);
  populateFuncToLLVMConversionPatterns(Types, Patterns);
  populateMathToLLVMConversionPatterns(Types, Patterns);
  ConversionTarget Target(*Context);
  Target.addLegalDialect("llvm", "nvvm", "builtin");
  if (failed(flattenControlFlow(Module)) ||
      failed(applyFullConversion(Module, Target, std::move(Patterns))))
    return failure();

  for (LLVM::LLVMFuncOp Function : Module.getOps<LLVM::LLVMFuncOp>())
    if (Function.isPrivate()) {
      Function.setLinkage(LLVM::Linkage::Internal);
      Function.setNoInline(true);
      Function.setConvergent(true);
    }
  return success();
}

} // namespace lanesmith::compiler
