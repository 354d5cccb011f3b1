#pragma once

#include "device/simulator/ptx/Module.h"

namespace lanesmith::sim {

/// The instructions of a function from `Begin` up to `End`.
struct CodeRange {
  uint32_t Begin = 0, End = 0;

  bool contains(uint32_t Index) const { return Index >= Begin && Index < End; }
};

/// A range that holds every instruction whose running depends on what the one at `Index` does: the
/// least around it that control can leave only by its end.
CodeRange controlledBy(const Function &F, uint32_t Index);

/// Whether a loop of `F` goes on or ends by the value of a volatile load that may read shared
/// memory, as one that waits for a flag there does.
bool waitsOnVolatileShared(const Function &F);

} // namespace lanesmith::sim
