#pragma once

#include "device/simulator/report/Describe.h"

namespace lanesmith::sim {

struct Machine;

/// The tensor memory of a CTA. The region holds it column after column, so that a warp's 32 lanes
/// of a column are one plane.
class TensorMemory {
public:
  static constexpr unsigned Lanes = address::TensorLanes, Columns = 512, ColumnBytes = 4 * Lanes;

  static constexpr uint32_t offsetOf(unsigned Lane, unsigned Column) {
    return Column * ColumnBytes + 4 * Lane;
  }

  /// That of a CTA which has run no `tcgen05` yet has nothing allocated.
  static TensorMemory &of(Machine &M, Cta &Block);
  void restart(Cta &Block);

  /// The first column. None, once the run has stopped.
  std::optional<uint32_t> allocate(Warp &W, uint32_t Count);
  void release(Warp &W, uint32_t Address, uint32_t Count);
  void relinquish() { MayAllocate = false; }

  /// If they are not all allocated, the run stops.
  bool requireColumns(Warp &W, unsigned Lane, uint32_t First, uint32_t Count) const;
  void checkAtExit(Machine &M) const;

  uint32_t *wordsAt(unsigned Lane, unsigned Column) {
    return reinterpret_cast<uint32_t *>(&Cells.Data[offsetOf(Lane, Column)]);
  }
  uint32_t *unknownAt(unsigned Lane, unsigned Column) {
    return reinterpret_cast<uint32_t *>(&Cells.Unknown[offsetOf(Lane, Column)]);
  }

  Region Cells;

private:
  struct Allocation {
    uint32_t First, Count;
    Witness By;
  };

  bool isAllocated(uint32_t Column) const;

  memory_model::Domain Home;
  llvm::SmallVector<Allocation, 2> Allocations;
  bool MayAllocate = true;
};

} // namespace lanesmith::sim
