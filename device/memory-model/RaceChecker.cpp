#include "device/memory-model/RaceChecker.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lanesmith::memory_model {

static void noteChange(History &H) {
  H.WritesHoldValue = false;
  if (H.Strong)
    for (StrongAccesses &Group : H.Strong->Groups)
      Group.HoldValue = false;
}

History &RaceChecker::newHistory(Cell &C) {
  Domain &Home = *Memory.Home;
  size_t &Bytes = Agents.execution().Bytes;
  if (Home.NumHistories == Home.Histories.size()) {
    size_t Before = Home.Histories.capacity();
    Home.Histories.emplace_back();
    Bytes += (Home.Histories.capacity() - Before) * sizeof(History);
  }
  C.spill(Home.NumHistories, Step.When);
  History &H = Home.Histories[Home.NumHistories++];
  H.Writes.clear();
  H.Reads.clear();
  H.WritesHoldValue = true;
  Bytes -= H.Strong ? sizeof(StrongHistory) : 0;
  H.Strong.reset();
  return H;
}

History &RaceChecker::historyOf(Cell &C) {
  if (C.isSpilled(Settled))
    return Memory.Home->Histories[C.historyIndex()];
  Cell Old = C;
  History &H = newHistory(C);
  if (Old.Write.When > Settled)
    H.Writes.add(Old.Write);
  if (Old.Read.When > Settled)
    H.Reads.add(Old.Read);
  return H;
}

History &RaceChecker::strongHistoryOf(Cell &C) {
  History &H = historyOf(C);
  if (!H.Strong) {
    H.Strong = std::make_unique<StrongHistory>();
    Agents.execution().Bytes += sizeof(StrongHistory);
  }
  return H;
}

void RaceChecker::reshape(Page &P, unsigned Shift) {
  Execution &Run = Agents.execution();
  if (!P.Cells && !Memory.Home->Block) {
    Memory.Home->Packer.open(P, Shift, Settled, Run);
    if (P.Shift <= Shift)
      return;
  }
  const Cell *Old = P.Cells.get();
  std::unique_ptr<Cell[]> Outgrown;
  if (!P.Cells || Shift < P.LeastShift) {
    Run.Bytes -= P.cellBytes();
    Outgrown = std::exchange(P.Cells, std::make_unique<Cell[]>(Page::Bytes >> Shift));
    P.LeastShift = Shift;
    Run.Bytes += P.cellBytes();
  }
  unsigned Split = P.Shift - Shift;
  P.Shift = Shift;
  if (std::exchange(P.Epoch, Settled) != Settled)
    return;

  // Backwards, as it may be in place. All but the first part of a cell need their own history.
  for (size_t Index = Page::Bytes >> Shift; Index-- > 0;) {
    Cell &Part = P.Cells[Index] = Old[Index >> Split];
    if (!Part.isSpilled(Settled) || Index % (1U << Split) == 0)
      continue;
    uint32_t WholeIndex = Part.historyIndex();
    History &Copy = newHistory(Part);
    const History &Whole = Memory.Home->Histories[WholeIndex];
    Copy.Writes = Whole.Writes;
    Copy.WritesHoldValue = Whole.WritesHoldValue;
    Copy.Reads = Whole.Reads;
    if (Whole.Strong) {
      Copy.Strong = std::make_unique<StrongHistory>(StrongHistory{Whole.Strong->Groups});
      Run.Bytes += sizeof(StrongHistory);
    }
  }
}

MemberMask RaceChecker::knownTo(const View &Known, const Access &Earlier) const {
  if (Earlier.proxy() == Proxy::NonCoherent)
    return 0;
  if (Earlier.queue() != NoQueue)
    return Known.facet(Facet::ofQueue(Earlier.queue())).covered(Earlier.cohort(), Earlier.When);
  MemberMask Covered = Known.ordered().covered(Earlier.cohort(), Earlier.When);
  if (std::optional<uint32_t> Owner = Memory.Home->Block;
      Owner && Covered != AllMembers && Known.hasFacets())
    for (Facet Which :
         {Facet{Facet::BlockMemory, Scope::Block, *Owner},
          Facet{Facet::BlockMemory, Scope::Cluster, Agents.instanceOf(Scope::Cluster)}})
      Covered |= Known.facet(Which).covered(Earlier.cohort(), Earlier.When);
  return Covered;
}

