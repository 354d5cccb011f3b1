#pragma once

#include "device/simulator/checks/Clock.h"
#include "device/simulator/ptx/Instruction.h"

#include "llvm/ADT/DenseMap.h"

#include <memory>
#include <vector>

namespace lanesmith::sim {

/// An instruction together with the calls that led to it; see `CallTree`.
using SiteId = uint32_t;

/// Some lanes of a warp touched a cell.
struct alignas(16) Access {
  Tick When = 0;
  WarpId Warp = 0;
  LaneMask Lanes = 0;
  SiteId Site = 0;

  bool sameThreads(const Access &Other) const { return Warp == Other.Warp && Lanes == Other.Lanes; }
  bool sameStep(const Access &Other) const {
    return When == Other.When && Warp == Other.Warp && Site == Other.Site;
  }
};

/// Accesses in the order they happened. A thread's latest stands for its earlier ones, so the size
/// is bounded by the number of threads, however long they loop.
class AccessList {
public:
  /// Returns how many bytes it had to allocate.
  size_t add(const Access &A) {
    if (!Entries.empty() && Entries.back().sameStep(A)) {
      Entries.back().Lanes |= A.Lanes;
      return 0;
    }
    size_t Grown = Entries.size() == Entries.capacity() ? makeRoom() : 0;
    Entries.push_back(A);
    return Grown;
  }

  void dropBefore(Tick When);
  void clear() { Entries.clear(); }
  bool empty() const { return Entries.empty(); }
  const Access *begin() const { return Entries.begin(); }
  const Access *end() const { return Entries.end(); }

private:
  size_t makeRoom();

  llvm::SmallVector<Access, 2> Entries;
};

/// Strong accesses of one kind to one cell.
struct StrongAccesses {
  MemoryEffect Kind;
  /// All were stores of the value that the cell holds now.
  bool HoldValue = false;
  AccessList List;
};

/// The part of a history that only atomics and flags need.
struct Signals {
  llvm::SmallVector<StrongAccesses, 2> Strong;
  /// What an acquiring reader learns, keyed by a scope and the CTA, cluster or grid that it spans.
  llvm::DenseMap<std::pair<unsigned, uint32_t>, Clock> Released;
  ThreadId LastWriter = 0;
};

/// All that a later access could race with, for a cell that has seen more than fits into it.
struct History {
  /// Stores of the same value are no race, so there may be several latest ones.
  AccessList Writes;
  bool WritesHoldValue = true;
  /// What races with a store of any value: reads, and stores that have since been overwritten.
  AccessList Reads;
  std::unique_ptr<Signals> Flag;
};

/// The latest accesses to a few bytes that have always been accessed together.
struct Cell {
  Access Write, Read;

  /// No real access has no lanes, so the fast checks fail on such a cell with no test of their own.
  void spill(uint32_t HistoryIndex, Tick When) { Write = Read = {When, HistoryIndex, 0, 0}; }
  bool isSpilled(Tick Settled) const { return Write.When > Settled && Write.Lanes == 0; }
  uint32_t historyIndex() const { return Write.Warp; }
};

/// The cells of a stretch of memory. They are as wide as the narrowest access since it settled.
struct Page {
  static constexpr unsigned Bits = 9, Bytes = 1U << Bits;

  Cell *Cells = nullptr;
  /// What `Shadow::Settled` was when `Shift` was chosen.
  Tick Epoch = 0;
  /// The logarithms of a cell's width, and of the least width that there is room for.
  uint8_t Shift = 0, LeastShift = 0;

  Cell &cellAt(uint32_t Offset) const { return Cells[Offset % Bytes >> Shift]; }
};

/// What is common to memory that settles at one time: all of global, or one CTA's shared.
///
/// Memory settles when every access so far happens before every access to come: between kernels,
/// or at a barrier of all who can reach it. Older ticks count as empty, so nothing is ever cleared.
struct Shadow {
  Tick Settled = 0;
  /// Those past `NumHistories` are kept for their storage.
  std::vector<History> Histories;
  uint32_t NumHistories = 0;

  void settle(Tick Now) {
    Settled = Now;
    NumHistories = 0;
  }
};

/// Hands out cells, which may hold anything from an earlier kernel.
class CellArena {
public:
  /// Adds what it had to allocate to `BytesAllocated`.
  Cell *allocate(size_t Count, size_t &BytesAllocated);
  void recycle() { NextChunk = Available = 0; }

private:
  static constexpr size_t ChunkCells = 4096;

  std::vector<std::unique_ptr<Cell[]>> Chunks;
  size_t NextChunk = 0, Available = 0;
};

} // namespace lanesmith::sim
