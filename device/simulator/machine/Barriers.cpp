// An exit counts as a releasing arrival at every barrier that would have waited for the thread. PTX
// promises only the arrival, but no schedule can show the difference.

#include "device/simulator/machine/Barriers.h"

#include "device/simulator/machine/Mbarriers.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// Every thread of the grid has just waited for all the others. No barrier orders a non-coherent
/// load, so a kernel that may have one keeps its history to the end.
void settleGlobalMemory(Machine &M, Tick Upto) {
  if (!M.Code->LoadsNonCoherently)
    M.GlobalMemory.settle(Upto);
}

WarpMask exitedWarps(const Cta &Block) {
  return maskTrailingOnes<WarpMask>(Block.Warps.size()) & ~Block.LiveWarps;
}

/// Every thread of the CTA has just waited for all the others, up to `Upto`.
void settleAfterCtaBarrier(Machine &M, Cta &Block, Tick Upto) {
  if (M.Code->IsAsynchronous)
    return;
  if (Block.Group->Ctas.size() == 1 || !M.Code->MapsSharedMemory)
    Block.SharedMemory.settle(Upto);
  if (M.Current.Shape.Grid.volume() == 1)
    settleGlobalMemory(M, Upto);
}

void completeCtaBarrier(Machine &M, Cta &Block, CtaBarrier &B) {
  Tick Upto = M.Model.publish();
  View Known = std::exchange(B.Published, {});
  // A warp that only arrived publishes nothing that it did later, even if it has exited since.
  WarpMask Exited = B.ThreadCount && !B.CountsExited ? 0 : exitedWarps(Block) & ~B.Arrived;
  for (unsigned Index : LanesOf(Exited))
    Block.Warps[Index].Agents.tell(Known, AllLanes);
  WarpMask Wholly = B.Waiting | Exited;
  if (static_cast<size_t>(popcount(Wholly)) == Block.Warps.size()) {
    Known.join(Clock::ofRange(Block.firstThread(), Block.endThread(), Upto));
    settleAfterCtaBarrier(M, Block, Upto);
  } else {
    SmallVector<Tick, WarpSize * WarpSize> Ticks(Block.Warps.size() * WarpSize);
    for (unsigned Index : LanesOf(B.Arrived | Exited))
      std::fill_n(&Ticks[Index * WarpSize], WarpSize,
                  Wholly >> Index & 1 ? Upto : B.ArrivalTicks[Index]);
    Known.join(Clock::ofTicks(Block.firstThread(), Ticks));
  }
  for (unsigned Index : LanesOf(B.Waiting)) {
    Warp &W = Block.Warps[Index];
    W.Agents.replace(AllLanes, Known);
    W.Stalled = 0;
    W.NeedsTensorFence = true;
    W.Voters = B.Voters;
    W.Votes = B.Votes;
  }
  B.LastArrived = std::exchange(B.Arrived, 0);
  B.LastWaiting = std::exchange(B.Waiting, 0);
  B.LastArrivalTicks = B.ArrivalTicks;
  B.CountsExited = false;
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
        Summary, {{B.First.Site, B.First.cohort(), B.First.Members}, {W.site(), W.Id, W.Live}},
        Note);
  };
  auto Threads = [&](uint32_t Count) { return Count ? Count : W.Block->Warps.size() * WarpSize; };
  if (B.Arrived >> W.IndexInCta & 1)
    Report("a warp arrives twice at a barrier before it completes", "");
  else if (Threads(B.ThreadCount) != Threads(Arrival.ThreadCount))
    Report("warps disagree on a barrier's thread count",
           Twine(Threads(B.ThreadCount)) + " against " + Twine(Threads(Arrival.ThreadCount)));
  else if ((B.Voters != 0) != (Arrival.Voters != 0))
    Report("bar.red meets bar.sync or bar.arrive at one barrier", "");
  else if (!B.ThreadCount && !Arrival.ThreadCount && &I != B.FirstInstruction &&
           (I.Aligned || B.FirstInstruction->Aligned))
    Report("the warps of a CTA reach an aligned barrier divergently", "");
}

/// Unless the arrival comes after all those of the barrier's previous use, another schedule could
/// make it part of that one, and order the threads in a way that this run knows nothing about.
[[gnu::noinline]] void checkPairing(Warp &W, const CtaBarrier &B) {
  if (B.LastWaiting >> W.IndexInCta & 1)
    return;
  View Known = W.Agents.joined(W.Live);
  for (unsigned Index : LanesOf(B.LastArrived & ~(1U << W.IndexInCta))) {
    if (Known.ordered().covered(W.Block->Warps[Index].Id, B.LastArrivalTicks[Index]))
      continue;
    // A relaxed flag may have held the warp back, and no view shows that.
    Witness Who{W.site(), W.Id, W.Live};
    if (B.LastArrived >> W.IndexInCta & 1 && !W.M->UsedStrongAccess)
      return W.M->Reports.barrierError("a warp arrives twice at a barrier before it completes", Who,
                                       "nothing orders this arrival after the other warps' last");
    return W.M->Reports.at(Verdict::Unsupported,
                           "which warps meet at a barrier depends on the schedule", Who);
  }
}