MemberMask RaceChecker::unordered(const Access &Earlier, unsigned Member) const {
  if (Step.proxy() != Proxy::Generic)
    return Earlier.Members;
  MemberMask Others = Earlier.Members & ~(Earlier.Source == Step.Source ? memberBit(Member) : 0);
  return Others ? Others & ~knownTo(Agents.viewOf(Member), Earlier) : 0;
}

void RaceChecker::check(ArrayRef<Access> Earlier, const Probe &Now) const {
  for (const Access &A : reverse(Earlier))
    if (MemberMask Racing = unordered(A, Now.Member))
      return Agents.execution().Listener.race(Conflict::Unordered, Memory, Now.Offset,
                                              {A.When, A.Source, Racing & -Racing, A.Site},
                                              by(memberBit(Now.Member)));
}

void RaceChecker::checkStrong(const StrongHistory &All, const StrongAccesses &Earlier,
                              const Probe &Now) const {
  // Two accesses are morally strong if both are strong, they touch the same bytes, and the scope
  // of each holds the other's agent.
  bool Matches = Now.Strong && Now.Strong->Bytes == Earlier.Kind.Bytes;
  Scope Narrower = Matches ? std::min(Now.Strong->Reach, Earlier.Kind.Reach) : Scope::Block;
  if (Matches && (Narrower >= (Memory.Home->Block ? Scope::Cluster : Scope::Device) ||
                  Earlier.OnlyBlock == Agents.instanceOf(Scope::Block)))
    return;

  // A strong write comes before whatever follows a strong read that saw it, or saw a later one.
  auto WasObserved = [&](const Access &Write) {
    return Earlier.Kind.Writes && any_of(All.Groups, [&](const StrongAccesses &Readers) {
             return Readers.Kind.Observes &&
                    any_of(reverse(Readers.List.entries()), [&](const Access &Read) {
                      return Read.When > Write.When && !unordered(Read, Now.Member);
                    });
           });
  };
  const Topology &Shape = Agents.execution().Shape;
  for (const Access &A : reverse(Earlier.List.entries())) {
    if (Matches && Shape.instanceOf(Narrower, A.cohort()) == Agents.instanceOf(Narrower))
      continue;
    if (!unordered(A, Now.Member))
      continue;
    if (!WasObserved(A))
      check(A, Now);
    return;
  }
}

void RaceChecker::checkHistory(const History &H, const Probe &Now) const {
  bool Repeats = Now.Writes && !Now.Reads && !Now.Changes;
  if (!Repeats || !H.WritesHoldValue)
    check(H.Writes.entries(), Now);
  if (Now.Writes)
    check(H.Reads.entries(), Now);
  if (H.Strong)
    for (const StrongAccesses &Group : H.Strong->Groups)
      if ((Now.Writes || Group.Kind.Writes) && !(Repeats && Group.HoldValue))
        checkStrong(*H.Strong, Group, Now);
}

/// Whatever races with an access that precedes this one races with this one too. Without this, a
/// list would grow with every agent that takes a lock.
void RaceChecker::dropOrdered(AccessList &List, MemberMask Members) const {
  while (!List.empty() && !unordered(List.entries().back(), std::countr_zero(Members)))
    List.dropLast();
}

void RaceChecker::record(AccessList &List, const Access &A) const {
  Agents.execution().Bytes += List.add(A);
}

