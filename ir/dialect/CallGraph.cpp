#include "ir/dialect/CallGraph.h"

using namespace mlir;

namespace lanesmith::lane {

CallGraph::CallGraph(ProgramOp Program) {
  for (func::FuncOp Function : Program.getOps<func::FuncOp>()) {
    ByName[Function.getSymNameAttr()] = Function;
    Nodes[Function];
  }
  llvm::DenseMap<Operation *, unsigned> Waiting;
  for (func::FuncOp Function : Program.getOps<func::FuncOp>()) {
    Function.walk([&](func::CallOp Call) {
      if (func::FuncOp Callee = calleeOf(Call)) {
        Nodes[Function].Outgoing.push_back(Call);
        Nodes[Callee].Incoming.push_back(Call);
        ++Waiting[Function];
      }
    });
    if (!Waiting.lookup(Function))
      Order.push_back(Function);
  }
  // A worklist, since the verifier meets chains that are too long for the stack.
  for (size_t Next = 0; Next < Order.size(); ++Next) {
    Node &Ready = Nodes[Order[Next]];
    Ready.Depth = 0;
    for (func::CallOp Call : Ready.Outgoing)
      Ready.Depth = std::max(*Ready.Depth, *depthOf(calleeOf(Call)) + 1);
    for (func::CallOp Call : Ready.Incoming)
      if (auto Caller = Call->getParentOfType<func::FuncOp>(); --Waiting[Caller] == 0)
        Order.push_back(Caller);
  }
}

func::FuncOp CallGraph::calleeOf(func::CallOp Call) const {
  return ByName.lookup(Call.getCalleeAttr().getAttr());
}

ArrayRef<func::CallOp> CallGraph::callsIn(func::FuncOp Function) const {
  return Nodes.at(Function).Outgoing;
}

ArrayRef<func::CallOp> CallGraph::callsOf(func::FuncOp Function) const {
  return Nodes.at(Function).Incoming;
}

std::optional<unsigned> CallGraph::depthOf(func::FuncOp Function) const {
  return Nodes.at(Function).Depth;
}

llvm::DenseSet<Operation *> CallGraph::reaching(function_ref<bool(Operation *)> IsWanted) const {
  llvm::DenseSet<Operation *> Found;
  for (func::FuncOp Function : Order)
    Function.walk([&](Operation *Op) {
      auto Call = dyn_cast<func::CallOp>(Op);
      if (IsWanted(Op) || (Call && Found.contains(calleeOf(Call))))
        Found.insert(Function);
    });
  return Found;
}

} // namespace lanesmith::lane
