#include "ir/rewrite/Retype.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

/// Whichever reductions and inputs the values meet, they become sums of positive numbers.
static void makeSums(const lane::Ties &Tied, ArrayRef<lane::TiedElements> Sets, Type Element) {
  for (const lane::TiedElements &Set : Sets) {
    lane::setElementType(Tied, Set, Element);
    setInputs(Set, 0);
  }
  for (const lane::TiedElements &Set : Sets)
    for (Value V : Set)
      if (auto Reduce = V.getDefiningOp<lane::ReduceOp>())
        lane::setCombiners(Reduce, llvm::map_to_vector(Reduce->getOperandTypes(), [](Type T) {
                             return lane::combinerFor(lane::Combiner::AddI, lane::elementOf(T));
                           }));
}

Pass plainTypes() {
  auto List = [](lane::ProgramOp Program) {
    Builder B(Program);
    // In the order of their weights.
    const std::array<Type, 8> Plainer = {B.getF32Type(), B.getI32Type(), B.getI16Type(),
                                         B.getI8Type(),  B.getF16Type(), B.getBF16Type(),
                                         B.getI64Type(), B.getF64Type()};
    auto Tied = std::make_shared<lane::Ties>(Program);
    llvm::erase_if(Tied->Elements, [](const lane::TiedElements &Set) {
      return llvm::none_of(Set, [](Value V) { return isa<TensorType>(V.getType()); });
    });
    Edits All = {[=] { makeSums(*Tied, Tied->Elements, Plainer.front()); }};
    for (const lane::TiedElements &Set : Tied->Elements)
      for (Type Element : Plainer) {
        if (Element == lane::elementOf(Set.front().getType()))
          break;
        All.emplace_back([=, &Set] { makeSums(*Tied, Set, Element); });
        All.emplace_back([=, &Set] { lane::setElementType(*Tied, Set, Element); });
        for (unsigned Recipe : {1, 2})
          All.emplace_back([=, &Set] {
            lane::setElementType(*Tied, Set, Element);
            setInputs(Set, Recipe);
          });
      }
    return All;
  };
  return {"plain types", List, Pass::Search::EachAlone, FeatureSet::of(FeatureGroup::Type)};
}

} // namespace lanesmith::reduce