/// Every thread of the cluster has passed the barrier; memory settles if none has touched it since.
void settleAfterClusterBarrier(Machine &M, Cluster &C) {
  if (M.Code->IsAsynchronous)
    return;
  for (const Cta *Block : C.Ctas)
    if (any_of(Block->Warps,
               [&](const Warp &W) { return W.Agents.LastAccess > C.Barrier.CoversAllUpto; }))
      return;
  Tick Upto = M.Model.publish();
  for (Cta *Block : C.Ctas)
    Block->SharedMemory.settle(Upto);
  if (M.Current.Shape.clusters().volume() == 1)
    settleGlobalMemory(M, Upto);
}

void passClusterBarrier(Warp &W, LaneMask Lanes) {
  ClusterBarrier &B = W.Block->Group->Barrier;
  W.Agents.learn(Lanes == W.Live ? AllLanes : Lanes, B.LastPublished);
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
    Tick When = OnlyReleased && !A.Releases        ? C.Start
                : A.W->Agents.LastAccess <= A.When ? Upto
                                                   : A.When;
    for (unsigned Lane : LanesOf(A.Lanes))
      Ticks[A.W->thread(Lane) - C.firstThread()] = When;
  }
  return Clock::ofTicks(C.firstThread(), Ticks);
}

void completeClusterBarrier(Machine &M, Cluster &C) {
  ClusterBarrier &B = C.Barrier;
  Tick Upto = M.Model.publish();
  bool CoversAll = all_of(B.Arrivals, [](const ClusterBarrier::Arrival &A) {
    return A.Releases && A.W->Agents.LastAccess <= A.When;
  });
  B.LastPublished = std::exchange(B.Published, {});
  B.LastPreceding = std::exchange(B.Preceding, {});
  if (CoversAll) {
    B.LastPublished.join(Clock::ofRange(C.firstThread(), C.endThread(), Upto));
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
  if (M.Code->IsAsynchronous) {
    checkBulkStoresAtExit(Block);
    checkMbarriersAtExit(M, Block);
    if (Block.Tensors)
      Block.Tensors->checkAtExit(M);
  }
  for (const memory_model::Access &Visit : Block.Visits.entries())
    if (LaneMask Late =
            Visit.Members & ~Block.Outlives.ordered().covered(Visit.cohort(), Visit.When))
      M.Reports.lifetimeError(Block.Serial, {Visit.Site, Visit.cohort(), laneBit(firstLane(Late))},
                              /*BeforeStart=*/false);
}

} // namespace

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
  B.ArrivalTicks[W.IndexInCta] = Arrival.Waits ? W.M->Model.Now : W.M->Model.publish();
  W.Agents.tell(B.Published, AllLanes);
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

void arriveAtClusterBarrier(Warp &W, LaneMask Lanes) {
  if (LaneMask Again = Lanes & (W.ClusterArrived | W.ClusterMayPass))
    return W.M->stop(Verdict::BarrierError,
                     "a thread arrives twice at the cluster barrier without waiting",
                     {{W.site(), W.Id, Again}});
  Cluster &C = *W.Block->Group;
  ClusterBarrier &B = C.Barrier;
  W.Agents.tell(B.Preceding, Lanes);
  W.Agents.tell(B.Published, Lanes & ~W.ClusterRelaxed);
  for (unsigned Lane : LanesOf(W.Agents.hasFenced() ? Lanes & W.ClusterRelaxed : 0))
    B.Published.join(W.Agents.releasedByFences(Lane, Scope::Cluster));
  Tick When = W.M->Model.publish();
  for (bool Releases : {false, true})
    if (LaneMask Some = Lanes & (Releases ? ~W.ClusterRelaxed : W.ClusterRelaxed))
      B.Arrivals.push_back({&W, Some, When, Releases});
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
    W.Agents.tell(Block.Outlives, Lanes);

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
      WarpMask Exited = exitedWarps(*Block);
      if (!B.Waiting || !B.ThreadCount || popcount(B.Arrived | Exited) * WarpSize < B.ThreadCount)
        continue;
      B.CountsExited = true;
      completeCtaBarrier(M, *Block, B);
      return true;
    }
  return false;
}

} // namespace lanesmith::sim
