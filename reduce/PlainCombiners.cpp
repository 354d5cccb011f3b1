#include "ir/rewrite/Retype.h"
#include "reduce/Passes.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith::reduce {

static lane::Combiners plainerThan(Combiner C, Type Element) {
  using enum Combiner;
  if (lane::isIndexed(C))
    return {ArgMax};
  lane::Combiners Plainer;
  for (Combiner Plain : {AddI, MaxSI, MinSI})
    Plainer.push_back(lane::combinerFor(Plain, Element));
  if (C == MinUI || C == MinimumF)
    Plainer.push_back(C == MinUI ? MaxUI : MaximumF);
  return Plainer;
}

static void listMember(lane::ReduceOp Reduce, lane::Combiners Named, size_t Position,
                       const lane::TiedElements &Operands, Edits &All) {
  for (Combiner Plain : plainerThan(Named[Position], lane::elementOf(Operands[0].getType()))) {
    Named[Position] = Plain;
    All.emplace_back([=] { lane::setCombiners(Reduce, Named); });
    // What shows a fault in a minimum hides it in a maximum, so the inputs change too.
    for (unsigned Recipe : {0, 1, 2})
      All.emplace_back([=] {
        lane::setCombiners(Reduce, Named);
        setInputs(Operands, Recipe);
      });
  }
}

/// Leaves a plain reduction of the first operand, with a new input if `Recipe` is given.
static void dropIndex(lane::ReduceOp Reduce, Combiner Plain, std::optional<unsigned> Recipe) {
  ImplicitLocOpBuilder B(Reduce.getLoc(), Reduce);
  const Value Values = Reduce->getOperand(0);
  auto Sole = lane::ReduceOp::create(B, Values, Reduce.getAxis(),
                                     lane::combinerFor(Plain, lane::elementOf(Values.getType())));
  Sole.setFirst(Reduce.getFirst());
  Sole.setAllreduce(Reduce.getAllreduce());
  lane::StoreOp::create(B, Sole.getResult(0));
  removeOp(Reduce);
  if (Recipe)
    setInputs(Values, *Recipe);
}

Pass plainCombiners() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    lane::Ties Tied(Program);
    Program.walk([&](lane::ReduceOp Reduce) {
      lane::Combiners Named = lane::matchCombiner(Reduce.getCombiner()).value_or(lane::Combiners());
      if (!Named.empty() && lane::isIndexed(Named.front()))
        All.insert(All.end(), {[=] { dropIndex(Reduce, Combiner::AddI, 0); },
                               [=] { dropIndex(Reduce, Combiner::MaxSI, std::nullopt); }});
      ValueRange Members = Reduce.getInputs();
      for (auto [Position, C] : llvm::enumerate(Named)) {
        auto Holds = [&](const auto &Set) { return llvm::is_contained(Set, Members.front()); };
        listMember(Reduce, Named, Position, *llvm::find_if(Tied.Elements, Holds), All);
        Members = Members.drop_front(lane::numOperandsOf(C));
      }
    });
    return All;
  };
  return {"plain combiners", List, Pass::Search::EachAlone, FeatureSet::of(FeatureGroup::Combiner)};
}

} // namespace lanesmith::reduce
