#include "ir/rewrite/Retype.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

/// Rebuilds a reduction or a conversion without `Count` operands from `Start` on.
static void dropOperands(Operation *Op, unsigned Start, unsigned Count,
                         ArrayRef<lane::Combiner> Named = {}) {
  SmallVector<Value> Inputs(Op->getOperands()), Kept(Op->getResults());
  for (SmallVector<Value> *List : {&Inputs, &Kept})
    List->erase(List->begin() + Start, List->begin() + Start + Count);
  ImplicitLocOpBuilder B(Op->getLoc(), Op);
  Operation *Rest = nullptr;
  if (auto Reduce = dyn_cast<lane::ReduceOp>(Op)) {
    auto Shorter = lane::ReduceOp::create(B, Inputs, Reduce.getAxis(), Named);
    Shorter.getProperties() = Reduce.getProperties();
    Rest = Shorter;
  } else {
    Rest = lane::ConvertOp::create(B, Inputs, lane::layoutOf(Kept.front().getType()));
  }
  for (auto [Old, New] : llvm::zip_equal(Kept, Rest->getResults()))
    Old.replaceAllUsesWith(New);
  if (Rest->use_empty())
    lane::StoreOp::create(B, Rest->getResult(0));
  removeOp(Op);
}

static void listReduction(lane::ReduceOp Reduce, Edits &All) {
  lane::Combiners Named = lane::matchCombiner(Reduce.getCombiner()).value_or(lane::Combiners());
  unsigned Start = 0;
  for (auto [Position, C] : llvm::enumerate(Named)) {
    lane::Combiners Rest = Named;
    Rest.erase(Rest.begin() + Position);
    if (!Rest.empty())
      All.emplace_back(
          [=, Count = lane::numOperandsOf(C)] { dropOperands(Reduce, Start, Count, Rest); });
    if (lane::isIndexed(C)) {
      auto Plain = C == lane::Combiner::ArgMin ? lane::Combiner::MinSI : lane::Combiner::MaxSI;
      // The value alone, the index alone, and both as a tuple.
      auto On = [&](unsigned I) {
        return lane::combinerFor(Plain, lane::elementOf(Reduce->getOperand(Start + I).getType()));
      };
      for (unsigned Kept : {0, 1}) {
        Rest = Named;
        Rest[Position] = On(Kept);
        All.emplace_back([=] { dropOperands(Reduce, Start + 1 - Kept, 1, Rest); });
        for (unsigned Recipe : {0, 1})
          All.emplace_back([=] {
            setInputs(Reduce->getOperand(Start + Kept), Recipe);
            dropOperands(Reduce, Start + 1 - Kept, 1, Rest);
          });
      }
      Rest.insert(Rest.begin() + Position, On(0));
      All.emplace_back([=] { dropOperands(Reduce, Start, 0, Rest); });
    }
    Start += lane::numOperandsOf(C);
  }
}

Pass dropMembers() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    for (Operation *Op : opsBackwards(Program)) {
      if (auto Reduce = dyn_cast<lane::ReduceOp>(Op))
        listReduction(Reduce, All);
      if (isa<lane::ConvertOp>(Op) && Op->getNumOperands() > 1)
        for (unsigned I = 0; I < Op->getNumOperands(); ++I)
          All.emplace_back([Op, I] { dropOperands(Op, I, 1); });
    }
    return All;
  };
  return {
      "drop members", List, Pass::Search::EachAlone, {Feature::Min, Feature::Max, Feature::Tuples}};
}

} // namespace lanesmith::reduce
