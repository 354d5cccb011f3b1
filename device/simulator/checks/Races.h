#pragma once

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

/// Checks the accesses that one instruction of one warp makes to one region, and records them.
///
/// The inline part settles the usual case, in which nobody else has touched the cell since the
/// memory last settled, with two comparisons. It calls the rest on a copy, so that the checker can
/// stay in the host's registers.
class RaceChecker {
public:
  RaceChecker(Warp &W, Region &R)
      : W(W), R(R), Pages(R.Pages.data()), Settled(R.Watcher->Settled),
        Step{W.M->Now, W.Id, 0, W.site()} {
    W.LastAccess = Step.When;
  }

  /// The page of `Offset`, with cells of at most `1 << Shift` bytes.
  [[gnu::always_inline]] const Page &pageAt(uint32_t Offset, unsigned Shift) {
    Page &P = Pages[Offset >> Page::Bits];
    if (P.Epoch != Settled || P.Shift > Shift) [[unlikely]]
      RaceChecker(*this).reshape(P, Shift);
    return P;
  }

  /// Calls `Visit(Cell, Offset, Width)` on the cells of `1 << Shift` bytes at an aligned `Offset`.
  template <class Visitor>
  [[gnu::always_inline]] void forEachCell(uint32_t Offset, unsigned Shift, Visitor Visit) {
    const Page &P = pageAt(Offset, Shift);
    if (P.Shift == Shift) [[likely]]
      return Visit(P.Cells[Offset % Page::Bytes >> Shift], Offset, 1U << Shift);
    for (uint32_t At = Offset; At < Offset + (1U << Shift); At += 1U << P.Shift)
      Visit(P.cellAt(At), At, 1U << P.Shift);
  }

  /// All of `Lanes` read the cell.
  [[gnu::always_inline]] void read(Cell &C, LaneMask Lanes, uint32_t Offset) {
    Access A = by(Lanes);
    if (C.Write.When <= Settled || isOwn(C.Write, Lanes)) [[likely]] {
      if (C.Read.When <= Settled || C.Read.sameThreads(A)) [[likely]] {
        C.Read = A;
        return;
      }
    }
    RaceChecker(*this).readSlowly(C, Lanes, Offset);
  }

  /// All of `Lanes` store one value to the cell. `Changes()` says whether it is a new one.
  template <class Predicate>
  [[gnu::always_inline]] void write(Cell &C, LaneMask Lanes, uint32_t Offset, Predicate Changes) {
    if (C.Write.When <= Settled && (C.Read.When <= Settled || isOwn(C.Read, Lanes))) [[likely]]
      C.Write = by(Lanes);
    else
      RaceChecker(*this).writeSlowly(C, Lanes, Offset, Changes());
  }

  /// An atomic, relaxed, acquiring or releasing access, and the ordering that it brings.
  void accessStrongly(const MemoryEffect &Effect, unsigned Lane, uint32_t Offset, bool Changes,
                      Tick BeforeInstruction);

private:
  Access by(LaneMask Lanes) const { return {Step.When, Step.Warp, Lanes, Step.Site}; }

  /// Whether `Lanes` is one thread, and that thread alone made the access.
  bool isOwn(const Access &A, LaneMask Lanes) const {
    return A.sameThreads(by(Lanes)) && (Lanes & (Lanes - 1)) == 0;
  }

  void reshape(Page &P, unsigned Shift);
  History &newHistory(Cell &C);
  History &historyOf(Cell &C);
  void readSlowly(Cell &C, LaneMask Lanes, uint32_t Offset);
  void writeSlowly(Cell &C, LaneMask Lanes, uint32_t Offset, bool Changes);
  void overwrite(History &H, bool Changes);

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
