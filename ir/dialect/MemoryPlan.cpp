#include "ir/dialect/MemoryPlan.h"

using namespace mlir;

namespace lanesmith::lane {

uint64_t MemoryPlan::reserve(GlobalBuffer Which, uint64_t Gap, uint64_t Bytes) {
  uint64_t &Size = Sizes[static_cast<unsigned>(Which)];
  const uint64_t Start = llvm::alignTo(Size + Gap, Alignment) | Alignment % FullAlignment;
  Size = Start + Bytes;
  UsedBytes += Bytes;
  return Start;
}

/// An index with one wrong high bit lands up to its tensor's size away.
static uint64_t gapBetween(uint64_t BytesBefore, uint64_t BytesAfter) {
  constexpr uint64_t Least = 256, Most = 64 << 10;
  return std::clamp(std::max(BytesBefore, BytesAfter), Least, Most);
}

uint64_t bytesOfContents(Operation *InputOrArray) {
  const RankedTensorType T = contentsOf(InputOrArray);
  return T.getNumElements() * bytesOf(T.getElementType());
}

MemoryPlan::MemoryPlan(ProgramOp Program, unsigned Alignment) : Alignment(Alignment) {
  constexpr uint64_t GuardBytes = 64;
  uint64_t Threads = Program.getThreadsPerCta() * Program.getCtas(), LastInputBytes = 0;
  const uint64_t Programs = Program.getNumPrograms();
  Program.walk([&](Operation *Op) {
    if (isa<LoadOp, LoadAtOp>(Op)) {
      const uint64_t Bytes = bytesOfContents(Op);
      const uint64_t Gap = Inputs.empty() ? 0 : gapBetween(LastInputBytes, Bytes);
      Inputs[Op] = reserve(GlobalBuffer::Input, Gap, Bytes);
      LastInputBytes = Bytes;
    } else if (auto Store = dyn_cast<StoreOp>(Op)) {
      RankedTensorType T = Store.getValue().getType();
      Outputs[Op] = reserve(GlobalBuffer::Output, GuardBytes,
                            Programs * Threads * numRegistersOf(T) * bytesOf(T.getElementType()));
    } else if (auto Handover = dyn_cast<HandoverOp>(Op)) {
      RankedTensorType T = Handover.getType();
      Outputs[Op] = reserve(GlobalBuffer::Output, GuardBytes, bytesOfContents(Op));
      Mailboxes[Op] = reserve(GlobalBuffer::Temporaries, 0,
                              Programs * T.getNumElements() * bytesOf(T.getElementType()));
    } else if (isa<ArrayOp>(Op)) {
      Outputs[Op] = reserve(GlobalBuffer::Output, GuardBytes, bytesOfContents(Op));
    } else if (auto Temporary = dyn_cast<TemporaryOp>(Op)) {
      if (!Temporaries.contains(Temporary.getNameAttr()))
        Temporaries[Temporary.getNameAttr()] =
            reserve(GlobalBuffer::Temporaries, 0, Temporary.getType().getBytes());
    } else if (auto Record = dyn_cast<RecordOp>(Op)) {
      if (Regions.try_emplace(Record.getNameAttr(), RegionNames.size()).second)
        RegionNames.push_back(Record.getNameAttr());
    }
  });
  Sizes[static_cast<unsigned>(GlobalBuffer::Output)] += GuardBytes;
  if (!Regions.empty())
    UsedBytes += Sizes[static_cast<unsigned>(GlobalBuffer::Profile)] =
        Program.getKernels().size() * Threads / WarpSize *
        ProfileSegment::words(Program.getRecords()) * sizeof(uint32_t);
}

uint32_t MemoryPlan::tagOf(RecordOp Op) const {
  return ProfileSegment::tag(Regions.at(Op.getNameAttr()), Op.getEdge());
}

} // namespace lanesmith::lane
