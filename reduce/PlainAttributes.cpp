#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static void listReduction(lane::ReduceOp Reduce, Edits &All) {
  if (Reduce.getAllreduce())
    All.emplace_back([Reduce]() mutable { Reduce.setAllreduce(false); });
  if (std::optional<uint32_t> First = Reduce.getFirst()) {
    All.emplace_back([Reduce]() mutable { Reduce.removeFirstAttr(); });
    for (uint32_t Fewer : {2U, 3U, *First / 2, *First / 2 + 1})
      All.emplace_back([Reduce, Fewer]() mutable { Reduce.setFirst(Fewer); });
  }
}

/// Keeps the distances between the slices, or gives them all one start.
static void listSlices(lane::ProgramOp Program, Edits &All) {
  SmallVector<lane::SliceOp> Slices;
  uint32_t Lowest = UINT32_MAX;
  Program.walk([&](lane::SliceOp Slice) {
    Slices.push_back(Slice);
    Lowest = std::min(Lowest, Slice.getOffset());
  });
  for (uint32_t Drop : {UINT32_MAX, Lowest})
    All.emplace_back([Slices, Drop] {
      for (lane::SliceOp Slice : Slices)
        Slice.setOffset(Slice.getOffset() - std::min(Drop, Slice.getOffset()));
    });
}

static void makeOrdinary(lane::ProgramOp Program) {
  AttrTypeReplacer Replacer;
  Replacer.addReplacement([](lane::BufferType T) {
    return lane::BufferType::get(T.getContext(), T.getShape(), T.getElementType(), T.getSpace(),
                                 /*isVolatile=*/false);
  });
  Replacer.recursivelyReplaceElementsIn(Program, /*replaceAttrs=*/true, /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

Pass plainAttributes() {
  auto List = [](lane::ProgramOp Program) {
    Edits All = {[Program] { makeOrdinary(Program); },
                 [Program]() mutable { Program.setRecords(DefaultRecords); }};
    for (Operation *Op : opsBackwards(Program)) {
      for (NamedAttribute Hint : Op->getDiscardableAttrs())
        All.emplace_back([Op, Hint] { Op->removeDiscardableAttr(Hint.getName()); });
      if (auto Reduce = dyn_cast<lane::ReduceOp>(Op))
        listReduction(Reduce, All);
      if (isa<lane::SliceOp, lane::ViewOp>(Op))
        All.emplace_back([Op] { Op->setAttr("offset", Builder(Op).getI32IntegerAttr(0)); });
    }
    listSlices(Program, All);
    All.emplace_back([Kernel = Program.getKernels().front()]() mutable { Kernel.setName("main"); });
    return All;
  };
  // Without `allreduce`, a reduction has the forms that its layout allows.
  return {"plain attributes",
          List,
          Pass::Search::EachAlone,
          {Feature::Redux, Feature::Packed, Feature::Ternary, Feature::AllReduceWarp}};
}

} // namespace lanesmith::reduce
