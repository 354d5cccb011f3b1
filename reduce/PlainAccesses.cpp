#include "ir/rewrite/Retype.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

/// A mask is the last operand, but for the fill value that goes with it.
static void listMask(Operation *Op, Value Mask, Edits &All) {
  if (const unsigned Count = isa<lane::LoadAtOp>(Op) ? 2 : 1; Mask)
    All.emplace_back([=] { Op->eraseOperands(Op->getNumOperands() - Count, Count); });
}

/// Any other new value for offsets would mostly be out of bounds.
static void listOffsets(lane::ArrayOp Op, Edits &All) {
  const auto T = cast<RankedTensorType>(Op.getOffsets().getType());
  auto Replace = [=](auto Make) mutable {
    ImplicitLocOpBuilder B(Op.getLoc(), Op);
    const unsigned Position = isa<lane::LoadAtOp>(Op) ? 0 : 1;
    Op->setOperand(Position, Make(B));
  };
  for (unsigned Axis : llvm::seq<unsigned>(T.getRank()))
    All.emplace_back([=]() mutable {
      Replace([&](ImplicitLocOpBuilder &B) { return lane::IotaOp::create(B, T, Axis); });
    });
  All.emplace_back([=]() mutable {
    Replace([&](ImplicitLocOpBuilder &B) {
      Value Input = freshInput(B, T);
      setInputs(Input, 0);
      return Input;
    });
  });
}

static void ignoreOldValues(lane::AtomicOp Update) {
  ImplicitLocOpBuilder B(Update.getLoc(), Update);
  B.create(Update.getLoc(), Update->getName().getIdentifier(), Update->getOperands(), {},
           Update->getAttrDictionary().getValue());
  removeOp(Update);
}

static void listAtomic(lane::AtomicOp Update, Edits &All) {
  if (Update.getOld())
    All.emplace_back([Update] { ignoreOldValues(Update); });
  All.emplace_back([Update]() mutable { Update.setOrdering(lane::Ordering::Relaxed); });
  All.emplace_back([Update]() mutable {
    Update.setCombiner(
        lane::combinerFor(lane::Combiner::AddI, getElementTypeOrSelf(Update.getValue())));
  });
}

void accessWhole(Operation *Access, Value Buffer) {
  lane::ProgramOp Program = lane::programOf(Access);
  ImplicitLocOpBuilder B(Access->getLoc(), Access);
  const Type Tensor = lane::tensorOf(plainLayout(Shape(lane::extentsOf(Buffer.getType())),
                                                 Program.getWarpBits(), Program.getBlockBits()),
                                     lane::elementOf(Buffer.getType()));
  if (isa<lane::ReadOp>(Access))
    lane::StoreOp::create(B, lane::ReadOp::create(B, Tensor, Buffer));
  else
    lane::WriteOp::create(B, freshInput(B, Tensor), Buffer);
  removeOp(Access);
}

Pass plainAccesses() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    for (Operation *Op : opsBackwards(Program)) {
      if (auto Array = dyn_cast<lane::ArrayOp>(Op)) {
        listMask(Op, Array.getMask(), All);
        listOffsets(Array, All);
        for (lane::RecipeAttr Plain : plainRecipes(Op->getContext(), /*Seed=*/0))
          All.emplace_back([=] { Op->setAttr("source", Plain); });
      }
      if (auto Histogram = dyn_cast<lane::HistogramOp>(Op))
        listMask(Op, Histogram.getMask(), All);
      if (auto Update = dyn_cast<lane::AtomicOp>(Op))
        listAtomic(Update, All);
      if (lane::movementOf(Op) == lane::Movement::Access &&
          lane::featuresOfOp(Op).has(Feature::Tiles))
        All.emplace_back([Op] { accessWhole(Op, Op->getOperands().back()); });
    }
    return All;
  };
  return {"plain accesses", List};
}

} // namespace lanesmith::reduce
