#pragma once

#include "device/simulator/machine/Addressing.h"

#include <numeric>

namespace lanesmith::sim {

/// Counts the passes through the 32 four-byte banks for accesses of `Size` bytes. A pass serves 128
/// bytes, so wide accesses go by half or quarter of a warp; lanes that share a word share a pass.
[[gnu::always_inline]] inline void countWavefronts(Counters &Counts, const LaneAccesses &T,
                                                   unsigned Size) {
  unsigned UnitShift = std::countr_zero(std::max(Size, 4U));
  unsigned Width = 128 >> UnitShift;
  LaneMask Group = llvm::maskTrailingOnes<LaneMask>(Width);

  bool IsRegular = T.hasStride(Size) || T.hasStride(0);

  // With a bit for each bank of each group, one reduction shows where lanes share a bank.
  uint32_t Busy = T.Lanes;
  if (!IsRegular) {
    Plane Bits{};
    assign(Bits, planeOf([&](unsigned Lane) {
             return 1U << ((Lane & ~(Width - 1)) | (T.Offsets[Lane] >> UnitShift & (Width - 1)));
           }),
           T.Lanes);
    Busy = std::reduce(Bits.begin(), Bits.end(), 0U, std::bit_or<>());
  }
  for (unsigned First = 0; First < WarpSize; First += Width) {
    LaneMask Lanes = T.Lanes & Group << First;
    unsigned Passes = Lanes != 0;
    if (std::popcount(Busy & Group << First) != std::popcount(Lanes)) {
      // Each pass serves, in every bank, the word of the first lane that is left.
      std::array<uint32_t, WarpSize> Served;
      for (Passes = 0; Lanes; ++Passes) {
        uint32_t Taken = 0;
        for (unsigned Lane : LanesOf(Lanes)) {
          uint32_t Unit = T.Offsets[Lane] >> UnitShift, Index = Unit & (Width - 1);
          if (!(Taken >> Index & 1))
            Served[Index] = Unit;
          Taken |= 1U << Index;
          Lanes ^= Served[Index] == Unit ? laneBit(Lane) : 0;
        }
      }
      Counts.BankConflicts += Passes - 1;
    }
    Counts.SharedWavefronts += Passes;
  }
}

} // namespace lanesmith::sim
