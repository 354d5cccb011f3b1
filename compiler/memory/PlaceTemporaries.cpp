#include "compiler/Passes.h"
#include "ir/dialect/Temporaries.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace lanesmith::compiler {

LogicalResult placeTemporaries(lane::ProgramOp Program, const FaultSet &Faults) {
  for (const lane::Temporary &T : lane::temporariesOf(Program)) {
    if (!(Faults.has(Fault::SharedTemporaryLocal) ? T.fitsInThread() : T.isPrivate()))
      continue;
    llvm::SmallDenseMap<Operation *, lane::AllocOp> InKernel;
    for (lane::TemporaryOp Use : T.Uses) {
      auto Kernel = Use->getParentOfType<func::FuncOp>();
      lane::AllocOp &Local = InKernel[Kernel];
      if (!Local) {
        auto B = ImplicitLocOpBuilder::atBlockBegin(Use.getLoc(), &Kernel.front());
        lane::BufferType Global = Use.getType();
        lane::Space Where = Faults.has(Fault::PrivateTemporaryGlobal) && T.isPrivate()
                                ? Global.getSpace()
                                : lane::Space::Local;
        Local = lane::AllocOp::create(B,
                                      lane::BufferType::get(B.getContext(), Global.getShape(),
                                                            Global.getElementType(), Where,
                                                            Global.getIsVolatile()),
                                      IntegerAttr());
        // No later pass could give memory to an allocation that the verifier rejects.
        if (failed(verify(Local)))
          return failure();
      }
      Use.replaceAllUsesWith(Local.getResult());
      Use.erase();
    }
  }
  return success();
}

} // namespace lanesmith::compiler
