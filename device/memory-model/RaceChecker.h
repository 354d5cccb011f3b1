#pragma once

#include "device/memory-model/Shadow.h"

namespace lanesmith::memory_model {

/// Checks the accesses that one instruction of one cohort makes to one allocation, and records
/// them. An access is aligned to its size, which is a power of two and at most a page.
///
/// The inline part settles the usual case, in which nobody else has touched the cell since the
/// memory last settled, with two comparisons. It calls the rest on a copy, so that the checker can
/// stay in the host's registers.
class RaceChecker {
public:
  RaceChecker(Cohort &Agents, Shadow &Memory, SiteId Site, Proxy Through = Proxy::Generic)
      : Agents(Agents), Memory(Memory), Pages(Memory.Pages.data()), Settled(Memory.Home->Settled),
        Step{Agents.execution().Now, Access::sourceOf(Agents.id(), Through), 0, Site} {
    Agents.LastAccess = Step.When;
  }

  /// The page of `Offset`, with cells of at most `1 << Shift` bytes. They last until the next call.
  [[gnu::always_inline]] const Page &pageAt(uint32_t Offset, unsigned Shift) {
    Page &P = Pages[Offset >> Page::Bits];
    if (P.Epoch != Settled || P.Shift > Shift) [[unlikely]]
      RaceChecker(*this).reshape(P, Shift);
    return P;
  }

  /// Calls `Visit(Cell, Offset, Width)` on the cells of `1 << Shift` bytes at `Offset`.
  template <class Visitor>
  [[gnu::always_inline]] void forEachCell(uint32_t Offset, unsigned Shift, Visitor Visit) {
    const Page &P = pageAt(Offset, Shift);
    if (P.Shift == Shift) [[likely]]
      return Visit(P.Cells[Offset % Page::Bytes >> Shift], Offset, 1U << Shift);
    for (uint32_t At = Offset; At < Offset + (1U << Shift); At += 1U << P.Shift)
      Visit(P.cellAt(At), At, 1U << P.Shift);
  }

  /// All of `Members` read the cell weakly.
  [[gnu::always_inline]] void read(Cell &C, MemberMask Members, uint32_t Offset) {
    Access A = by(Members);
    if (C.Write.When <= Settled || isOwn(C.Write, Members)) [[likely]] {
      if (C.Read.When <= Settled || C.Read.sameAgents(A)) [[likely]] {
        C.Read = A;
        return;
      }
    }
    RaceChecker(*this).readSlowly(C, Members, Offset);
  }

  /// All of `Members` store one value to the cell weakly. `Changes()` says whether it is a new one.
  template <class Predicate>
  [[gnu::always_inline]] void write(Cell &C, MemberMask Members, uint32_t Offset,
                                    Predicate Changes) {
    if (C.Write.When <= Settled && (C.Read.When <= Settled || isOwn(C.Read, Members))) [[likely]]
      C.Write = by(Members);
    else
      RaceChecker(*this).writeSlowly(C, Members, Offset, Changes());
  }

  /// A strong access, and the ordering that it brings. `BeforeInstruction` is a tick that was
  /// published before any member began the instruction, so that their releases make one run.
  void accessStrongly(const StrongAccess &Kind, unsigned Member, uint32_t Offset, bool Changes,
                      Tick BeforeInstruction);

private:
  friend class OperationChecker;

  /// One agent's access, as it is checked.
  struct Probe {
    unsigned Member;
    uint32_t Offset;
    bool Reads, Writes, Changes;
    const StrongAccess *Strong = nullptr;
  };

  Access by(MemberMask Members) const { return {Step.When, Step.Source, Members, Step.Site}; }

  /// Whether `Members` is one agent, and that agent alone made the access.
  bool isOwn(const Access &A, MemberMask Members) const {
    return A.sameAgents(by(Members)) && (Members & (Members - 1)) == 0;
  }

  void reshape(Page &P, unsigned Shift);
  History &newHistory(Cell &C);
  History &historyOf(Cell &C);
  History &strongHistoryOf(Cell &C);
  void readSlowly(Cell &C, MemberMask Members, uint32_t Offset);
  void writeSlowly(Cell &C, MemberMask Members, uint32_t Offset, bool Changes);
  void overwrite(History &H, bool Changes);
  void dropOrdered(AccessList &List, MemberMask Members) const;
  void record(AccessList &List, const Access &A) const;
  void recordStrong(History &H, const StrongAccess &Kind, const Access &A, bool Changes) const;

  /// The agents of its cohort whose accesses like `Earlier` precede the holder of the view.
  MemberMask knownTo(const View &Known, const Access &Earlier) const;
  /// The agents of `Earlier` whose access does not happen before this member's.
  MemberMask unordered(const Access &Earlier, unsigned Member) const;
  /// Reports the latest of `Earlier` that is unordered.
  void check(llvm::ArrayRef<Access> Earlier, const Probe &Now) const;
  void checkHistory(const History &H, const Probe &Now) const;
  void checkStrong(const StrongHistory &All, const StrongAccesses &Earlier, const Probe &Now) const;

  Cohort &Agents;
  Shadow &Memory;
  Page *Pages;
  Tick Settled;
  Access Step;
};

} // namespace lanesmith::memory_model
