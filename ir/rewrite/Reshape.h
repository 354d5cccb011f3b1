#pragma once

#include "ir/rewrite/Ties.h"

// Changes to extents, ranks, warps and CTAs, together with every layout that they touch. As with
// those of Retype.h, verify and interpret the result.

namespace lanesmith::lane {

inline int64_t extentOf(const TiedDimensions &Set) {
  return extentsOf(Set.front().first.getType())[Set.front().second];
}

/// Keeps the half of the elements whose coordinate lacks this bit.
void halveExtent(const Ties &Tied, const TiedDimensions &Set, unsigned Bit);
/// The new elements lie in new registers.
void doubleExtent(const Ties &Tied, const TiedDimensions &Set);
/// For a dimension of extent 1. Nothing changes if it is some op's axis.
void eraseDimension(const Ties &Tied, const TiedDimensions &Set);

/// Halves the warps or the CTAs. What the lost ones alone held moves to registers.
void halveThreads(const Ties &Tied, Level At, unsigned Bit);
/// Doubles them. The new ones hold copies.
void doubleThreads(const Ties &Tied, Level At);

/// Halves the CTAs, and gives each the warps of two.
void joinCtas(const Ties &Tied);

/// Whether two threads hold the same element of a tensor whose layout was chosen.
bool hasCopies(ProgramOp Program);

/// Gives every tensor and buffer a leading dimension, along which the threads that held copies hold
/// other elements. Returns false if there are no copies, or no room for a dimension.
bool replaceCopies(ProgramOp Program);

} // namespace lanesmith::lane
