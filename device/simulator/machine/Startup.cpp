#include "device/simulator/machine/Startup.h"

using namespace llvm;

namespace lanesmith::sim {

static void startWarp(Machine &M, Warp &W, Cta &Block, unsigned Index) {
  W = {.M = &M,
       .Block = &Block,
       .IndexInCta = Index,
       .Stack = std::move(W.Stack),
       .Agents = std::move(W.Agents)};
  W.Id = Block.Serial * Block.Warps.size() + Index;
  W.Live = maskTrailingOnes<LaneMask>(
      std::min<uint64_t>(WarpSize, M.Current.Shape.Block.volume() - Index * WarpSize));
  W.Banks[static_cast<unsigned>(Bank::Constant)] = M.Constants[Block.Rank].data();
  W.Agents.reset(M.Model, W.Id);
  const Context &Entry = *M.Current.Entry;
  W.Parked.push_back({W.Live, Entry.Fn->Code.data(), &Entry});
  prepareFrame(W, Entry, AllLanes);
}

static void startCta(Machine &M, Cta &Block) {
  for (unsigned Id : LanesOf(std::exchange(Block.UsedBarriers, 0)))
    Block.Barriers[Id] = {};
  Block.Visits.clear();
  Block.Outlives = {};

  Region &Shared = Block.Shared;
  if (M.Current.SharedBytes > Shared.Storage.capacity())
    M.charge(2 * (M.Current.SharedBytes - Shared.Storage.capacity()));
  Shared.Storage.assign(M.Current.SharedBytes, static_cast<uint8_t>(JunkWord));
  Shared.prepare(/*Written=*/false);
  Shared.Home = &Block.SharedMemory;
  Shared.Owner = &Block;
  Block.SharedMemory.Block = Block.Serial;
  Block.SharedMemory.settle(Block.Group->Start);
  Block.Mbarriers.clear();
  if (Block.Tensors)
    Block.Tensors->restart(Block);

  size_t NumWarps = M.Current.Shape.warpsPerCta();
  if (Block.WarpStorage.size() < NumWarps) {
    M.charge((NumWarps - Block.WarpStorage.size()) * sizeof(Warp));
    Block.WarpStorage.resize(NumWarps);
  }
  Block.Warps = MutableArrayRef(Block.WarpStorage).take_front(NumWarps);
  Block.LiveWarps = maskTrailingOnes<WarpMask>(NumWarps);
  for (auto [Index, W] : enumerate(Block.Warps))
    startWarp(M, W, Block, Index);
}

void startCluster(Machine &M, Cluster &C, uint32_t Index) {
  const Geometry &Shape = M.Current.Shape;
  const uint32_t NumCtas = C.LiveCtas = Shape.Cluster.volume();
  C.Start = M.Model.publish();
  C.Barrier = {.Missing = static_cast<uint32_t>(NumCtas * Shape.Block.volume())};
  C.Cancellations = 0;
  C.Ctas.clear();
  for (uint32_t Rank = 0; Rank < NumCtas && !M.Halted; ++Rank) {
    if (Rank == C.CtaStorage.size()) {
      M.charge(sizeof(Cta));
      C.CtaStorage.push_back(std::make_unique<Cta>());
    }
    Cta &Block = *C.Ctas.emplace_back(C.CtaStorage[Rank].get());
    Block.Group = &C;
    Block.Rank = Rank;
    Block.Serial = Index * NumCtas + Rank;
    startCta(M, Block);
  }
}

} // namespace lanesmith::sim
