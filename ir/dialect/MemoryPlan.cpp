#include "ir/dialect/MemoryPlan.h"

#include <numeric>

using namespace mlir;

namespace lanesmith::lane {

uint64_t MemoryPlan::reserve(GlobalBuffer Which, uint64_t Bytes) {
  // The widest access is 16 bytes.
  uint64_t &Size = Sizes[static_cast<unsigned>(Which)];
  return std::exchange(Size, Size + llvm::alignTo(Bytes, 16));
}

MemoryPlan::MemoryPlan(ProgramOp Program) {
  uint64_t Threads = Program.getThreadsPerCta() * Program.getCtas();
  reserve(GlobalBuffer::Output, GuardBytes);
  Program.walk([&](Operation *Op) {
    if (auto Load = dyn_cast<LoadOp>(Op)) {
      RankedTensorType T = Load.getType();
      Inputs[Op] = reserve(GlobalBuffer::Input, T.getNumElements() * bytesOf(T.getElementType()));
    } else if (auto Store = dyn_cast<StoreOp>(Op)) {
      RankedTensorType T = Store.getValue().getType();
      Outputs[Op] = reserve(GlobalBuffer::Output,
                            Threads * numRegistersOf(T) * bytesOf(T.getElementType()) + GuardBytes);
    } else if (auto Temporary = dyn_cast<TemporaryOp>(Op)) {
      if (!Temporaries.contains(Temporary.getNameAttr()))
        Temporaries[Temporary.getNameAttr()] =
            reserve(GlobalBuffer::Temporaries, Temporary.getType().getBytes());
    } else if (auto Record = dyn_cast<RecordOp>(Op)) {
      if (Regions.try_emplace(Record.getNameAttr(), RegionNames.size()).second)
        RegionNames.push_back(Record.getNameAttr());
    }
  });
  if (!Regions.empty())
    reserve(GlobalBuffer::Profile, Program.getKernels().size() * Threads / WarpSize *
                                       ProfileSegment::words(Program.getRecords()) *
                                       sizeof(uint32_t));
}

uint64_t MemoryPlan::totalBytes() const { return std::reduce(Sizes.begin(), Sizes.end()); }

uint32_t MemoryPlan::tagOf(RecordOp Op) const {
  return ProfileSegment::tag(Regions.at(Op.getNameAttr()), Op.getEdge());
}

} // namespace lanesmith::lane
