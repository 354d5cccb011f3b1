#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

void bypassOp(Operation *Op) {
  ImplicitLocOpBuilder B(Op->getLoc(), Op);
  llvm::SmallSetVector<Value, 4> Unobserved(
      llvm::from_range, llvm::make_filter_range(Op->getOperands(), [](Value V) {
        return isa<TensorType>(V.getType()) && !V.getDefiningOp<lane::LoadOp>();
      }));
  for (Value Result : Op->getResults())
    for (Value Operand : Op->getOperands())
      if (Operand.getType() == Result.getType() && !Result.use_empty()) {
        Result.replaceAllUsesWith(Operand);
        Unobserved.remove(Operand);
      }
  for (Value Operand : Unobserved)
    lane::StoreOp::create(B, Operand);
  removeOp(Op);
}

/// What is written to the buffer becomes an output.
static void bypassBuffer(Value Buffer) {
  for (Operation *User : Buffer.getUsers())
    if (auto Write = dyn_cast<lane::WriteOp>(User)) {
      ImplicitLocOpBuilder B(User->getLoc(), User);
      lane::StoreOp::create(B, Write.getValue());
    }
  removeBuffer(Buffer);
}

/// The tensor becomes an output, and the scalar comes from an input.
static void bypassScalar(lane::ScalarOp Scalar) {
  if (Scalar.getInput().getDefiningOp<lane::LoadOp>())
    return;
  ImplicitLocOpBuilder B(Scalar.getLoc(), Scalar);
  lane::StoreOp::create(B, Scalar.getInput());
  Scalar.getInputMutable().set(freshInput(B, Scalar.getInput().getType()));
  for (Operation *Splat : llvm::to_vector(Scalar->getUsers()))
    if (isa<lane::SplatOp>(Splat))
      removeOp(Splat);
}

Pass bypassOps() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    for (Operation *Op : opsBackwards(Program)) {
      if (llvm::any_of(Op->getResultTypes(), llvm::IsaPred<lane::BufferType>))
        All.emplace_back([Op] { bypassBuffer(Op->getResult(0)); });
      else if (auto Scalar = dyn_cast<lane::ScalarOp>(Op))
        All.emplace_back([Scalar] { bypassScalar(Scalar); });
      else if (!isa<lane::StoreOp>(Op) && !Op->hasTrait<OpTrait::IsTerminator>() &&
               llvm::all_of(Op->getResultTypes(), llvm::IsaPred<TensorType>) &&
               llvm::any_of(Op->getOperandTypes(), llvm::IsaPred<TensorType>))
        All.emplace_back([Op] { bypassOp(Op); });
    }
    return All;
  };
  return {"bypass ops", List, Pass::Search::Runs};
}

} // namespace lanesmith::reduce
