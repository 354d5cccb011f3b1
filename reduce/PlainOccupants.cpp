// Markers and slices take up shared memory for a whole kernel, and so move everything else. Putting
// one plain buffer in their place shows whether that is all that they are needed for.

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

static void replace(lane::ProgramOp Program, ArrayRef<Operation *> Occupants, int64_t Elements) {
  for (Operation *Op : Occupants)
    Op->getNumResults() ? removeBuffer(Op->getResult(0)) : removeOp(Op);
  for (func::FuncOp Kernel : Program.getKernels())
    occupy(Kernel, Elements);
}

Pass plainOccupants() {
  auto List = [](lane::ProgramOp Program) {
    SmallVector<Operation *> Ops = opsBackwards(Program);
    Edits All;
    for (const SmallVector<Operation *> &Occupants :
         {llvm::filter_to_vector<6>(Ops, llvm::IsaPred<lane::RecordOp>),
          llvm::filter_to_vector<6>(Ops, llvm::IsaPred<lane::SliceOp>)})
      for (int64_t Elements : {64, 2048})
        if (!Occupants.empty())
          All.emplace_back([=] { replace(Program, Occupants, Elements); });
    return All;
  };
  return {"plain occupants",
          List,
          Pass::Search::EachAlone,
          {Feature::Buffers, Feature::SharedMemory, Feature::LiveAcrossCall, Feature::CtaExchange}};
}

} // namespace lanesmith::reduce
