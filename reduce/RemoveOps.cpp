#include "reduce/Passes.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace lanesmith::reduce {

SmallVector<Operation *> opsBackwards(lane::ProgramOp Program) {
  SmallVector<Operation *> Ops;
  Program.getBodyRegion().walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *Op) {
    if (!lane::hasCombiner(Op->getParentOp()))
      Ops.push_back(Op);
  });
  return Ops;
}

void removeOp(Operation *Op) {
  ImplicitLocOpBuilder B(Op->getLoc(), Op);
  for (Value Result : Op->getResults()) {
    // An output that only copies an input is not worth keeping.
    for (Operation *User : llvm::to_vector(Result.getUsers()))
      if (isa<lane::StoreOp>(User))
        User->erase();
    if (!Result.use_empty())
      Result.replaceAllUsesWith(freshInput(B, Result.getType()));
  }
  Op->erase();
}

void removeBuffer(Value Buffer) {
  for (Operation *User : llvm::to_vector(Buffer.getUsers())) {
    if (auto View = dyn_cast<lane::ViewOp>(User))
      removeBuffer(View);
    else if (lane::movementOf(User) == lane::Movement::Access)
      removeOp(User);
  }
  if (Buffer.use_empty() && Buffer.getDefiningOp())
    Buffer.getDefiningOp()->erase();
}

Pass removeOps() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    for (Operation *Op : opsBackwards(Program)) {
      if (llvm::any_of(Op->getResultTypes(), llvm::IsaPred<lane::BufferType>))
        All.emplace_back([Op] { removeBuffer(Op->getResult(0)); });
      else if (lane::movementOf(Op) != lane::Movement::Structure && !isa<lane::LoadOp>(Op) &&
               llvm::all_of(Op->getResultTypes(), llvm::IsaPred<TensorType>))
        All.emplace_back([Op] { removeOp(Op); });
    }
    return All;
  };
  return {"remove ops", List, Pass::Search::Runs};
}

} // namespace lanesmith::reduce
