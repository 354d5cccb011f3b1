// A case that is already tiny may have to grow before a feature can go.

#include "ir/rewrite/Reshape.h"
#include "ir/rewrite/Retype.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static void doubleAxis(lane::ReduceOp Reduce) {
  lane::Ties Tied(lane::programOf(Reduce));
  std::pair<Value, unsigned> Axis(Reduce->getOperand(0), Reduce.getAxis());
  lane::doubleExtent(Tied, *llvm::find_if(Tied.Dimensions, [&](const lane::TiedDimensions &Set) {
                       return llvm::is_contained(Set, Axis);
                     }));
}

static void widenUnitAxis(lane::ReduceOp Reduce, unsigned Doublings) {
  while (Doublings--)
    doubleAxis(Reduce);
  if (int64_t Whole = Reduce.getInputType().getDimSize(Reduce.getAxis()); Reduce.getFirst())
    Reduce.setFirst(Whole - 1);
}

/// Where a sum of lane bits ran along the axis, one of them gets an element of its own.
static void giveLaneAnElement(lane::ReduceOp Reduce, unsigned Lane) {
  doubleAxis(Reduce);
  lane::mapLayouts(lane::Ties(lane::programOf(Reduce)), [&](Layout L) {
    if (!L[Level::Register].empty())
      std::swap(L[Level::Lane][Lane], L[Level::Register].back());
    return asPermutation(L);
  });
}

Pass growAxes() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    Program.walk([&](lane::ReduceOp Reduce) {
      if (Reduce.getExtent() == 1)
        for (unsigned Doublings : {1, 2})
          All.emplace_back([=] { widenUnitAxis(Reduce, Doublings); });
      if (!lane::layoutOf(Reduce.getInputType()).isPermutation())
        for (unsigned Lane = 0; Lane < LaneBits; ++Lane)
          All.emplace_back([=] { giveLaneAnElement(Reduce, Lane); });
    });
    return All;
  };
  return {"grow axes", List};
}

} // namespace lanesmith::reduce
