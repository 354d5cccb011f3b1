#include "device/memory-model/Operation.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lanesmith::memory_model {

OperationChecker::OperationChecker(Cohort &Agents, Shadow &Memory, const Operation &Work)
    : Agents(Agents), Memory(Memory), Work(Work), Cells(Agents, Memory, Work.Site),
      Settled(Memory.Home->Settled), Issued(Agents.execution().Now),
      FencesEveryAccess(Agents.execution().FencesEveryAccess), Known(Agents.joined(Work.Issuers)) {}

template <class Visitor>
inline void OperationChecker::forEachCell(uint32_t Offset, uint32_t Size, MemberMask By,
                                          Visitor Visit) {
  const unsigned Shift = std::countr_zero(Offset | Size | Page::Bytes);
  for (uint32_t At = Offset; At < Offset + Size;) {
    const Page &P = Cells.pageAt(At, Shift);
    const uint32_t End = std::min(Offset + Size, (At | (Page::Bytes - 1)) + 1);
    for (; At < End; At += 1U << P.Shift)
      Visit(P.cellAt(At), Probe{At, By});
  }
}

inline Access OperationChecker::recordOf(MemberMask By) const {
  if (std::optional<AgentId> Owner = Work.QueueOwner)
    return {Issued, Access::sourceOf(*Owner / CohortSize, Work.Through, Work.In),
            memberBit(*Owner % CohortSize), Work.Site};
  return {Issued, Access::sourceOf(Agents.id(), Work.Through, Work.In), By, Work.Site};
}

OperationChecker::Knowledge OperationChecker::find(const Access &Earlier) const {
  Knowledge Found{Earlier.When, Earlier.Source, Cells.knownTo(Known, Earlier), AllMembers};
  if (Work.IsPipelined && Earlier.queue() == Work.In)
    Found.Ordered |= Known.ordered().covered(Earlier.cohort(), Earlier.When) |
                     (Earlier.cohort() == Agents.id() ? Work.Issuers : 0);
  if (Work.Through != Proxy::Generic && Earlier.proxy() == Proxy::Generic &&
      (FencesEveryAccess || Earlier.queue() == NoQueue)) {
    Facet Fenced = Facet::ofProxyFence({Work.Through, Memory.Home->Block.has_value(), Work.Object},
                                       Earlier.queue());
    Found.Fenced = Known.facet(Fenced).covered(Earlier.cohort(), Earlier.When);
  }
  return Found;
}

inline const OperationChecker::Knowledge &OperationChecker::knowledgeOf(const Access &Earlier) {
  Knowledge &Entry = entryOf(Earlier);
  if (Entry.When != Earlier.When || Entry.Source != Earlier.Source) [[unlikely]]
    Entry = find(Earlier);
  return Entry;
}

inline MemberMask OperationChecker::unordered(const Access &Earlier, MemberMask By) {
  const MemberMask Own = Earlier.Source == Agents.id() ? By : 0;
  return Earlier.Members & ~Own & ~knowledgeOf(Earlier).Ordered;
}

[[gnu::noinline]] void OperationChecker::report(Conflict Why, const Access &Earlier,
                                                MemberMask Members, Probe Now) const {
  Agents.execution().Listener.race(
      Why, Memory, Now.Offset, {Earlier.When, Earlier.Source, Members & -Members, Earlier.Site},
      {Issued, Access::sourceOf(Agents.id(), Work.Through), Now.By & -Now.By, Work.Site});
}

[[gnu::always_inline]] inline void OperationChecker::check(const Access &Earlier, bool IsWrite,
                                                           Probe Now) {
  const Knowledge &Entry = entryOf(Earlier);
  const MemberMask Clear =
      Entry.Ordered & (IsWrite || FencesEveryAccess ? Entry.Fenced : AllMembers);
  if ((Entry.When != Earlier.When || Entry.Source != Earlier.Source || Earlier.Members & ~Clear) &&
      Earlier.When > Settled) [[unlikely]]
    checkSlowly(Earlier, IsWrite, Now);
}

