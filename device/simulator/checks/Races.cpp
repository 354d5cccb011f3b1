#include "device/simulator/checks/Races.h"

#include "device/simulator/checks/Ordering.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr MemoryEffect WeakRead{.Reads = true}, WeakWrite{.Writes = true};

bool isStore(const MemoryEffect &Effect) { return Effect.Writes && !Effect.Reads; }

ArrayRef<Access> entries(const AccessList &List) { return {List.begin(), List.end()}; }

void noteChange(History &H) {
  H.WritesHoldValue = false;
  if (H.Flag)
    for (StrongAccesses &Group : H.Flag->Strong)
      Group.HoldValue = false;
}

StrongAccesses &groupFor(Signals &Flag, const MemoryEffect &Effect) {
  for (StrongAccesses &Group : Flag.Strong)
    if (const MemoryEffect &Kind = Group.Kind;
        Kind.Reads == Effect.Reads && Kind.Writes == Effect.Writes && Kind.Reach == Effect.Reach &&
        Kind.Bytes == Effect.Bytes && Kind.Observes == Effect.Observes)
      return Group;
  return Flag.Strong.emplace_back(StrongAccesses{Effect, isStore(Effect)});
}

} // namespace

History &RaceChecker::newHistory(Cell &C) {
  Shadow &S = *R.Watcher;
  if (S.NumHistories == S.Histories.size()) {
    size_t Before = S.Histories.capacity();
    S.Histories.emplace_back();
    W.M->charge((S.Histories.capacity() - Before) * sizeof(History));
  }
  C.spill(S.NumHistories, Step.When);
  History &H = S.Histories[S.NumHistories++];
  H.Writes.clear();
  H.Reads.clear();
  H.WritesHoldValue = true;
  H.Flag.reset();
  return H;
}

History &RaceChecker::historyOf(Cell &C) {
  if (C.isSpilled(Settled))
    return R.Watcher->Histories[C.historyIndex()];
  Cell Old = C;
  History &H = newHistory(C);
  if (Old.Write.When > Settled)
    H.Writes.add(Old.Write);
  if (Old.Read.When > Settled)
    H.Reads.add(Old.Read);
  return H;
}

void RaceChecker::reshape(Page &P, unsigned Shift) {
  const Cell *Old = P.Cells;
  if (!P.Cells || Shift < P.LeastShift) {
    size_t Allocated = 0;
    P.Cells = W.M->Cells.allocate(Page::Bytes >> Shift, Allocated);
    P.LeastShift = Shift;
    W.M->charge(Allocated);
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
    const History &Whole = R.Watcher->Histories[WholeIndex];
    Copy.Writes = Whole.Writes;
    Copy.WritesHoldValue = Whole.WritesHoldValue;
    Copy.Reads = Whole.Reads;
    if (Whole.Flag)
      Copy.Flag = std::make_unique<Signals>(*Whole.Flag);
  }
}

LaneMask RaceChecker::unordered(const Access &Earlier, unsigned Lane) const {
  LaneMask Others = Earlier.Lanes & ~(Earlier.Warp == W.Id ? laneBit(Lane) : 0);
  return Others ? Others & ~W.Known.of(Lane).covered(Earlier.Warp, Earlier.When) : 0;
}

void RaceChecker::check(ArrayRef<Access> Earlier, unsigned Lane, uint32_t Offset) {
  for (const Access &A : reverse(Earlier))
    if (LaneMask Racing = unordered(A, Lane))
      return W.M->Reports.race(R, Offset, {A.Site, A.Warp, laneBit(firstLane(Racing))},
                               {Step.Site, W.Id, laneBit(Lane)});
}

void RaceChecker::checkStrong(const Signals &Flag, const StrongAccesses &Earlier,
                              const MemoryEffect &Effect, unsigned Lane, uint32_t Offset) {
  bool Matches = Effect.Strong && Effect.Bytes == Earlier.Kind.Bytes;
  Scope Narrower = std::min(Effect.Reach, Earlier.Kind.Reach);
  if (Matches && Narrower >= (R.Owner ? Scope::Cluster : Scope::Gpu))
    return;

  // A strong write comes before whatever follows a strong read that saw it, or saw a later one.
  const Geometry &Shape = W.M->Current.Shape;
  auto WasObserved = [&](const Access &Write) {
    return Earlier.Kind.Writes && any_of(Flag.Strong, [&](const StrongAccesses &Readers) {
             return Readers.Kind.Observes && any_of(reverse(Readers.List), [&](const Access &Read) {
                      return Read.When > Write.When && !unordered(Read, Lane);
                    });
           });
  };
  for (const Access &A : reverse(Earlier.List)) {
    if (Matches && Shape.instanceOf(Narrower, A.Warp) == Shape.instanceOf(Narrower, W.Id))
      continue;
    if (!unordered(A, Lane))
      continue;
    if (!WasObserved(A))
      check(A, Lane, Offset);
    return;
  }
}

