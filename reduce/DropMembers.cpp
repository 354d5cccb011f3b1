#include "ir/dialect/Combiner.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static bool isTuple(Operation *Op) {
  auto Reduce = dyn_cast<lane::ReduceOp>(Op);
  return Reduce && lane::matchCombiner(Reduce.getCombiner()).value_or(lane::Combiners()).size() > 1;
}

static void dropMember(Operation *Op, bool First) {
  auto Reduce = cast<lane::ReduceOp>(Op);
  lane::Combiners Named = *lane::matchCombiner(Reduce.getCombiner());
  auto *Dropped = First ? Named.begin() : Named.end() - 1;
  unsigned Width = lane::numOperandsOf(*Dropped), Start = First ? Width : 0;
  unsigned Count = Op->getNumOperands() - Width;
  Named.erase(Dropped);

  ImplicitLocOpBuilder B(Op->getLoc(), Op);
  auto Rest =
      lane::ReduceOp::create(B, Op->getOperands().slice(Start, Count), Reduce.getAxis(), Named);
  Rest.getProperties() = Reduce.getProperties();
  Op->getResults().slice(Start, Count).replaceAllUsesWith(Rest);
  RemoveOps.Change(Op);
}

const Pass DropFirstMember = {isTuple, [](Operation *Op) { dropMember(Op, true); }};
const Pass DropLastMember = {isTuple, [](Operation *Op) { dropMember(Op, false); }};

} // namespace lanesmith::reduce
