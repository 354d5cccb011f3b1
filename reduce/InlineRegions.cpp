#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static void replaceByCopy(Operation *Op, Block &Body, ValueRange Arguments) {
  OpBuilder B(Op);
  IRMapping Copies;
  Copies.map(Body.getArguments(), Arguments);
  for (Operation &Inner : Body.without_terminator())
    B.clone(Inner, Copies);
  Op->replaceAllUsesWith(llvm::map_to_vector(Body.getTerminator()->getOperands(),
                                             [&](Value V) { return Copies.lookupOrDefault(V); }));
  Op->erase();
}

static void inlineFirstRegion(Operation *Op) {
  if (auto Call = dyn_cast<func::CallOp>(Op))
    return replaceByCopy(Op,
                         lane::programOf(Op).lookupSymbol<func::FuncOp>(Call.getCallee()).front(),
                         Call.getOperands());
  SmallVector<Value> Arguments;
  if (auto Loop = dyn_cast<scf::ForOp>(Op)) {
    Arguments.push_back(Loop.getLowerBound());
    llvm::append_range(Arguments, Loop.getInitArgs());
  }
  replaceByCopy(Op, Op->getRegion(0).front(), Arguments);
}

const Pass InlineFirstRegion = {
    [](Operation *Op) { return isa<func::CallOp, scf::ForOp, scf::IfOp>(Op); }, inlineFirstRegion};

const Pass InlineElseRegion = {
    [](Operation *Op) { return isa<scf::IfOp>(Op) && !Op->getRegion(1).empty(); },
    [](Operation *Op) { replaceByCopy(Op, Op->getRegion(1).front(), {}); }};

} // namespace lanesmith::reduce