void RaceChecker::readSlowly(Cell &C, MemberMask Members, uint32_t Offset) {
  if (C.Write.When <= Settled && C.Read.sameStep(by(Members))) {
    C.Read.Members |= Members;
    return;
  }
  // A non-coherent read races with every write, so it stands for all other reads.
  if (C.Write.When <= Settled && C.Read.proxy() == Proxy::NonCoherent)
    return;
  History &H = historyOf(C);
  if (!H.Writes.empty() || H.Strong) {
    forEachMember(Members, [&](unsigned Member) {
      checkHistory(H, {Member, Offset, /*Reads=*/true, /*Writes=*/false, /*Changes=*/false});
    });
    dropOrdered(H.Reads, Members);
  }
  record(H.Reads, by(Members));
}

void RaceChecker::overwrite(History &H, bool Changes) {
  // Whatever races with an access from before the overwritten stores races with them too.
  if (!H.Writes.empty())
    H.Reads.dropBefore(H.Writes.entries().front().When);
  for (const Access &Overwritten : H.Writes.entries())
    record(H.Reads, Overwritten);
  H.Writes.clear();
  if (Changes)
    noteChange(H);
  H.WritesHoldValue = true;
}

void RaceChecker::writeSlowly(Cell &C, MemberMask Members, uint32_t Offset, bool Changes) {
  if (!Changes && C.Read.When <= Settled && C.Write.sameStep(by(Members))) {
    C.Write.Members |= Members;
    return;
  }
  History &H = historyOf(C);
  bool Overwrites = Changes || !H.WritesHoldValue;
  if ((Overwrites && !H.Writes.empty()) || !H.Reads.empty() || H.Strong)
    forEachMember(Members, [&](unsigned Member) {
      checkHistory(H, {Member, Offset, /*Reads=*/false, /*Writes=*/true, Changes});
    });
  if (Overwrites)
    overwrite(H, Changes);
  else
    dropOrdered(H.Writes, Members);
  if (H.Strong)
    H.Strong->Signal.overwrite();
  record(H.Writes, by(Members));
}

void RaceChecker::recordStrong(History &H, const StrongAccess &Kind, const Access &A,
                               bool Changes) const {
  if (Changes)
    noteChange(H);
  auto &Groups = H.Strong->Groups;
  auto *Group = find_if(Groups, [&](const StrongAccesses &G) {
    return G.Kind.Reads == Kind.Reads && G.Kind.Writes == Kind.Writes &&
           G.Kind.Reach == Kind.Reach && G.Kind.Bytes == Kind.Bytes &&
           G.Kind.Observes == Kind.Observes;
  });
  uint32_t Block = Agents.instanceOf(Scope::Block);
  if (Group == Groups.end())
    Group = &Groups.emplace_back(StrongAccesses{Kind, Kind.Writes && !Kind.Reads, Block});
  if (Group->OnlyBlock != Block)
    Group->OnlyBlock.reset();
  record(Group->List, A);
}

void RaceChecker::accessStrongly(const StrongAccess &Kind, unsigned Member, uint32_t Offset,
                                 bool Changes, Tick BeforeInstruction) {
  // A tick of its own gives the strong accesses to a cell their order.
  Execution &Run = Agents.execution();
  Run.publish();
  Agents.LastAccess = Step.When = Run.Now;
  const Page &P = pageAt(Offset, std::countr_zero(Kind.Bytes));
  MutableArrayRef<Cell> Cells(&P.cellAt(Offset), Kind.Bytes >> P.Shift);
  for (Cell &C : Cells)
    strongHistoryOf(C);

  Flag &Signal = historyOf(Cells.front()).Strong->Signal;
  const FlagAccess Use{Agents, Member, Memory, Offset, Kind};
  const Probe Now{Member, Offset, Kind.Reads, Kind.Writes, Changes, &Kind};
  Signal.receive(Use);
  for (Cell &C : Cells) {
    History &H = historyOf(C);
    checkHistory(H, Now);
    recordStrong(H, Kind, by(memberBit(Member)), Changes);
  }
  Signal.send(Use, BeforeInstruction);
}

} // namespace lanesmith::memory_model
