#pragma once

#include "device/simulator/machine/Ranges.h"
#include "device/simulator/ops/tensor/Product.h"

namespace lanesmith::sim {

/// How a matrix lies in shared memory.
struct MatrixDescriptor {
  static MatrixDescriptor ofWgmma(uint64_t Bits);
  /// None if it has a mode that the simulator lacks.
  static std::optional<MatrixDescriptor> ofTcgen05(uint64_t Bits);

  uint32_t Start, Leading, Stride;
  /// 16 if there is no swizzle.
  unsigned SwizzleBytes;
  unsigned AtomShift, BaseOffset;
};

/// Reads `Count` rows or columns of the matrix, from `First` on, into the factor from `At` on.
/// False once the run has stopped.
bool readSharedMatrix(Warp &W, Cta &Host, const Operation &Work, const MatrixDescriptor &Layout,
                      unsigned First, unsigned Count, PackedFactor &Into, unsigned At = 0);

} // namespace lanesmith::sim
