#pragma once

#include "ir/layout/Layout.h"

namespace lanesmith {

/// The layouts that compilers choose for themselves, and those that only the algebra allows.
enum class LayoutFamily {
  /// Lanes, then warps, each take a run of consecutive bits of each dimension.
  Blocked,
  /// Blocked, with the lanes of a tensor-core accumulator on the last two dimensions.
  Mma,
  /// Any other permutation of bits.
  Scrambled,
  /// Some basis has several bits, or repeats another.
  Xor,
};

LayoutFamily familyOf(const Layout &L);

/// How many bits of each dimension each level takes, and the order of the dimensions, fastest
/// first.
struct Blocking {
  std::array<llvm::SmallVector<unsigned, 4>, AllLevels.size()> BitsPerDim;
  llvm::SmallVector<unsigned, 4> Order;
};

/// Bases that reach past `S` become zero, and bits of `S` that no level takes become registers.
Layout blockedLayout(const Shape &S, const Blocking &B);

/// Tiles `S`, of rank 2 or more, with 16x8 accumulators. The register and lane bits of `B` are
/// not used.
Layout mmaLayout(const Shape &S, const Blocking &B);

} // namespace lanesmith
