#include "device/simulator/checks/Clock.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lanesmith::sim {

void Clock::append(SmallVectorImpl<Run> &Runs, Run Next) {
  if (!Runs.empty() && Runs.back().Begin == Next.Begin)
    Runs.pop_back();
  if (Runs.empty() || Runs.back().Upto != Next.Upto)
    Runs.push_back(Next);
}

Clock Clock::ofRuns(ArrayRef<Run> Runs) {
  auto Fresh = makeIntrusiveRefCnt<Storage>();
  Fresh->Runs.append(Runs.begin(), Runs.end());
  Clock Result;
  Result.Shared = std::move(Fresh);
  return Result;
}

void Clock::advance(ThreadId Begin, ThreadId End, Tick Upto) {
  static constexpr Run Nothing{0, 0};
  ArrayRef<Run> Old = Shared ? ArrayRef(Shared->Runs) : ArrayRef(Nothing);
  auto Fresh = makeIntrusiveRefCnt<Storage>();
  Tick AtEnd = 0;
  for (; !Old.empty() && Old.front().Begin <= End; Old.consume_front()) {
    AtEnd = Old.front().Upto;
    if (Old.front().Begin < Begin)
      Fresh->Runs.push_back(Old.front());
  }
  Fresh->Runs.append({{Begin, Upto}, {End, AtEnd}});
  Fresh->Runs.append(Old.begin(), Old.end());
  Shared = std::move(Fresh);
}

Clock Clock::ofLanes(WarpId Warp, LaneMask Lanes, Tick Upto) {
  SmallVector<Run, WarpSize + 2> Runs{{0, 0}};
  for (unsigned Lane : LanesOf(Lanes ^ Lanes << 1))
    append(Runs, {threadId(Warp, Lane), Lanes & laneBit(Lane) ? Upto : 0});
  append(Runs, {threadId(Warp + 1), 0});
  return ofRuns(Runs);
}

Clock Clock::ofTicks(ThreadId First, ArrayRef<Tick> Ticks) {
  SmallVector<Run, 64> Runs{{0, 0}};
  for (size_t Index = 0; Index < Ticks.size(); ++Index)
    if (Ticks[Index] != Runs.back().Upto)
      append(Runs, {static_cast<ThreadId>(First + Index), Ticks[Index]});
  append(Runs, {static_cast<ThreadId>(First + Ticks.size()), 0});
  return ofRuns(Runs);
}

void Clock::merge(const Clock &Other) {
  if (!Shared) {
    Shared = Other.Shared;
    return;
  }
  ArrayRef<Run> Mine = Shared->Runs, Theirs = Other.Shared->Runs;
  SmallVector<Run, 64> Merged;
  Tick MyTick = 0, TheirTick = 0;
  while (!Mine.empty() || !Theirs.empty()) {
    bool MineIsNext = Theirs.empty() || (!Mine.empty() && Mine[0].Begin <= Theirs[0].Begin);
    Run Next = (MineIsNext ? Mine : Theirs).consume_front();
    (MineIsNext ? MyTick : TheirTick) = Next.Upto;
    append(Merged, {Next.Begin, std::max(MyTick, TheirTick)});
  }
  // Keeping storage that exists already lets later joins end at the comparison of pointers.
  if (equal(Merged, Other.Shared->Runs))
    Shared = Other.Shared;
  else if (!equal(Merged, Shared->Runs))
    *this = ofRuns(Merged);
}

const Clock::Run *Clock::runAt(ThreadId Thread) const {
  return partition_point(Shared->Runs, [=](Run R) { return R.Begin <= Thread; }) - 1;
}

LaneMask Clock::covered(WarpId Warp, Tick When) const {
  if (!Shared)
    return 0;
  ThreadId First = threadId(Warp);
  const Run *R = runAt(First);
  LaneMask Lanes = R->Upto >= When ? AllLanes : 0;
  for (++R; R != Shared->Runs.end() && R->Begin < First + WarpSize; ++R) {
    LaneMask Onwards = AllLanes << (R->Begin - First);
    Lanes = R->Upto >= When ? Lanes | Onwards : Lanes & ~Onwards;
  }
  return Lanes;
}

bool Clock::knowsAnyOf(ThreadId Begin, ThreadId End) const {
  if (!Shared)
    return false;
  for (const Run *R = runAt(Begin); R != Shared->Runs.end() && R->Begin < End; ++R)
    if (R->Upto != 0)
      return true;
  return false;
}

const Clock &WarpClocks::of(unsigned Lane) const {
  const Group *G = Groups.begin();
  while (!(G->Lanes & laneBit(Lane)))
    ++G;
  return G->Known;
}

void WarpClocks::learn(LaneMask Lanes, const Clock &News) {
  while (Lanes) {
    const Group &G = *find_if(Groups, [=](const Group &G) { return G.Lanes & Lanes; });
    LaneMask Learners = G.Lanes & Lanes;
    Clock Known = G.Known;
    Known.join(News);
    replace(Learners, Known);
    Lanes &= ~Learners;
  }
}

void WarpClocks::regroup(LaneMask Lanes, const Clock &News) {
  for (Group &G : Groups) {
    if (G.Known.sharesStorageWith(News))
      Lanes |= G.Lanes;
    G.Lanes &= ~Lanes;
  }
  erase_if(Groups, [](const Group &G) { return G.Lanes == 0; });
  if (Lanes)
    Groups.push_back({Lanes, News});
}

} // namespace lanesmith::sim
