#include "device/simulator/checks/Shadow.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lanesmith::sim {

size_t AccessList::makeRoom() {
  constexpr size_t WorthCompacting = 64;
  size_t Capacity = Entries.capacity();
  if (Capacity >= WorthCompacting) {
    SmallDenseMap<WarpId, LaneMask, 64> SeenLater;
    for (Access &A : reverse(Entries)) {
      LaneMask &Seen = SeenLater[A.Warp];
      A.Lanes &= ~Seen;
      Seen |= A.Lanes;
    }
    erase_if(Entries, [](const Access &A) { return A.Lanes == 0; });
  }
  Entries.reserve(2 * Entries.size());
  return (Entries.capacity() - Capacity) * sizeof(Access);
}

void AccessList::dropBefore(Tick When) {
  erase_if(Entries, [=](const Access &A) { return A.When < When; });
}

Cell *CellArena::allocate(size_t Count, size_t &BytesAllocated) {
  static_assert(ChunkCells >= Page::Bytes);
  if (Count > Available) {
    if (NextChunk == Chunks.size()) {
      Chunks.push_back(std::make_unique<Cell[]>(ChunkCells));
      BytesAllocated += ChunkCells * sizeof(Cell);
    }
    ++NextChunk;
    Available = ChunkCells;
  }
  Available -= Count;
  return &Chunks[NextChunk - 1][Available];
}

} // namespace lanesmith::sim
