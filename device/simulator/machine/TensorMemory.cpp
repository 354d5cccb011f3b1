#include "device/simulator/machine/TensorMemory.h"

#include "device/simulator/machine/Ranges.h"

#include "llvm/Support/FormatVariadic.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace lanesmith::sim {

static constexpr uint32_t Unit = 32;

TensorMemory &TensorMemory::of(Machine &M, Cta &Block) {
  if (!Block.Tensors) {
    Block.Tensors = std::make_unique<TensorMemory>();
    Region &R = Block.Tensors->Cells;
    R.Storage.resize(size_t{Columns} * ColumnBytes);
    R.prepare(/*Written=*/false);
    M.charge(2 * R.Data.size());
    Block.Tensors->restart(Block);
  }
  return *Block.Tensors;
}

void TensorMemory::restart(Cta &Block) {
  Cells.Home = &Home;
  Cells.Owner = &Block;
  Cells.IsTensorMemory = true;
  Cells.Approximate.clear();
  Home.Block = Block.Serial;
  Home.settle(Block.Group->Start);
  Allocations.clear();
  MayAllocate = true;
}

bool TensorMemory::isAllocated(uint32_t Column) const {
  return any_of(Allocations, [=](const Allocation &A) { return Column - A.First < A.Count; });
}

std::optional<uint32_t> TensorMemory::allocate(Warp &W, uint32_t Count) {
  const Witness Who{W.site(), W.Id, AllLanes};
  if (!MayAllocate)
    W.M->stop(Verdict::BadAccess,
              "tensor memory is allocated after tcgen05.relinquish_alloc_permit", Who);
  else if (!has_single_bit(Count) || Count < Unit || Count > Columns)
    W.M->stop(
        Verdict::BadAccess,
        formatv("{0} columns of tensor memory are asked for, and not a power of two from 32 to 512",
                Count),
        Who);
  // From the top, since a GPU need not give column 0.
  for (uint32_t End = Columns; End > 0 && !W.M->Halted; End -= Count) {
    const uint32_t First = End - Count;
    if (any_of(seq(First / Unit, End / Unit),
               [&](uint32_t Each) { return isAllocated(Each * Unit); }))
      continue;
    Allocations.push_back({First, Count, Who});
    const uint32_t Begin = offsetOf(0, First), Size = Count * ColumnBytes;
    std::memset(&Cells.Data[Begin], static_cast<uint8_t>(JunkWord), Size);
    std::memset(&Cells.Unknown[Begin], 0xFF, Size);
    for (size_t Page = Begin / Region::PageBytes;
         Page < std::min<size_t>((Begin + Size) / Region::PageBytes, Cells.OriginPages.size());
         ++Page)
      Cells.OriginPages[Page].clear();
    return First;
  }
  W.M->stop(Verdict::Unsupported, "tcgen05.alloc has to wait for the CTA's own tensor memory", Who);
  return std::nullopt;
}

void TensorMemory::release(Warp &W, uint32_t Address, uint32_t Count) {
  auto *Found = find_if(
      Allocations, [=](const Allocation &A) { return A.First == Address && A.Count == Count; });
  if (Found == Allocations.end())
    return W.M->stop(
        Verdict::BadAccess,
        formatv("tcgen05.dealloc frees {0} columns at {1}, which no tcgen05.alloc gave", Count,
                Address),
        {{W.site(), W.Id, AllLanes}});
  RangeChecker(W, Cells, {AllLanes, W.site()})
      .write(offsetOf(0, Address), Count * ColumnBytes, AllLanes);
  Allocations.erase(Found);
}

bool TensorMemory::requireColumns(Warp &W, unsigned Lane, uint32_t First, uint32_t Count) const {
  for (uint32_t Column = First; Column < First + Count; Column = alignTo(Column + 1, Unit))
    if (!isAllocated(Column)) {
      stopAtBadAccess(W, Lane, "in tensor memory that is not allocated",
                      address::TensorWindow + offsetOf(0, Column), 0);
      return false;
    }
  return true;
}

void TensorMemory::checkAtExit(Machine &M) const {
  for (const Allocation &A : Allocations)
    M.Reports.at(Verdict::BadAccess, "a CTA exits with tensor memory still allocated", A.By,
                 "no tcgen05.dealloc frees it");
}

} // namespace lanesmith::sim
