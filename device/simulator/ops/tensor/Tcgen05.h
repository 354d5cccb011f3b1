#pragma once

#include "device/simulator/machine/Ranges.h"
#include "device/simulator/ops/Decoder.h"

namespace lanesmith::sim {

/// An address in tensor memory.
struct TensorAddress {
  explicit TensorAddress(uint64_t Bits) : Lane(Bits >> 16 & 0xFFFF), Column(Bits & 0xFFFF) {}

  unsigned Lane, Column;
};

/// Whether the modifier is `.cta_group::2`.
bool takeCtaGroup(Decoder &D);

/// Under `--pedantic`, reports an access that needs a `tcgen05.fence::after_thread_sync`.
void checkTensorFence(Warp &W, LaneMask Lanes);

/// Says where the unknown words of some lanes of a column came from, unless that is known.
void blameUnknownWords(Warp &W, TensorMemory &Memory, unsigned Lane, unsigned Column,
                       unsigned Count, OriginId Origin);

/// Decode what follows `tcgen05.mma` and `tcgen05.cp`.
void decodeTensorProduct(Decoder &D);
void decodeCopyToTensorMemory(Decoder &D);

} // namespace lanesmith::sim
