// Runs a grid: one cluster at a time, and in it one warp at a time for as long as it can go on. Any
// fair schedule would do, since hazards are judged by what orders the threads, and this is the one
// that is kindest to the host's caches.

#include "device/simulator/machine/Barriers.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// Backward branches to a turn, and how many of them a poll counts for.
constexpr int FullPatience = 4096, PollCost = 1024;
/// As many as an H100 can hold; a kernel whose CTAs wait for more than that hangs there too.
constexpr uint64_t MaxResidentWarps = 132 * 64;

/// The guard of an instruction that only computes is a select, not a branch.
[[gnu::noinline]] void runUnderUnknownGuard(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!I.Compute) {
    W.M->requireKnown(W, I.Guard, W.Active, "a branch");
    if (Lanes && !W.M->Halted)
      I.Run(W, I, Lanes);
    return;
  }
  Register Guard = *W.at(I.Guard);
  if (Lanes)
    I.Run(W, I, Lanes);
  for (unsigned Lane : LanesOf(W.Active))
    for (Operand Result : I.results())
      if (Guard.unknown(Lane))
        W.write(Result, Lane, {W.read(Result, Lane).Value, ~uint64_t{0}, Guard.Origin[Lane]});
}

[[gnu::always_inline]] inline void runStrand(Warp &W) {
  uint64_t &Steps = W.M->Counts.WarpInstructions;
  while (LaneMask Lanes = W.Active) {
    if (W.Next == W.Rejoin) [[unlikely]]
      return W.suspend();
    const Instruction &I = *W.Next++;
    Steps += I.Counted;
    if (I.Guarded) {
      const Register &Guard = *W.at(I.Guard);
      LaneMask True = signsOf(Guard.Value);
      Lanes &= I.GuardNegated ? ~True : True;
      if (Guard.Tainted & W.Active) [[unlikely]] {
        runUnderUnknownGuard(W, I, Lanes);
        continue;
      }
      if (!Lanes)
        continue;
    }
    I.Run(W, I, Lanes);
  }
}

class Scheduler {
public:
  explicit Scheduler(Machine &M)
      : M(M), Shape(M.Current.Shape), NumClusters(Shape.clusters().volume()) {}

  void run() {
    renewBudget();
    while (!M.Halted && (NumResident > 0 || NextCluster < NumClusters)) {
      // Others join only if those that run may be waiting for them.
      bool WantsCompany = std::exchange(M.PolledGlobal, false);
      if (NumResident == 0 || (WantsCompany && NextCluster < NumClusters && hasRoom()))
        admit();
      for (size_t Index = 0; Index < NumResident && !M.Halted;)
        if (runRound(*M.Clusters[Index]))
          ++Index;
        else
          retire(Index);
    }
    M.Running = nullptr;
  }

private:
  void renewBudget() {
    M.Deadline = SaturatingAdd(M.Counts.WarpInstructions, M.Options.StepBudget);
  }

  bool hasRoom() const {
    return (NumResident + 1) * Shape.Cluster.volume() * Shape.warpsPerCta() <= MaxResidentWarps;
  }

  void retire(size_t Index) {
    auto First = M.Clusters.begin();
    std::rotate(First + Index, First + Index + 1, First + NumResident--);
    M.PolledGlobal = false;
    renewBudget();
  }

  void admit() {
    if (NumResident == M.Clusters.size())
      M.Clusters.push_back(std::make_unique<Cluster>());
    Cluster &C = *M.Clusters[NumResident++];
    C.LiveCtas = Shape.Cluster.volume();
    C.Start = M.publish();
    C.Barrier = {.Missing = static_cast<uint32_t>(C.LiveCtas * Shape.Block.volume())};
    C.Ctas.clear();
    for (uint32_t Rank = 0; Rank < C.LiveCtas && !M.Halted; ++Rank) {
      if (Rank == C.CtaStorage.size())
        C.CtaStorage.push_back(std::make_unique<Cta>());
      startCta(*C.Ctas.emplace_back(C.CtaStorage[Rank].get()), C, Rank);
    }
    ++NextCluster;
  }

