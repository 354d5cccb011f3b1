#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static void append(func::FuncOp Kernel, func::FuncOp Next) {
  Kernel.front().getTerminator()->erase();
  Kernel.front().getOperations().splice(Kernel.front().end(), Next.front().getOperations());
  Next.erase();
}

Pass dropStages() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    SmallVector<func::FuncOp> Kernels = Program.getKernels();
    if (Kernels.size() == 1)
      return All;
    for (func::FuncOp Kernel : llvm::reverse(Kernels))
      All.emplace_back([Kernel] { Kernel->erase(); });
    for (size_t I = 1; I < Kernels.size(); ++I)
      All.emplace_back([A = Kernels[I - 1], B = Kernels[I]] { append(A, B); });
    return All;
  };
  return {"drop stages", List};
}

} // namespace lanesmith::reduce
