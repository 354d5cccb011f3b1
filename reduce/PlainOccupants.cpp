// Markers, slices and buffers that live across calls take up shared memory, and so move everything
// else. One plain buffer in their place shows whether that is all that they are needed for.

#include "ir/features/Detect.h"
#include "ir/rewrite/Reshape.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static void occupy(func::FuncOp Kernel, int64_t Elements) {
  lane::ProgramOp Program = lane::programOf(Kernel);
  auto B = ImplicitLocOpBuilder::atBlockBegin(Kernel.getLoc(), &Kernel.front());
  Type Tensor =
      lane::tensorOf(plainLayout(Shape({Elements}), Program.getWarpBits(), Program.getBlockBits()),
                     B.getF32Type());
  Value Contents = freshInput(B, Tensor);
  Value Buffer = lane::AllocOp::create(
      B,
      lane::BufferType::get(B.getContext(), Elements, B.getF32Type(), lane::Space::Shared, false),
      /*offset=*/nullptr);
  lane::WriteOp::create(B, Contents, Buffer);
  B.setInsertionPoint(Kernel.front().getTerminator());
  lane::StoreOp::create(B, lane::ReadOp::create(B, Tensor, Buffer));
}

/// What lies where depends on all the sizes, so the rest may have to change in the same step.
static void replace(lane::ProgramOp Program, ArrayRef<Operation *> Occupants, int64_t Elements,
                    bool WithTheRest) {
  for (Operation *Op : Occupants)
    Op->getNumResults() ? removeBuffer(Op->getResult(0)) : removeOp(Op);
  if (WithTheRest) {
    replaceEveryExchange(Program);
    while (Program.getCtas() > 1)
      lane::halveThreads(lane::Ties(Program), Level::Block, 0);
  }
  for (func::FuncOp Kernel : Program.getKernels())
    occupy(Kernel, Elements);
}

Pass plainOccupants() {
  auto List = [](lane::ProgramOp Program) {
    llvm::MapVector<Operation *, FeatureSet> Features = featuresByOp(Program);
    Edits All;
    for (Feature Kind : {Feature::Markers, Feature::Slices, Feature::LiveAcrossCall}) {
      auto Occupants = llvm::filter_to_vector(
          opsBackwards(Program), [&](Operation *Op) { return Features.lookup(Op).has(Kind); });
      for (bool WithTheRest : {true, false})
        for (int64_t Elements : {64, 2048})
          if (!Occupants.empty())
            All.emplace_back([=] { replace(Program, Occupants, Elements, WithTheRest); });
    }
    return All;
  };
  return {"plain occupants",
          List,
          Pass::Search::EachAlone,
          {Feature::Buffers, Feature::SharedMemory, Feature::LiveAcrossCall, Feature::CtaExchange},
          /*Substitutes=*/true};
}

} // namespace lanesmith::reduce