void RaceChecker::checkHistory(const History &H, const MemoryEffect &Effect, unsigned Lane,
                               uint32_t Offset, bool Changes) {
  bool Repeats = isStore(Effect) && !Changes;
  if (!Repeats || !H.WritesHoldValue)
    check(entries(H.Writes), Lane, Offset);
  if (Effect.Writes)
    check(entries(H.Reads), Lane, Offset);
  if (H.Flag)
    for (const StrongAccesses &Group : H.Flag->Strong)
      if ((Effect.Writes || Group.Kind.Writes) && !(Repeats && Group.HoldValue))
        checkStrong(*H.Flag, Group, Effect, Lane, Offset);
}

void RaceChecker::readSlowly(Cell &C, LaneMask Lanes, uint32_t Offset) {
  if (C.Write.When <= Settled && C.Read.sameStep(by(Lanes))) {
    C.Read.Lanes |= Lanes;
    return;
  }
  History &H = historyOf(C);
  if (!H.Writes.empty() || H.Flag)
    for (unsigned Lane : LanesOf(Lanes))
      checkHistory(H, WeakRead, Lane, Offset, /*Changes=*/false);
  if (size_t Allocated = H.Reads.add(by(Lanes)))
    W.M->charge(Allocated);
}

void RaceChecker::overwrite(History &H, bool Changes) {
  // Whatever races with an access from before the overwritten stores races with them too.
  if (!H.Writes.empty())
    H.Reads.dropBefore(H.Writes.begin()->When);
  for (const Access &Overwritten : H.Writes)
    W.M->charge(H.Reads.add(Overwritten));
  H.Writes.clear();
  if (Changes)
    noteChange(H);
  H.WritesHoldValue = true;
}

void RaceChecker::writeSlowly(Cell &C, LaneMask Lanes, uint32_t Offset, bool Changes) {
  if (!Changes && C.Read.When <= Settled && C.Write.sameStep(by(Lanes))) {
    C.Write.Lanes |= Lanes;
    return;
  }
  History &H = historyOf(C);
  bool Overwrites = Changes || !H.WritesHoldValue;
  if ((Overwrites && !H.Writes.empty()) || !H.Reads.empty() || H.Flag)
    for (unsigned Lane : LanesOf(Lanes))
      checkHistory(H, WeakWrite, Lane, Offset, Changes);
  if (Overwrites)
    overwrite(H, Changes);
  if (H.Flag)
    H.Flag->Released.clear();
  W.M->charge(H.Writes.add(by(Lanes)));
}

void RaceChecker::accessStrongly(const MemoryEffect &Effect, unsigned Lane, uint32_t Offset,
                                 bool Changes, Tick BeforeInstruction) {
  // A tick of its own gives the strong accesses to a cell their order.
  W.M->publish();
  W.LastAccess = Step.When = W.M->Now;
  const Page &P = pageAt(Offset, Log2_32(Effect.Bytes));
  MutableArrayRef<Cell> Cells(&P.cellAt(Offset), Effect.Bytes >> P.Shift);
  for (Cell &C : Cells)
    if (History &H = historyOf(C); !H.Flag)
      H.Flag = std::make_unique<Signals>();

  Signals &Flag = *historyOf(Cells.front()).Flag;
  if (Effect.Observes)
    observe(W, Lane, Effect, Flag);
  for (Cell &C : Cells) {
    History &H = historyOf(C);
    checkHistory(H, Effect, Lane, Offset, Changes);
    StrongAccesses &Group = groupFor(*H.Flag, Effect);
    bool IsFirstStore = isStore(Effect) && Group.List.empty();
    if (Changes)
      noteChange(H);
    Group.HoldValue |= IsFirstStore;
    W.M->charge(Group.List.add(by(laneBit(Lane))));
  }
  if (Effect.Writes)
    signal(W, Lane, Effect, BeforeInstruction, Flag);
}

} // namespace lanesmith::sim
