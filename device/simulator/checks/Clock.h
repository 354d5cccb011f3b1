#pragma once

#include "device/simulator/machine/Register.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/SmallVector.h"

namespace lanesmith::sim {

/// Logical time. One counter serves all threads, and advances whenever any of them publishes.
using Tick = uint32_t;

/// Warps are numbered so that those of a CTA, and those of a cluster, are consecutive.
using WarpId = uint32_t;
using ThreadId = uint32_t;

constexpr ThreadId threadId(WarpId Warp, unsigned Lane = 0) { return Warp * WarpSize + Lane; }

/// A vector clock: for each thread, the tick up to which its accesses happen before the holder's.
///
/// As ticks are global, a barrier gives all its threads the same entry, so the vector is stored as
/// runs, and there are seldom more than a few. Copies share their storage.
class Clock {
public:
  Clock() = default;
  static Clock ofLanes(WarpId Warp, LaneMask Lanes, Tick Upto);
  /// `Ticks[N]` is the entry for thread `First + N`.
  static Clock ofTicks(ThreadId First, llvm::ArrayRef<Tick> Ticks);

  void join(const Clock &Other) {
    if (Other.Shared && Other.Shared != Shared)
      merge(Other);
  }

  /// Sets the entries of a range of threads to a tick that is later than any in the clock.
  void advance(ThreadId Begin, ThreadId End, Tick Upto);

  /// The lanes of `Warp` whose accesses at `When` are covered.
  LaneMask covered(WarpId Warp, Tick When) const;
  bool knowsAnyOf(ThreadId Begin, ThreadId End) const;

  size_t bytes() const { return Shared ? Shared->Runs.size_in_bytes() : 0; }
  bool sharesStorageWith(const Clock &Other) const { return Shared == Other.Shared; }

private:
  /// Lasts until the next run begins. The first begins at thread 0 and the last has tick 0.
  struct Run {
    ThreadId Begin;
    Tick Upto;

    bool operator==(const Run &) const = default;
  };

  struct Storage : llvm::RefCountedBase<Storage> {
    llvm::SmallVector<Run, 6> Runs;
  };

  static void append(llvm::SmallVectorImpl<Run> &Runs, Run Next);
  static Clock ofRuns(llvm::ArrayRef<Run> Runs);
  const Run *runAt(ThreadId Thread) const;
  void merge(const Clock &Other);

  llvm::IntrusiveRefCntPtr<const Storage> Shared;
};

/// The clock of each lane of a warp. Lanes that last synchronized together share one.
class WarpClocks {
public:
  void reset() { Groups.assign(1, {AllLanes, Clock()}); }

  const Clock &of(unsigned Lane) const;
  /// All that any of `Lanes` knows.
  Clock joined(LaneMask Lanes) const {
    Clock Result;
    tell(Result, Lanes);
    return Result;
  }

  void tell(Clock &Listener, LaneMask Lanes) const {
    for (const Group &G : Groups)
      if (G.Lanes & Lanes)
        Listener.join(G.Known);
  }

  void learn(LaneMask Lanes, const Clock &News);
  /// As `learn`, if `News` includes all that the lanes knew.
  void replace(LaneMask Lanes, const Clock &News) {
    if (Lanes == AllLanes && Groups.size() == 1)
      Groups.front().Known = News;
    else
      regroup(Lanes, News);
  }

private:
  void regroup(LaneMask Lanes, const Clock &News);

  struct Group {
    LaneMask Lanes;
    Clock Known;
  };

  llvm::SmallVector<Group, 2> Groups;
};

} // namespace lanesmith::sim
