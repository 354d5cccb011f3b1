#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

Value freshInput(ImplicitLocOpBuilder &B, Type Tensor) {
  return lane::LoadOp::create(
      B, Tensor, lane::RecipeAttr::get(B.getContext(), lane::Pattern::Range, {-3, 3}, 1));
}

static bool isTensor(Type T) { return isa<TensorType>(T); }

/// Whether inputs can stand in for its results.
static bool isRemovable(Operation *Op) {
  return !isa<func::FuncOp, lane::LoadOp>(Op) && !Op->hasTrait<OpTrait::IsTerminator>() &&
         llvm::all_of(Op->getResultTypes(), isTensor);
}

static void remove(Operation *Op) {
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

const Pass RemoveOps = {isRemovable, remove};

static void bypass(Operation *Op) {
  ImplicitLocOpBuilder B(Op->getLoc(), Op);
  llvm::SmallSetVector<Value, 4> Unobserved(
      llvm::from_range, llvm::make_filter_range(Op->getOperands(), [](Value V) {
        return isTensor(V.getType()) && !V.getDefiningOp<lane::LoadOp>();
      }));
  for (Value Result : Op->getResults())
    for (Value Operand : Op->getOperands())
      if (Operand.getType() == Result.getType() && !Result.use_empty()) {
        Result.replaceAllUsesWith(Operand);
        Unobserved.remove(Operand);
      }
  for (Value Operand : Unobserved)
    lane::StoreOp::create(B, Operand);
  remove(Op);
}

const Pass BypassOps = {[](Operation *Op) {
                          return isRemovable(Op) && !isa<lane::StoreOp>(Op) &&
                                 llvm::any_of(Op->getOperandTypes(), isTensor);
                        },
                        bypass};

} // namespace lanesmith::reduce
