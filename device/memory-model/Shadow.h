#pragma once

#include "device/memory-model/Flag.h"

#include "llvm/ADT/STLExtras.h"

#include <memory>

namespace lanesmith::memory_model {

/// Accesses in the order they happened. An agent's latest stands for its earlier ones, so the size
/// is bounded by the number of agents, however long they loop.
class AccessList {
public:
  /// Returns how many bytes it had to allocate.
  size_t add(const Access &A) {
    if (!Entries.empty() && Entries.back().sameStep(A)) {
      Entries.back().Members |= A.Members;
      return 0;
    }
    size_t Grown = Entries.size() == Entries.capacity() ? makeRoom() : 0;
    Entries.push_back(A);
    return Grown;
  }

  /// Puts it in the place of an entry by the same agents, if one of the first few is.
  bool renew(const Access &A) {
    for (Access &Old : llvm::MutableArrayRef(Entries).take_front(16))
      if (Old.sameAgents(A)) {
        Old = A;
        return true;
      }
    return false;
  }

  template <class Predicate>
  void dropIf(Predicate IsDone) {
    llvm::erase_if(Entries, IsDone);
  }
  void dropBefore(Tick When);
  void dropLast() { Entries.pop_back(); }
  void clear() { Entries.clear(); }
  bool empty() const { return Entries.empty(); }
  llvm::ArrayRef<Access> entries() const { return Entries; }

private:
  size_t makeRoom();

  llvm::SmallVector<Access, 2> Entries;
};

/// Strong accesses of one kind to one cell.
struct StrongAccesses {
  StrongAccess Kind;
  /// All were stores of the value that the cell holds now.
  bool HoldValue = false;
  /// The block that made all of them, if one did.
  std::optional<uint32_t> OnlyBlock;
  AccessList List;
};

/// The part of a history that only atomics and flags need.
struct StrongHistory {
  llvm::SmallVector<StrongAccesses, 1> Groups;
  Flag Signal;
};

/// All that a later access could race with, for a cell that has seen more than fits into it.
struct History {
  /// Stores of the same value are no race, so there may be several latest ones.
  AccessList Writes;
  bool WritesHoldValue = true;
  /// What races with a store of any value: reads, and stores that have since been overwritten.
  AccessList Reads;
  std::unique_ptr<StrongHistory> Strong;
};

/// The latest accesses to a few bytes that have always been accessed together.
struct Cell {
  Access Write, Read;

  /// No real access has no members, so the fast checks fail on such a cell with no test of theirs.
  void spill(uint32_t HistoryIndex, Tick When) { Write = Read = {When, HistoryIndex, 0, 0}; }
  bool isSpilled(Tick Settled) const { return Write.When > Settled && Write.Members == 0; }
  uint32_t historyIndex() const { return Write.Source; }
};

/// The writes or the reads of a page's cells, relative to a tick and a cohort. Pages that a regular
/// kernel has finished with differ only in those two, and share the pattern.
struct PackedAccesses {
  std::shared_ptr<const std::vector<Access>> Pattern;
  Tick When = 0;
  uint32_t Source = 0;
};

struct PackedPage {
  Tick Epoch = 0;
  PackedAccesses Writes, Reads;
};

/// The cells of a stretch of memory. They are as wide as the narrowest access since it settled.
struct Page {
  static constexpr unsigned Bits = 9, Bytes = 1U << Bits;

  /// At most one of the two is there.
  std::unique_ptr<Cell[]> Cells;
  std::unique_ptr<PackedPage> Packed;
  /// What `Domain::Settled` was when `Shift` was chosen; zero if there are no cells.
  Tick Epoch = 0;
  /// The logarithms of a cell's width, and of the least width that there is room for.
  uint8_t Shift = 0, LeastShift = 0;

  Cell &cellAt(uint32_t Offset) const { return Cells[Offset % Bytes >> Shift]; }
  size_t cellBytes() const { return Cells ? (Bytes >> LeastShift) * sizeof(Cell) : 0; }
};

/// Keeps the cells of a large memory from growing with it, by packing pages from time to time.
class PagePacker {
public:
  static constexpr size_t DefaultLimit = 4 << 20;

  /// Pages are packed whenever their cells take `Limit` bytes.
  explicit PagePacker(size_t Limit = DefaultLimit) : Limit(Limit) {}

  /// Gives cells to a page that has none: those that it had, if its memory has not settled since,
  /// or else empty ones of `1 << Shift` bytes. This may take the cells of any other page.
  void open(Page &P, unsigned Shift, Tick Settled, Execution &Run);

private:
  void packAll(Tick Settled, Execution &Run);

  std::vector<Page *> Open;
  size_t Limit, OpenBytes = 0, NumReopened = 0;
};

/// Memory that settles at one time: all of the device's, or that of one block.
///
/// Memory settles when every access so far happens before every access to come: between kernels,
/// or at a barrier of all who can reach it, with none in flight. Older ticks count as empty, so
/// nothing is ever cleared. It must settle once before its first access.
struct Domain {
  /// The block whose memory it is, which only the agents of that block's cluster can reach.
  std::optional<uint32_t> Block;
  Tick Settled = 0;
  /// Those past `NumHistories` are kept for their storage.
  std::vector<History> Histories;
  uint32_t NumHistories = 0;
  /// Only for the device's memory. Replace it when the domain's shadows go.
  PagePacker Packer;

  void settle(Tick Now) {
    Settled = Now;
    NumHistories = 0;
  }
};

/// The accesses to one allocation.
struct Shadow {
  /// Null if the allocation is read-only, and needs no checks.
  Domain *Home = nullptr;
  std::vector<Page> Pages;

  void cover(size_t Bytes) { Pages.resize((Bytes + Page::Bytes - 1) / Page::Bytes); }
};

} // namespace lanesmith::memory_model
