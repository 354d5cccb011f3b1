#pragma once

#include "ir/dialect/Combiner.h"

// Which special forms of the hardware a reduction qualifies for. These are traits of the program:
// the features name them, and the reference compiler takes each one that applies.

namespace lanesmith::lane {

/// The combiner, if there is one operand.
std::optional<Combiner> soleCombiner(ReduceOp Reduce);

/// Two elements in one instruction, with at least four of the axis in each thread.
bool hasPackedForm(ReduceOp Reduce);

/// Three operands in one machine instruction, with at least four of the axis in each thread.
bool hasTernaryForm(ReduceOp Reduce);

/// Whether `redux.sync` can reduce the lanes of a tensor laid out as `L`.
bool hasReduxForm(ReduceOp Reduce, const Layout &L);
/// The same for the reduction's own layout, or for one that brings its warps and CTAs into lanes.
bool hasReduxFormInSomeRound(ReduceOp Reduce);

enum class AllReducePath { OneWarp, SeveralWarps, SharedTree };

/// The threads that the thread all-reduce gives each group, and how many of them hold a value.
struct AllReduceShape {
  unsigned GroupSize, Extent;
  AllReducePath Path;
};
AllReduceShape allReduceShape(ReduceOp Reduce);

} // namespace lanesmith::lane
