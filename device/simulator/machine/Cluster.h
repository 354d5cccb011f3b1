#pragma once

#include "device/memory-model/PhaseBarrier.h"
#include "device/simulator/machine/TensorMemory.h"
#include "device/simulator/machine/Warp.h"
#include "device/simulator/state/Memory.h"

namespace lanesmith::sim {

using memory_model::Clock;
using memory_model::View;

/// A bit for each warp of a CTA.
using WarpMask = uint32_t;

struct CtaBarrier {
  static constexpr unsigned PerCta = 16;

  WarpMask Arrived = 0, Waiting = 0;
  /// Zero if the whole CTA takes part.
  uint32_t ThreadCount = 0;
  /// Exited warps make up that count, since nothing else can.
  bool CountsExited = false;
  /// The first arrival, which the others must agree with.
  memory_model::Access First;
  const Instruction *FirstInstruction = nullptr;
  View Published;
  uint32_t Voters = 0;
  Datum Votes;

  /// Each warp's latest arrival; and who took part, and who waited, when it last completed.
  std::array<Tick, WarpSize> ArrivalTicks{};
  WarpMask LastArrived = 0, LastWaiting = 0;
  std::array<Tick, WarpSize> LastArrivalTicks{};
};

/// A place in shared memory that is or was an mbarrier.
struct Mbarrier {
  Cta *Host;
  /// `Number` counts those of the CTA.
  uint32_t Offset, Number;
  /// None once it is invalidated.
  std::optional<memory_model::PhaseBarrier> State;
  WarpMask Sleeping = 0;
  /// Who last announced or delivered bytes.
  Witness LatestBytes{};
};

struct Cta {
  Cluster *Group = nullptr;
  /// Its number in the grid, as `Geometry` counts, and in the cluster.
  uint32_t Serial = 0, Rank = 0;
  llvm::MutableArrayRef<Warp> Warps;
  WarpMask LiveWarps = 0;
  std::array<CtaBarrier, CtaBarrier::PerCta> Barriers;
  /// The barriers that this run of the CTA has touched.
  uint32_t UsedBarriers = 0;

  Region Shared;
  memory_model::Domain SharedMemory;
  /// Accesses to `Shared` by other CTAs, and what is known to come before this one's end.
  memory_model::AccessList Visits;
  View Outlives;

  std::deque<Mbarrier> Mbarriers;
  std::unique_ptr<TensorMemory> Tensors;

  std::vector<Warp> WarpStorage;

  ThreadId firstThread() const { return threadId(Warps.front().Id); }
  ThreadId endThread() const { return threadId(Warps.back().Id + 1); }
};

struct ClusterBarrier {
  struct Arrival {
    Warp *W;
    LaneMask Lanes;
    Tick When;
    bool Releases;
  };

  /// Live threads that have yet to arrive in this phase.
  uint32_t Missing = 0;
  std::vector<Arrival> Arrivals;
  /// What the arrivals publish, and what comes before them in time whether published or not.
  View Published, Preceding;
  /// The same for the last phase that completed.
  View LastPublished, LastPreceding;
  /// When that was, if it published every access until then; and how many have yet to pass it.
  Tick CoversAllUpto = 0;
  uint32_t YetToPass = 0;
};

/// CTAs that run together. A kernel without clusters has clusters of one.
struct Cluster {
  llvm::SmallVector<Cta *, 16> Ctas;
  uint32_t LiveCtas = 0;
  /// How many other clusters it has kept from starting.
  uint32_t Cancellations = 0;
  /// Before any access by its threads.
  Tick Start = 0;
  ClusterBarrier Barrier;
  /// Its warps, in the order in which they take turns.
  std::vector<Warp *> Turns;

  std::vector<std::unique_ptr<Cta>> CtaStorage;

  ThreadId firstThread() const { return Ctas.front()->firstThread(); }
  ThreadId endThread() const { return Ctas.back()->endThread(); }
};

} // namespace lanesmith::sim
