#pragma once

#include "ir/dialect/Combiner.h"
#include "ir/rewrite/Ties.h"

// Changes to a part of a type, made everywhere that it is tied. The result is often but not always
// a valid case with a defined result, so verify and interpret it.

namespace lanesmith::lane {

/// Reductions, scans and atomics move to the nearest combiner of the new type. Listed inputs become
/// recipes.
void setElementType(const Ties &Tied, const TiedElements &Set, mlir::Type Element);

void setCombiners(ReduceOp Reduce, llvm::ArrayRef<Combiner> Named);
/// The combiner that does on `Element` what `C` does, or else the sum.
Combiner combinerFor(Combiner C, mlir::Type Element);

/// Gives a free set a layout of the same shape, and its slices theirs.
void setLayout(const Ties &Tied, const TiedLayouts &Set, const Layout &L);

/// The same for every free set at once, so that a change may be to the extents or to the number of
/// warps or CTAs. Tensors of rank 0 are included.
void mapLayouts(const Ties &Tied, llvm::function_ref<Layout(const Layout &)> Change);

/// Makes signatures, constants and the arena agree with the values' types again.
void followTypes(ProgramOp Program);

} // namespace lanesmith::lane
