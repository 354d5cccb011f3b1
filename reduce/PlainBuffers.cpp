#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static Value allocateLike(Operation *Op) {
  ImplicitLocOpBuilder B(Op->getLoc(), Op);
  auto Old = cast<lane::BufferType>(Op->getResult(0).getType());
  return lane::AllocOp::create(B,
                               lane::BufferType::get(B.getContext(), Old.getShape(),
                                                     Old.getElementType(), lane::Space::Shared,
                                                     Old.getIsVolatile()),
                               /*offset=*/nullptr);
}

/// The later op of two that give the same buffer goes.
static void merge(Operation *Earlier, Operation *Later) {
  if (Earlier->getBlock() == Later->getBlock())
    Later->replaceAllUsesWith(Earlier);
}

/// A view's users get a slice of the arena, where its source is one.
static void sliceDirectly(lane::ViewOp View, lane::SliceOp Source) {
  ImplicitLocOpBuilder B(View.getLoc(), View);
  View->replaceAllUsesWith(
      lane::SliceOp::create(B, View.getType(), Source.getOffset() + View.getOffset()));
}

/// Each access of the view becomes one of all its source.
static void accessDirectly(lane::ViewOp View) {
  auto Source = cast<lane::BufferType>(View.getSource().getType());
  if (!llvm::all_of(Source.getShape(), llvm::isPowerOf2_64) ||
      Source.getNumElements() > int64_t{1} << lane::MaxElementBits)
    return;
  for (Operation *Access :
       llvm::filter_to_vector(View->getUsers(), llvm::IsaPred<lane::ReadOp, lane::WriteOp>))
    accessWhole(Access, View.getSource());
}

Pass plainBuffers() {
  auto List = [](lane::ProgramOp Program) {
    SmallVector<Operation *> Buffers;
    Program.walk([&](Operation *Op) {
      if (lane::movementOf(Op) == lane::Movement::Buffer && !isa<lane::AllocOp>(Op))
        Buffers.push_back(Op);
    });
    // One use alone would make the others private.
    Edits All = {[Buffers] {
      for (Operation *Op : llvm::make_filter_range(Buffers, llvm::IsaPred<lane::TemporaryOp>))
        Op->getResult(0).replaceAllUsesWith(allocateLike(Op));
    }};
    for (auto [I, Op] : llvm::enumerate(Buffers)) {
      for (Operation *Earlier : ArrayRef(Buffers).take_front(I))
        if (Earlier->getResultTypes() == Op->getResultTypes())
          All.emplace_back([Earlier, Later = Op] { merge(Earlier, Later); });
      All.emplace_back([Own = Op] { Own->getResult(0).replaceAllUsesWith(allocateLike(Own)); });
      if (auto View = dyn_cast<lane::ViewOp>(Op)) {
        All.emplace_back([=] { accessDirectly(View); });
        if (auto Source = View.getSource().getDefiningOp<lane::SliceOp>())
          All.emplace_back([=] { sliceDirectly(View, Source); });
      }
    }
    return All;
  };
  return {"plain buffers",
          List,
          Pass::Search::EachAlone,
          {Feature::Buffers, Feature::SharedMemory, Feature::LiveAcrossCall,
           Feature::OverlappingSlices}};
}

} // namespace lanesmith::reduce
