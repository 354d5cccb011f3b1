// An exit counts as a releasing arrival at every barrier that would have waited for the thread. PTX
// promises only the arrival, but no schedule can show the difference.

#include "device/simulator/machine/Barriers.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// Every thread of the CTA has just waited for all the others, up to `Upto`.
void settleAfterCtaBarrier(Machine &M, Cta &Block, Tick Upto) {
  if (Block.Group->Ctas.size() == 1 || !M.Code->MapsSharedMemory)
    Block.SharedShadow.settle(Upto);
  if (M.Current.Shape.Grid.volume() == 1)
    M.GlobalShadow.settle(Upto);
}

void completeCtaBarrier(Machine &M, Cta &Block, CtaBarrier &B) {
  Tick Upto = M.publish();
  Clock Known = std::exchange(B.Published, {});
  if (B.Waiting == Block.LiveWarps) {
    Known.advance(Block.firstThread(), Block.endThread(), Upto);
    settleAfterCtaBarrier(M, Block, Upto);
  } else {
    SmallVector<Tick, WarpSize * WarpSize> Ticks(Block.Warps.size() * WarpSize);
    for (unsigned Index : LanesOf(B.Arrived))
      std::fill_n(&Ticks[Index * WarpSize], WarpSize,
                  B.Waiting >> Index & 1 ? Upto : B.ArrivalTicks[Index]);
    Known.join(Clock::ofTicks(Block.firstThread(), Ticks));
  }
  for (unsigned Index : LanesOf(B.Waiting)) {
    Warp &W = Block.Warps[Index];
    W.Known.replace(AllLanes, Known);
    W.Stalled = 0;
    W.Voters = B.Voters;
    W.Votes = B.Votes;
  }
  B.LastArrived = std::exchange(B.Arrived, 0);
  B.LastWaiting = std::exchange(B.Waiting, 0);
  B.LastArrivalTicks = B.ArrivalTicks;
  B.Voters = 0;
  B.Votes = {};
}

bool isComplete(const Cta &Block, const CtaBarrier &B) {
  return B.ThreadCount ? popcount(B.Arrived) * WarpSize >= B.ThreadCount
                       : B.Arrived && !(Block.LiveWarps & ~B.Arrived);
}

[[gnu::noinline]] void checkAgreement(Warp &W, const CtaBarrier &B, const CtaArrival &Arrival) {
  const Instruction &I = W.Next[-1];
  auto Report = [&](const Twine &Summary, const Twine &Note) {
    W.M->Reports.barrierError(
        Summary, {{B.First.Site, B.First.Warp, B.First.Lanes}, {W.site(), W.Id, W.Live}}, Note);
  };
  auto Threads = [&](uint32_t Count) { return Count ? Count : W.Block->Warps.size() * WarpSize; };
  if (B.Arrived >> W.IndexInCta & 1)
    Report("a warp arrives twice at a barrier before it completes", "");
  else if (Threads(B.ThreadCount) != Threads(Arrival.ThreadCount))
    Report("warps disagree on a barrier's thread count",
           Twine(Threads(B.ThreadCount)) + " against " + Twine(Threads(Arrival.ThreadCount)));
  else if (!B.ThreadCount && !Arrival.ThreadCount && &I != B.FirstInstruction &&
           (I.Aligned || B.FirstInstruction->Aligned))
    Report("the warps of a CTA reach an aligned barrier divergently", "");
}

/// Unless the arrival comes after all those of the barrier's previous use, another schedule could
/// make it part of that one, and order the threads in a way that this run knows nothing about.
[[gnu::noinline]] void checkPairing(Warp &W, const CtaBarrier &B) {
  if (B.LastWaiting >> W.IndexInCta & 1)
    return;
  Clock Known = W.Known.joined(W.Live);
  for (unsigned Index : LanesOf(B.LastArrived & ~(1U << W.IndexInCta)))
    if (!Known.covered(W.Block->Warps[Index].Id, B.LastArrivalTicks[Index]))
      return W.M->Reports.at(Verdict::Unsupported,
                             "which warps meet at a barrier depends on the schedule",
                             {{W.site(), W.Id, W.Live}});
}

