#include "ir/dialect/CallGraph.h"
#include "ir/dialect/Case.h"
#include "reduce/Passes.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace lanesmith::reduce {

/// Rebuilds a loop or a branch without the results that nothing uses. Returns whether it had any.
static bool eraseUnusedResults(Operation *Op) {
  auto Loop = dyn_cast<scf::ForOp>(Op);
  BitVector Unused;
  for (OpResult Result : Op->getResults())
    Unused.push_back(Result.use_empty() &&
                     (!Loop || Loop.getRegionIterArg(Result.getResultNumber()).use_empty()));
  if (Unused.none())
    return false;
  for (Region &Body : Op->getRegions())
    Body.front().getTerminator()->eraseOperands(Unused);
  SmallVector<Value> Kept;
  for (OpResult Result : llvm::reverse(Op->getResults())) {
    unsigned Position = Result.getResultNumber();
    if (!Unused[Position]) {
      Kept.insert(Kept.begin(), Result);
    } else if (Loop) {
      Loop.getBody()->eraseArgument(Loop.getNumInductionVars() + Position);
      Op->eraseOperand(Loop.getNumControlOperands() + Position);
    }
  }
  OperationState State(Op->getLoc(), Op->getName(), Op->getOperands(), ValueRange(Kept).getTypes(),
                       llvm::to_vector(Op->getDiscardableAttrs()));
  for (Region &Body : Op->getRegions())
    State.addRegion()->takeBody(Body);
  for (auto [Old, New] : llvm::zip_equal(Kept, OpBuilder(Op).create(State)->getResults()))
    Old.replaceAllUsesWith(New);
  Op->erase();
  return true;
}

static void eraseUnusedOps(func::FuncOp Function) {
  for (bool Again = true; std::exchange(Again, false);)
    Function.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *Op) {
      if (isOpTriviallyDead(Op))
        Op->erase();
      else if (lane::runsRegions(Op))
        Again |= eraseUnusedResults(Op);
    });
}

static void eraseUnusedResults(func::FuncOp Function, SmallVectorImpl<func::CallOp> &Calls) {
  BitVector Unused(Function.getNumResults(), true);
  for (func::CallOp Call : Calls)
    for (OpResult Result : Call.getResults())
      if (!Result.use_empty())
        Unused.reset(Result.getResultNumber());
  if (Unused.none())
    return;
  Function.front().getTerminator()->eraseOperands(Unused);
  std::ignore = Function.eraseResults(Unused);
  for (func::CallOp &Call : Calls) {
    ImplicitLocOpBuilder B(Call.getLoc(), Call);
    auto Shorter =
        func::CallOp::create(B, Call.getCallee(), Function.getResultTypes(), Call.getOperands());
    unsigned Next = 0;
    for (OpResult Result : Call.getResults())
      if (!Unused[Result.getResultNumber()])
        Result.replaceAllUsesWith(Shorter.getResult(Next++));
    std::exchange(Call, Shorter).erase();
  }
}

static void eraseUnusedArguments(func::FuncOp Function, ArrayRef<func::CallOp> Calls) {
  BitVector Unused;
  for (Value Argument : Function.getArguments())
    Unused.push_back(Argument.use_empty());
  std::ignore = Function.eraseArguments(Unused);
  for (func::CallOp Call : Calls)
    Call->eraseOperands(Unused);
}

/// Returns whether it changed a signature, which may leave more to erase in the callers.
static bool sweep(lane::ProgramOp Program) {
  bool Changed = false;
  lane::CallGraph Graph(Program);
  llvm::DenseMap<Operation *, SmallVector<func::CallOp>> Callers;
  for (func::FuncOp Function : llvm::reverse(Graph.calleesFirst())) {
    SmallVector<func::CallOp> Calls = Callers.lookup(Function);
    FunctionType Before = Function.getFunctionType();
    eraseUnusedResults(Function, Calls);
    eraseUnusedOps(Function);
    eraseUnusedArguments(Function, Calls);
    Changed |= Function.getFunctionType() != Before;
    if (Function.isPrivate()
            ? Calls.empty()
            : llvm::hasSingleElement(Function.front()) && Program.getKernels().size() > 1)
      Function.erase();
    else
      Function.walk([&](func::CallOp Call) { Callers[Graph.calleeOf(Call)].push_back(Call); });
  }
  return Changed;
}

void eraseDeadCode(lane::ProgramOp Program) {
  while (sweep(Program))
    continue;
  lane::fitArenaToSlices(Program);
}

} // namespace lanesmith::reduce
