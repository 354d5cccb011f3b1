// Runs a grid: one cluster at a time, and in it one warp at a time for as long as it can go on,
// which is kindest to the host's caches. Another cluster starts only when all that have started are
// asleep. A warp that a change wakes runs before the writer goes on, so that it sees no more than
// it waited for.

#include "device/simulator/machine/Scheduler.h"

#include "device/simulator/machine/Barriers.h"
#include "device/simulator/machine/Interpreter.h"
#include "device/simulator/machine/Mbarriers.h"
#include "device/simulator/machine/Startup.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// What 160 multiprocessors hold. A kernel whose CTAs wait for more than that hangs on a GPU too.
constexpr uint64_t MaxResidentWarps = 160 * 64;

/// Proves that threads which all sleep will never get further: with no progress in between, they
/// come back to a state that they have been in.
class CycleDetector {
public:
  bool repeats(uint64_t Progress, ArrayRef<std::unique_ptr<Cluster>> Clusters) {
    if (std::exchange(LastProgress, Progress) != Progress) {
      Standstills = 0;
      Seen.clear();
    }
    // A loop that counts never repeats, so the state is hashed ever more seldom.
    constexpr uint64_t LongestPeriod = 64;
    ++Standstills;
    if (Standstills == 1 || Standstills - bit_floor(Standstills) >= LongestPeriod)
      return false;
    uint64_t Hash = 0;
    for (const std::unique_ptr<Cluster> &C : Clusters)
      Hash += C->LiveCtas ? fingerprint(*C) * (2 * C->firstThread() + 1) : 0;
    return !Seen.insert(Hash).second;
  }

private:
  uint64_t LastProgress = 0, Standstills = 0;
  std::set<uint64_t> Seen;
};

class Scheduler {
public:
  Scheduler(Machine &M, std::optional<WarpId> Delayed, uint32_t Begin, uint32_t End)
      : M(M), Shape(M.Current.Shape), Delayed(Delayed) {
    M.UnstartedBegin = Begin;
    M.UnstartedEnd = End;
  }

  std::vector<WarpId> run() {
    renewBudget();
    while (!M.Halted && (NumResident > 0 || unstarted() > 0)) {
      if (!Ready.empty()) {
        Warp &Next = *Ready.back();
        Ready.pop_back();
        runCluster(Next);
      } else if (mayAdmit()) {
        admit();
      } else if (!M.Sleeping.Deferred.empty()) {
        append_range(Ready, std::exchange(M.Sleeping.Deferred, {}));
      } else {
        endStandstill();
      }
    }
    M.Running = nullptr;
    return std::move(Signallers);
  }

private:
  uint32_t unstarted() const { return M.UnstartedEnd - M.UnstartedBegin; }

  void renewBudget() {
    uint64_t Budget = M.Options.StepBudget;
    M.Overdue = SaturatingAdd(M.Counts.WarpInstructions, Budget - Budget / 8);
    M.Deadline = SaturatingAdd(M.Counts.WarpInstructions, Budget);
  }

  ArrayRef<std::unique_ptr<Cluster>> used() const {
    return ArrayRef(M.Clusters).take_front(NumUsed);
  }

  bool isDeviceFull() const {
    return (NumResident + 1) * Shape.Cluster.volume() * Shape.warpsPerCta() > MaxResidentWarps;
  }

  bool isHostFull() const { return M.Model.Bytes > Machine::MemoryBudget / 2; }

  /// Only the order that GPUs use can show that the CTAs do not fit.
  bool fitsAnother() const {
    return unstarted() > 0 && (!isDeviceFull() || M.Order == Schedule::Descending);
  }

  /// Only their own cluster can complete the phases that the sleepers wait for.
  bool awaitsOnlyPhases() const {
    return NumResident > 0 && M.WaitedAtMbarrier && !M.UsedStrongAccess;
  }

  bool mayAdmit() const {
    return fitsAnother() && (MustAdmit || !awaitsOnlyPhases()) &&
           (NumResident == 0 || !Free.empty() || !isHostFull() || MustAdmit);
  }

  void admit() {
    // GPUs start CTAs in ascending order, and libraries count on it to wait for earlier ones. So
    // once there is no room for all, the lowest comes next whatever the schedule.
    bool IsFull = isDeviceFull() || (NumResident > 0 && isHostFull());
    uint32_t Index =
        M.Order == Schedule::Descending && !IsFull ? --M.UnstartedEnd : M.UnstartedBegin++;
    if (Free.empty()) {
      if (NumUsed == M.Clusters.size())
        M.Clusters.push_back(std::make_unique<Cluster>());
      Free.push_back(M.Clusters[NumUsed++].get());
    }
    Cluster &C = *Free.pop_back_val();
    ++NumResident;
    ++M.Progress;
    if (M.Counts.WarpInstructions <= M.Overdue)
      renewBudget();
    startCluster(M, C, Index);

    C.Turns.clear();
    for (Cta *Block : C.Ctas)
      append_range(C.Turns, make_pointer_range(Block->Warps));
    if (M.Order == Schedule::Descending)
      std::ranges::reverse(C.Turns);
    for (Warp *W : C.Turns)
      W->Asleep = W->Id == Delayed ? W->Live : 0;
    Ready.push_back(C.Turns.front());
  }

  void retire(Cluster &C) {
    for (const Warp *W : C.Turns)
      if (W->HasSignalled)
        Signallers.push_back(W->Id);
    Free.push_back(&C);
    --NumResident;
    renewBudget();
  }

  bool isInterrupted() const { return M.Halted || !M.Sleeping.Urgent.empty(); }