/// Every thread of the cluster has passed the barrier; memory settles if none has touched it since.
void settleAfterClusterBarrier(Machine &M, Cluster &C) {
  for (const Cta *Block : C.Ctas)
    if (any_of(Block->Warps, [&](const Warp &W) { return W.LastAccess > C.Barrier.CoversAllUpto; }))
      return;
  Tick Upto = M.publish();
  for (Cta *Block : C.Ctas)
    Block->SharedShadow.settle(Upto);
  if (M.Current.Shape.clusters().volume() == 1)
    M.GlobalShadow.settle(Upto);
}

void passClusterBarrier(Warp &W, LaneMask Lanes) {
  ClusterBarrier &B = W.Block->Group->Barrier;
  W.Known.learn(Lanes == W.Live ? AllLanes : Lanes, B.LastPublished);
  W.Block->Outlives.join(B.LastPreceding);
  W.ClusterMayPass &= ~Lanes;
  W.ClusterWaiting &= ~Lanes;
  W.Stalled &= ~Lanes;
  B.YetToPass -= popcount(Lanes);
  if (B.YetToPass == 0)
    settleAfterClusterBarrier(*W.M, *W.Block->Group);
}

/// Up to when each thread's accesses come before the barrier; with `OnlyReleased`, by publication.
Clock arrivalClock(const Cluster &C, Tick Upto, bool OnlyReleased) {
  std::vector<Tick> Ticks(C.endThread() - C.firstThread(), Upto);
  for (const ClusterBarrier::Arrival &A : C.Barrier.Arrivals) {
    // Even a relaxed arrival shows that the thread has started.
    Tick When = OnlyReleased && !A.Releases ? C.Start : A.W->LastAccess <= A.When ? Upto : A.When;
    for (unsigned Lane : LanesOf(A.Lanes))
      Ticks[A.W->thread(Lane) - C.firstThread()] = When;
  }
  return Clock::ofTicks(C.firstThread(), Ticks);
}

void completeClusterBarrier(Machine &M, Cluster &C) {
  ClusterBarrier &B = C.Barrier;
  Tick Upto = M.publish();
  bool CoversAll = all_of(B.Arrivals, [](const ClusterBarrier::Arrival &A) {
    return A.Releases && A.W->LastAccess <= A.When;
  });
  B.LastPublished = std::exchange(B.Published, {});
  B.LastPreceding = std::exchange(B.Preceding, {});
  if (CoversAll) {
    B.LastPublished.advance(C.firstThread(), C.endThread(), Upto);
    B.LastPreceding = B.LastPublished;
  } else {
    B.LastPublished.join(arrivalClock(C, Upto, /*OnlyReleased=*/true));
    B.LastPreceding.join(arrivalClock(C, Upto, /*OnlyReleased=*/false));
  }
  B.Arrivals.clear();

  B.CoversAllUpto = CoversAll ? Upto : 0;
  for (const Cta *Block : C.Ctas)
    for (const Warp &W : Block->Warps)
      B.Missing += popcount(W.Live);
  B.YetToPass = B.Missing;

  for (Cta *Block : C.Ctas)
    for (Warp &W : Block->Warps) {
      W.ClusterMayPass = std::exchange(W.ClusterArrived, 0);
      if (LaneMask Freed = W.ClusterWaiting & W.ClusterMayPass)
        passClusterBarrier(W, Freed);
    }
}

void endCta(Machine &M, Cta &Block) {
  --Block.Group->LiveCtas;
  for (const Access &Visit : Block.Visits)
    if (LaneMask Late = Visit.Lanes & ~Block.Outlives.covered(Visit.Warp, Visit.When))
      M.Reports.lifetimeError(Block, {Visit.Site, Visit.Warp, laneBit(firstLane(Late))},
                              /*BeforeStart=*/false);
}

} // namespace

void synchronizeLanes(Warp &W, LaneMask Lanes, LaneMask Members) {
  Members = Lanes | (Members & ~W.Live);
  Clock Known = W.Known.joined(Members);
  Known.join(Clock::ofLanes(W.Id, Members, W.M->publish()));
  W.Known.replace(Members, Known);
}