[[gnu::noinline]] void OperationChecker::checkSlowly(const Access &Earlier, bool IsWrite,
                                                     Probe Now) {
  if (MemberMask Racing = unordered(Earlier, Now.By))
    return report(Conflict::Unordered, Earlier, Racing, Now);
  if (MemberMask Unfenced = Earlier.Members & ~knowledgeOf(Earlier).Fenced;
      Unfenced && (IsWrite || FencesEveryAccess))
    report(Conflict::Unfenced, Earlier, Unfenced, Now);
}

void OperationChecker::checkStrong(const History &H, bool Writes, Probe Now) {
  for (const StrongAccesses &Group : H.Strong->Groups)
    if (Writes || Group.Kind.Writes)
      for (const Access &A : Group.List.entries())
        check(A, Group.Kind.Writes, Now);
}

void OperationChecker::read(ArrayRef<uint32_t> Offsets, uint32_t Size, MemberMask By) {
  const Access Own = recordOf(By);
  auto Visit = [&](Cell &C, Probe Now) {
    if (!C.isSpilled(Settled)) {
      check(C.Write, /*IsWrite=*/true, Now);
      if (C.Read.When <= Settled || C.Read.sameAgents(Own) || !unordered(C.Read, By)) {
        C.Read = Own;
        return;
      }
      return Cells.record(Cells.historyOf(C).Reads, Own);
    }
    History &H = Memory.Home->Histories[C.historyIndex()];
    for (const Access &A : H.Writes.entries())
      check(A, /*IsWrite=*/true, Now);
    if (H.Strong)
      checkStrong(H, /*Writes=*/false, Now);
    if (!H.Reads.renew(Own))
      Cells.record(H.Reads, Own);
  };
  for (uint32_t Offset : Offsets)
    forEachCell(Offset, Size, By, Visit);
}

void OperationChecker::write(uint32_t Offset, uint32_t Size, MemberMask By, bool Changes) {
  const Access Own = recordOf(By);
  forEachCell(Offset, Size, By, [&](Cell &C, Probe Now) {
    if (!C.isSpilled(Settled) && (Changes || C.Write.When <= Settled || !unordered(C.Write, By))) {
      check(C.Write, /*IsWrite=*/true, Now);
      check(C.Read, /*IsWrite=*/false, Now);
      C = {Own, {}};
      return;
    }
    History &H =
        C.isSpilled(Settled) ? Memory.Home->Histories[C.historyIndex()] : Cells.historyOf(C);
    // Stores of one value are no race, and each may be the latest.
    const bool Repeats = !Changes && H.WritesHoldValue;
    H.Writes.dropIf([&](const Access &A) {
      if (Repeats && unordered(A, By))
        return false;
      check(A, /*IsWrite=*/true, Now);
      return true;
    });
    for (const Access &A : H.Reads.entries())
      check(A, /*IsWrite=*/false, Now);
    if (H.Strong) {
      checkStrong(H, /*Writes=*/true, Now);
      H.Strong->Groups.clear();
      H.Strong->Signal.overwrite();
    }
    H.Reads.clear();
    H.WritesHoldValue = true;
    Cells.record(H.Writes, Own);
  });
}

void OperationChecker::update(uint32_t Offset, uint32_t Size, MemberMask By, uint8_t ElementBytes) {
  const StrongAccess Kind{.Bytes = ElementBytes, .Reads = true, .Writes = true};
  forEachCell(Offset, Size, By, [&](Cell &C, Probe Now) {
    History &H = Cells.strongHistoryOf(C);
    for (const Access &A : H.Writes.entries())
      check(A, /*IsWrite=*/true, Now);
    for (const Access &A : H.Reads.entries())
      check(A, /*IsWrite=*/false, Now);
    Cells.recordStrong(H, Kind, recordOf(By), /*Changes=*/true);
  });
}

} // namespace lanesmith::memory_model
