#pragma once

#include "compiler/Faults.h"
#include "compiler/emit/Access.h"

namespace lanesmith::compiler {

/// How one operand of a conversion goes through shared memory: each CTA stores what it holds in its
/// own scratch, and loads from whichever CTA has what it needs. Neither the stores nor the loads
/// within a CTA have a bank conflict.
struct SwizzlePlan {
  /// The registers of both layouts are distinct.
  SwizzlePlan(const Layout &From, const Layout &To, unsigned ElementBytes, const FaultSet &Faults);

  unsigned numRepetitions() const { return bit(StoreSide.Repetitions.size()); }
  int64_t numElements() const { return StoreSide.Pattern.Map.shape().extents().back(); }

  struct Side {
    AccessPattern Pattern;
    /// The bits of the layout's register index that the pattern's registers stand for, and those
    /// that number the repetitions.
    BitsList Moved, Repetitions;
  };
  Side StoreSide, LoadSide;
};

} // namespace lanesmith::compiler
