// Cuts a tensor where it enters or leaves a call, a loop or a branch: its source stores it, and its
// users load an input.

#include "ir/dialect/CallGraph.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static void storeOperand(OpOperand &Given) {
  ImplicitLocOpBuilder B(Given.get().getLoc(), Given.getOwner());
  if (!Given.get().getDefiningOp<lane::LoadOp>())
    lane::StoreOp::create(B, Given.get());
}

static void feedUsers(Value Taken) {
  for (Operation *User : llvm::to_vector(Taken.getUsers()))
    if (isa<lane::StoreOp>(User))
      User->erase();
  ImplicitLocOpBuilder B(Taken.getLoc(), Taken.getContext());
  B.setInsertionPointAfterValue(Taken);
  Taken.replaceAllUsesWith(freshInput(B, Taken.getType()));
}

static Edit cutting(SmallVector<OpOperand *> Given, SmallVector<Value> Taken) {
  return [Given, Taken] {
    llvm::for_each(llvm::make_pointee_range(Given), storeOperand);
    llvm::for_each(Taken, feedUsers);
  };
}

static void listFunction(func::FuncOp Function, ArrayRef<func::CallOp> Calls, Edits &All) {
  for (OpOperand &Returned : Function.front().getTerminator()->getOpOperands())
    All.push_back(cutting({&Returned}, llvm::map_to_vector(Calls, [&](Operation *Call) -> Value {
                            return Call->getResult(Returned.getOperandNumber());
                          })));
  for (BlockArgument Argument : Function.getArguments())
    if (isa<TensorType>(Argument.getType()))
      All.push_back(cutting(
          llvm::map_to_vector(
              Calls, [&](Operation *Call) { return &Call->getOpOperand(Argument.getArgNumber()); }),
          {Argument}));
}

static void listControl(Operation *Op, Edits &All) {
  for (OpResult Result : Op->getResults()) {
    SmallVector<OpOperand *> Given;
    SmallVector<Value> Taken = {Result};
    for (Region &Body : Op->getRegions())
      Given.push_back(&Body.front().getTerminator()->getOpOperand(Result.getResultNumber()));
    if (auto Loop = dyn_cast<scf::ForOp>(Op)) {
      Given.push_back(Loop.getTiedLoopInit(Result));
      Taken.push_back(Loop.getTiedLoopRegionIterArg(Given.back()));
    }
    if (isa<TensorType>(Result.getType()))
      All.push_back(cutting(Given, Taken));
  }
}

Pass cutValues() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    lane::CallGraph Graph(Program);
    for (func::FuncOp Function : Graph.calleesFirst())
      listFunction(Function, Graph.callsOf(Function), All);
    for (Operation *Op : opsBackwards(Program))
      if (lane::runsRegions(Op))
        listControl(Op, All);
    return All;
  };
  return {"cut values", List, Pass::Search::Runs};
}

} // namespace lanesmith::reduce