  void startCta(Cta &Block, Cluster &C, uint32_t Rank) {
    Block.Group = &C;
    Block.Rank = Rank;
    Block.Serial = NextCluster * Shape.Cluster.volume() + Rank;
    for (unsigned Id : LanesOf(std::exchange(Block.UsedBarriers, 0)))
      Block.Barriers[Id] = {};
    Block.Visits.clear();
    Block.Outlives = {};

    Region &Shared = Block.Shared;
    if (M.Current.SharedBytes > Shared.Data.capacity())
      M.charge(2 * (M.Current.SharedBytes - Shared.Data.capacity()));
    Shared.Data.assign(M.Current.SharedBytes, static_cast<uint8_t>(JunkWord));
    Shared.prepare(/*Written=*/false);
    Shared.Watcher = &Block.SharedShadow;
    Shared.Owner = &Block;
    // Its cells went back to the arena if it last ran in another kernel.
    if (Block.SharedShadow.Settled < KernelStart)
      Shared.forgetPages();
    Block.SharedShadow.settle(C.Start);

    if (Block.WarpStorage.size() < Shape.warpsPerCta())
      Block.WarpStorage.resize(Shape.warpsPerCta());
    Block.Warps = MutableArrayRef(Block.WarpStorage).take_front(Shape.warpsPerCta());
    Block.LiveWarps = maskTrailingOnes<WarpMask>(Block.Warps.size());
    for (auto [Index, W] : enumerate(Block.Warps))
      startWarp(W, Block, Index);
  }

  void startWarp(Warp &W, Cta &Block, unsigned Index) {
    W = {.M = &M, .Block = &Block, .IndexInCta = Index, .Stack = std::move(W.Stack)};
    W.Id = Block.Serial * Block.Warps.size() + Index;
    W.Live = maskTrailingOnes<LaneMask>(
        std::min<uint64_t>(WarpSize, Shape.Block.volume() - Index * WarpSize));
    W.Banks[static_cast<unsigned>(Bank::Constant)] = M.Constants.data();
    W.Patience = FullPatience;
    W.Known.reset();
    const Context &Entry = *M.Current.Entry;
    W.Parked.push_back({W.Live, Entry.Fn->Code.data(), &Entry});
    prepareFrame(W, Entry, AllLanes);
  }

  /// Whether it did anything.
  bool runTurn(Warp &W) {
    if (!(W.Live & ~W.Stalled))
      return false;
    M.Running = &W;
    W.Yielded = 0;
    LaneMask StalledBefore = W.Stalled;
    bool Ran = false;
    while (!M.Halted && W.resume()) {
      M.HostVectors ? withHostVectors<runStrand, Warp &>(W) : runStrand(W);
      Ran = true;
    }
    Yielded |= W.Yielded != 0;
    return Ran || W.Stalled != StalledBefore;
  }

  /// Runs the cluster until it ends or a warp of it yields. False if it has ended.
  bool runRound(Cluster &C) {
    Yielded = false;
    while (C.LiveCtas > 0 && !Yielded && !M.Halted) {
      bool Progress = false;
      for (Cta *Block : C.Ctas)
        for (Warp &W : Block->Warps)
          Progress |= runTurn(W);
      if (!Progress && !M.Halted && !releaseBarriersOfExited(C)) {
        M.Reports.deadlock(C);
        M.halt();
      }
    }
    return C.LiveCtas > 0;
  }

  Machine &M;
  const Geometry &Shape;
  const uint64_t NumClusters;
  const Tick KernelStart = M.Now;
  uint64_t NextCluster = 0;
  /// The resident clusters are the first of `M.Clusters`.
  size_t NumResident = 0;
  bool Yielded = false;
};

} // namespace

void pace(Warp &W, LaneMask Lanes) {
  Machine &M = *W.M;
  if (M.Counts.WarpInstructions > M.Deadline) {
    M.Reports.at(Verdict::Timeout,
                 "still running after " + Twine(M.Options.StepBudget) + " warp instructions",
                 {{W.site(), W.Id, Lanes}});
    M.halt();
  } else if (--W.Patience <= 0) {
    W.Patience = FullPatience;
    W.Yielded |= Lanes;
  }
}

void notePoll(Warp &W, const Region &Polled) {
  W.Patience = std::max(W.Patience - PollCost, 0);
  W.M->PolledGlobal |= !Polled.Owner;
}

void runGrid(Machine &M) {
  M.GlobalShadow.settle(M.publish());
  M.Cells.recycle();
  for (Region &Global : M.Globals)
    Global.forgetPages();
  Scheduler(M).run();
}

} // namespace lanesmith::sim
