#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static SmallVector<Value> copyBody(OpBuilder &B, Block &Body, ValueRange Arguments) {
  IRMapping Copies;
  Copies.map(Body.getArguments(), Arguments);
  for (Operation &Inner : Body.without_terminator())
    B.clone(Inner, Copies);
  return llvm::map_to_vector(Body.getTerminator()->getOperands(),
                             [&](Value V) { return Copies.lookupOrDefault(V); });
}

/// The failure may lie in what decides a branch, which would die with it.
static void storeSources(ImplicitLocOpBuilder &B, Value Scalar) {
  llvm::SmallSetVector<Value, 8> Seen;
  Seen.insert(Scalar);
  for (size_t I = 0; I < Seen.size(); ++I) {
    Operation *Source = Seen[I].getDefiningOp();
    if (isa<TensorType>(Seen[I].getType()))
      lane::StoreOp::create(B, Seen[I]);
    else if (Source && !Source->getNumRegions())
      Seen.insert_range(Source->getOperands());
  }
}

void inlineBody(Operation *Op, unsigned Region, unsigned Times) {
  ImplicitLocOpBuilder B(Op->getLoc(), Op);
  SmallVector<Value> Results;
  if (auto Call = dyn_cast<func::CallOp>(Op)) {
    auto Callee = lane::programOf(Op).lookupSymbol<func::FuncOp>(Call.getCallee());
    Results = copyBody(B, Callee.front(), Call.getOperands());
  } else if (auto Loop = dyn_cast<scf::ForOp>(Op)) {
    Results = Loop.getInitArgs();
    for (unsigned Trip = 0; Trip < Times; ++Trip) {
      Results.insert(Results.begin(), arith::ConstantOp::create(B, B.getI32IntegerAttr(Trip)));
      Results = copyBody(B, *Loop.getBody(), Results);
    }
  } else {
    storeSources(B, Op->getOperand(0));
    Results = copyBody(B, Op->getRegion(Region).front(), {});
  }
  Op->replaceAllUsesWith(Results);
  Op->erase();
}

/// A compiler sees both arms, though only one runs.
static void inlineBothArms(Operation *Branch) {
  OpBuilder B(Branch);
  copyBody(B, Branch->getRegion(0).front(), {});
  inlineBody(Branch, 1);
}

Pass inlineRegions() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    for (Operation *Op : opsBackwards(Program)) {
      if (lane::movementOf(Op) == lane::Movement::Control)
        All.emplace_back([Op] { inlineBody(Op); });
      if (isa<scf::IfOp>(Op) && !Op->getRegion(1).empty())
        All.insert(All.end(), {[Op] { inlineBody(Op, 1); }, [Op] { inlineBothArms(Op); }});
    }
    return All;
  };
  return {"inline", List};
}

} // namespace lanesmith::reduce
