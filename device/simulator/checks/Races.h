#pragma once

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

/// Checks the accesses that one instruction of one warp makes to one region, a lane at a time, and
/// records them. The inline part settles the usual case, in which nobody else has touched the cell
/// since the memory last settled, with two comparisons.
class RaceChecker {
public:
  RaceChecker(Warp &W, Region &R)
      : W(W), R(R), Pages(R.Pages.data()), Settled(R.Watcher->Settled),
        Step{W.M->Now, W.Id, 0, W.site()} {
    W.LastAccess = Step.When;
  }

  /// The cells of `1 << Shift` bytes at `Offset`, which is aligned to that.
  [[gnu::always_inline]] llvm::MutableArrayRef<Cell> cellsAt(uint32_t Offset, unsigned Shift) {
    Page &P = Pages[Offset >> Page::Bits];
    if (P.Epoch != Settled || P.Shift > Shift) [[unlikely]]
      reshape(P, Shift);
    return {P.Cells + (Offset % Page::Bytes >> P.Shift), size_t{1} << (Shift - P.Shift)};
  }

  /// Calls `Visit(Cell, Offset, Width)` for each of those.
  template <class Visitor>
  [[gnu::always_inline]] void forEachCell(uint32_t Offset, unsigned Shift, Visitor Visit) {
    llvm::MutableArrayRef<Cell> Cells = cellsAt(Offset, Shift);
    unsigned Width = 1U << Pages[Offset >> Page::Bits].Shift;
    for (Cell &C : Cells) {
      Visit(C, Offset, Width);
      Offset += Width;
    }
  }

  [[gnu::always_inline]] void read(Cell &C, unsigned Lane, uint32_t Offset) {
    Access A = by(laneBit(Lane));
    if (C.Write.When <= Settled || C.Write.sameThreads(A)) [[likely]] {
      if (C.Read.When <= Settled || C.Read.sameThreads(A)) {
        C.Read = A;
        return;
      }
      if (C.Read.sameStep(A) && C.Read.Lanes) {
        C.Read.Lanes |= A.Lanes;
        return;
      }
    }
    readSlowly(C, Lane, Offset);
  }

  /// `Changes()` says whether the store makes the cell's bytes differ from what they are.
  template <class Predicate>
  [[gnu::always_inline]] void write(Cell &C, unsigned Lane, uint32_t Offset, Predicate Changes) {
    Access A = by(laneBit(Lane));
    if (C.Write.When <= Settled && (C.Read.When <= Settled || C.Read.sameThreads(A))) [[likely]]
      C.Write = A;
    else
      writeSlowly(C, Lane, Offset, Changes());
  }

  /// An atomic, relaxed, acquiring or releasing access, and the ordering that it brings.
  void accessStrongly(const MemoryEffect &Effect, unsigned Lane, uint32_t Offset, bool Changes);

  Access by(LaneMask Lanes) const { return {Step.When, Step.Warp, Lanes, Step.Site}; }

private:
  void reshape(Page &P, unsigned Shift);
  History &newHistory(Cell &C);
  History &historyOf(Cell &C);
  void readSlowly(Cell &C, unsigned Lane, uint32_t Offset);
  void writeSlowly(Cell &C, unsigned Lane, uint32_t Offset, bool Changes);

  LaneMask unordered(const Access &Earlier, unsigned Lane) const;
  /// Reports the first of `Earlier` that does not happen before this lane's access.
  void check(llvm::ArrayRef<Access> Earlier, unsigned Lane, uint32_t Offset);
  void checkHistory(const History &H, const MemoryEffect &Effect, unsigned Lane, uint32_t Offset,
                    bool Changes);
  void checkStrong(const Signals &Flag, const StrongAccesses &Earlier, const MemoryEffect &Effect,
                   unsigned Lane, uint32_t Offset);

  Warp &W;
  Region &R;
  Page *Pages;
  Tick Settled;
  Access Step;
};

} // namespace lanesmith::sim
