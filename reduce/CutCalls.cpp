#include "ir/dialect/CallGraph.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

/// The callers store the argument, and the callee loads an input in its place.
static void cutArgument(BlockArgument Argument, ArrayRef<func::CallOp> Calls) {
  auto B = ImplicitLocOpBuilder::atBlockBegin(Argument.getLoc(), Argument.getOwner());
  Argument.replaceAllUsesWith(freshInput(B, Argument.getType()));
  for (func::CallOp Call : Calls) {
    B.setInsertionPoint(Call);
    lane::StoreOp::create(B, Call.getOperand(Argument.getArgNumber()));
  }
}

/// The callee stores the result, and the callers load an input in its place.
static void cutResult(OpOperand &Returned, ArrayRef<func::CallOp> Calls) {
  ImplicitLocOpBuilder B(Returned.get().getLoc(), Returned.getOwner());
  lane::StoreOp::create(B, Returned.get());
  for (func::CallOp Call : Calls) {
    Value Result = Call.getResult(Returned.getOperandNumber());
    for (Operation *User : llvm::to_vector(Result.getUsers()))
      if (isa<lane::StoreOp>(User))
        User->erase();
    B.setInsertionPointAfter(Call);
    Result.replaceAllUsesWith(freshInput(B, Result.getType()));
  }
}

Pass cutCalls() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    lane::CallGraph Graph(Program);
    for (func::FuncOp Function : Graph.calleesFirst()) {
      SmallVector<func::CallOp> Calls(Graph.callsOf(Function));
      for (OpOperand &Returned : Function.front().getTerminator()->getOpOperands())
        All.emplace_back([&Returned, Calls] { cutResult(Returned, Calls); });
      for (BlockArgument Argument : Function.getArguments())
        if (isa<TensorType>(Argument.getType()))
          All.emplace_back([=] { cutArgument(Argument, Calls); });
    }
    return All;
  };
  return {"cut calls", List, Pass::Search::Runs};
}

} // namespace lanesmith::reduce