void arriveAtCtaBarrier(Warp &W, const CtaArrival &Arrival) {
  Cta &Block = *W.Block;
  CtaBarrier &B = Block.Barriers[Arrival.Barrier];
  Block.UsedBarriers |= 1U << Arrival.Barrier;
  if (!B.Arrived) {
    B.ThreadCount = Arrival.ThreadCount;
    B.First = {0, W.Id, W.Live, W.site()};
    B.FirstInstruction = W.Next - 1;
  } else if (B.Arrived >> W.IndexInCta & 1 || B.ThreadCount != Arrival.ThreadCount ||
             B.FirstInstruction != W.Next - 1) {
    checkAgreement(W, B, Arrival);
  }
  if (Arrival.ThreadCount)
    checkPairing(W, B);

  B.Arrived |= 1U << W.IndexInCta;
  B.ArrivalTicks[W.IndexInCta] = Arrival.Waits ? W.M->Now : W.M->publish();
  W.Known.tell(B.Published, AllLanes);
  if (Arrival.Voters) {
    B.Voters += Arrival.Voters;
    B.Votes = {B.Votes.Value + Arrival.Votes.Value, B.Votes.Unknown + Arrival.Votes.Unknown,
               Origins::prefer(B.Votes.Origin, Arrival.Votes.Origin)};
  }
  if (Arrival.Waits)
    B.Waiting |= 1U << W.IndexInCta;
  if (isComplete(Block, B))
    completeCtaBarrier(*W.M, Block, B);
  else if (Arrival.Waits)
    W.stall(W.Live);
}

void arriveAtClusterBarrier(Warp &W, LaneMask Lanes, bool Releases) {
  if (LaneMask Again = Lanes & (W.ClusterArrived | W.ClusterMayPass)) {
    W.M->Reports.barrierError("a thread arrives twice at the cluster barrier without waiting",
                              {{W.site(), W.Id, Again}});
    return W.M->halt();
  }
  Cluster &C = *W.Block->Group;
  ClusterBarrier &B = C.Barrier;
  Clock Known = W.Known.joined(Lanes);
  B.Preceding.join(Known);
  if (Releases)
    B.Published.join(Known);
  else if (!W.Fences.empty())
    for (unsigned Lane : LanesOf(Lanes))
      B.Published.join(W.Fences[Lane].Released[static_cast<unsigned>(Scope::Cluster)]);
  B.Arrivals.push_back({&W, Lanes, W.M->publish(), Releases});
  W.ClusterArrived |= Lanes;
  B.Missing -= popcount(Lanes);
  if (B.Missing == 0)
    completeClusterBarrier(*W.M, C);
}

void waitAtClusterBarrier(Warp &W, LaneMask Lanes) {
  LaneMask Free = Lanes & W.ClusterMayPass;
  if (Free)
    passClusterBarrier(W, Free);
  W.ClusterWaiting |= Lanes & ~Free;
  W.stall(Lanes & ~Free);
}

void exitLanes(Warp &W, LaneMask Lanes) {
  Machine &M = *W.M;
  Cta &Block = *W.Block;
  Cluster &C = *Block.Group;
  W.Live &= ~Lanes;
  W.Active &= ~Lanes;
  if (M.Code->MapsSharedMemory)
    W.Known.tell(Block.Outlives, Lanes);

  if (!W.Live) {
    Block.LiveWarps &= ~(1U << W.IndexInCta);
    for (unsigned Id : LanesOf(Block.UsedBarriers))
      if (isComplete(Block, Block.Barriers[Id]))
        completeCtaBarrier(M, Block, Block.Barriers[Id]);
    if (!Block.LiveWarps)
      endCta(M, Block);
  }
  C.Barrier.Missing -= popcount(Lanes & ~W.ClusterArrived);
  if (C.Barrier.Missing == 0 && !C.Barrier.Arrivals.empty())
    completeClusterBarrier(M, C);
}

bool releaseBarriersOfExited(Cluster &C) {
  for (Cta *Block : C.Ctas)
    for (CtaBarrier &B : Block->Barriers) {
      Machine &M = *Block->Warps.front().M;
      WarpMask Exited = maskTrailingOnes<WarpMask>(Block->Warps.size()) & ~Block->LiveWarps;
      if (!B.Waiting || !B.ThreadCount || popcount(B.Arrived | Exited) * WarpSize < B.ThreadCount)
        continue;
      for (unsigned Index : LanesOf(Exited))
        B.ArrivalTicks[Index] = M.Now;
      B.Arrived |= Exited;
      completeCtaBarrier(M, *Block, B);
      return true;
    }
  return false;
}

} // namespace lanesmith::sim