  /// Whether it did anything.
  bool runTurn(Warp &W) {
    if (!(W.Live & ~W.held()) || isInterrupted())
      return false;
    M.Running = &W;
    LaneMask StalledBefore = W.Stalled;
    bool Ran = false;
    while (!isInterrupted() && W.resume()) {
      runStrand(W);
      Ran = true;
    }
    M.checkLimits();
    return Ran || W.Stalled != StalledBefore;
  }

  /// Runs `First`, and then its cluster until that ends, sleeps, wakes a warp or has had its turn.
  void runCluster(Warp &First) {
    Cluster &C = *First.Block->Group;
    if (C.LiveCtas == 0)
      return;
    runTurn(First);
    bool Ran = true, Yielded = false;
    while (C.LiveCtas > 0 && Ran && !Yielded && !isInterrupted()) {
      Ran = false;
      for (Warp *W : C.Turns) {
        if (isInterrupted())
          break;
        W->Yielded = 0;
        Ran |= runTurn(*W);
        Yielded |= W->Yielded != 0;
      }
    }

    if (C.LiveCtas == 0)
      retire(C);
    else if (isInterrupted())
      Ready.push_back(&First);
    else if (Yielded)
      Ready.push_front(&First);
    else if (none_of(C.Turns, [](const Warp *W) { return W->Asleep; }) && !releaseBarrier(C))
      reportDeadlock(&C);
    append_range(Ready, std::exchange(M.Sleeping.Urgent, {}));
  }

  bool releaseBarrier(Cluster &C) {
    if (!releaseBarriersOfExited(C))
      return false;
    Ready.push_back(C.Turns.front());
    return true;
  }

  /// Every thread that has started is asleep, or waits for one that is.
  void endStandstill() {
    bool IsOverdue = M.Counts.WarpInstructions > M.Overdue;
    bool IsStuck = !IsOverdue && Cycles.repeats(M.Progress + M.ClockReadings, used());
    if (((IsStuck && !awaitsOnlyPhases()) || IsOverdue) && fitsAnother()) {
      MustAdmit = true;
    } else if (!IsStuck) {
      wakeAll();
    } else if (none_of(used(), [&](auto &C) { return C->LiveCtas && releaseBarrier(*C); })) {
      reportDeadlock(nullptr);
    }
  }

  void wakeAll() {
    M.Sleeping.clear();
    for (const std::unique_ptr<Cluster> &C : used())
      if (C->LiveCtas > 0) {
        for (Warp *W : C->Turns)
          Sleepers::wake(*W);
        Ready.push_front(C->Turns.front());
      }
  }

  /// Of one cluster, or with null of all.
  void reportDeadlock(const Cluster *Only) {
    std::vector<Waiter> Stuck;
    for (const std::unique_ptr<Cluster> &C : used())
      if (!Only || C.get() == Only)
        for (const Warp *W : C->Turns)
          for (const Strand &S : W->Parked) {
            Stuck.push_back({{S.lastSite(), W->Id, S.Lanes}});
            if (S.Lanes & W->Asleep)
              Stuck.back().Polled = W->Polled.Address;
            if (S.Lanes & W->Asleep && W->Polled.Barrier)
              Stuck.back().Pending = describePending(*W->Polled.Barrier);
          }
    std::string Note;
    if (!Only && unstarted() > 0 && !awaitsOnlyPhases())
      Note = formatv("{0} more CTAs cannot start, because a GPU holds at most {1} warps at a time",
                     unstarted() * Shape.Cluster.volume(), MaxResidentWarps);
    M.Reports.deadlock(Stuck, Note);
    M.halt();
  }

  Machine &M;
  const Geometry &Shape;
  const std::optional<WarpId> Delayed;
  /// The clusters that have yet to start.
  std::vector<WarpId> Signallers;
  /// The first `NumUsed` of `M.Clusters` are resident or free.
  size_t NumUsed = 0, NumResident = 0;
  SmallVector<Cluster *> Free;
  /// The last runs next. An entry may be out of date, and then nothing runs.
  std::deque<Warp *> Ready;
  CycleDetector Cycles;
  /// Those that have started need the others, however little of the host's memory is left.
  bool MustAdmit = false;
};

} // namespace

void pace(Warp &W, LaneMask Lanes) {
  Machine &M = *W.M;
  M.checkLimits();
  if (M.Counts.WarpInstructions > M.Deadline)
    return M.stop(Verdict::Timeout,
                  "still running after " + Twine(M.Options.StepBudget) + " warp instructions",
                  {{W.site(), W.Id, Lanes}});
  if (--W.BranchesLeft > 0)
    return;
  W.BranchesLeft = Warp::BranchesPerTurn;
  W.Yielded |= Lanes;
  // It may be waiting for a CTA that has yet to start: by polls between which it makes progress, or
  // in a way that is no poll at all, such as by a plain load.
  if (std::exchange(W.Polled.InThisTurn, false) || M.Counts.WarpInstructions > M.Overdue)
    W.Asleep |= Lanes;
}

static void beginGrid(Machine &M) {
  const Geometry &Shape = M.Current.Shape;
  M.Model.Shape = {Shape.warpsPerCta(), static_cast<uint32_t>(Shape.Cluster.volume())};
  M.GlobalMemory.settle(M.Model.publish());
  M.Sleeping.clear();
}

std::vector<WarpId> runGrid(Machine &M, std::optional<WarpId> Delayed) {
  beginGrid(M);
  return Scheduler(M, Delayed, 0, M.Current.Shape.clusters().volume()).run();
}

void runClusters(Machine &M, uint32_t Begin, uint32_t End) {
  beginGrid(M);
  Scheduler(M, std::nullopt, Begin, End).run();
}

} // namespace lanesmith::sim
