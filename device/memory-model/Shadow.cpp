#include "device/memory-model/Shadow.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lanesmith::memory_model {

size_t AccessList::makeRoom() {
  constexpr size_t WorthCompacting = 64;
  size_t Capacity = Entries.capacity();
  if (Capacity >= WorthCompacting) {
    SmallDenseMap<uint32_t, MemberMask, 64> SeenLater;
    for (Access &A : reverse(Entries)) {
      MemberMask &Seen = SeenLater[A.Source];
      A.Members &= ~Seen;
      Seen |= A.Members;
    }
    erase_if(Entries, [](const Access &A) { return A.Members == 0; });
  }
  Entries.reserve(2 * Entries.size());
  return (Entries.capacity() - Capacity) * sizeof(Access);
}

void AccessList::dropBefore(Tick When) {
  erase_if(Entries, [=](const Access &A) { return A.When < When; });
}

} // namespace lanesmith::memory_model
