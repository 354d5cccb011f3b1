#pragma once

#include "device/simulator/Options.h"
#include "device/simulator/machine/Approximations.h"
#include "device/simulator/machine/Cluster.h"
#include "device/simulator/machine/Sleepers.h"
#include "device/simulator/ptx/HostVectors.h"
#include "device/simulator/report/Reporter.h"

namespace lanesmith::sim {

/// The most that one lane loads or stores in one instruction.
inline constexpr unsigned MaxTransferWords = 8;

enum class Schedule : uint8_t {
  /// The order in which clusters start, and in which warps and the lanes of an atomic take turns.
  Ascending,
  Descending,
  /// Ascending, but one warp starts only when nothing else can run.
  Delaying,
};

/// The simulated GPU. Its storage, and its time, go on from one launch to the next.
struct Machine : LaunchState {
  /// What the simulator may allocate for buffers, shared memory, stacks and histories.
  static constexpr size_t MemoryBudget = size_t{1} << 30;
  static constexpr Tick LastTick = 0xF0000000;

  explicit Machine(const SimulatorOptions &Options)
      : Options(Options), HostVectors(Options.UseHostVectors && hostHasVectors()) {
    Model.FencesEveryAccess = Options.Pedantic;
  }

  const SimulatorOptions Options;
  const bool HostVectors;

  Reporter Reports{*this};
  memory_model::Execution Model{Reports};
  memory_model::Domain GlobalMemory;
  /// For each rank in a cluster, since the addresses of shared variables differ.
  std::vector<std::vector<Register>> Constants{1};
  bool TracksApproximations = false;
  ApproximationTracker Approximations;
  Sleepers Sleeping;

  Counters Counts;
  std::string Printed;

  /// The clusters that have yet to start.
  uint32_t UnstartedBegin = 0, UnstartedEnd = 0;
  Schedule Order = Schedule::Ascending;
  /// A strong access has run, so that another schedule may take another path.
  bool UsedStrongAccess = false;
  /// A thread has gone on to use what such an access read.
  bool UsedStrongRead = false;
  bool UsedRelaxedMbarrier = false, WaitedAtMbarrier = false;
  /// The run cannot go on, and a problem says why.
  bool Halted = false;
  /// Or else this screen has refused an access.
  const Screen *Refusing = nullptr;
  /// Another thread may set it to end the run.
  const std::atomic<bool> *Cancelled = nullptr;
  Warp *Running = nullptr;
  /// The values of `Counts.WarpInstructions` at which the step budget is nearly spent, and spent.
  uint64_t Overdue = 0, Deadline = 0;
  /// These count what could end a wait and does not show in a cluster's own state. Progress is a
  /// store to global memory, a strong write that changes memory, or the start of a cluster.
  uint64_t Progress = 0, ClockReadings = 0;

  /// Where an instruction packs what it stores, or unpacks what it loaded.
  std::array<Register, MaxTransferWords> Staging{};
  std::vector<std::unique_ptr<Cluster>> Clusters;

  /// Forgets the last launch. `Next` must last until this one is done.
  void begin(const Module &Next, Schedule NextOrder);

  Region &addGlobal(std::string Name, Bytes Contents, bool Written);

  void charge(size_t Bytes) {
    Model.Bytes += Bytes;
    checkLimits();
  }

  void checkLimits() {
    if (Model.Bytes > MemoryBudget || Model.Now > LastTick || isCancelled()) [[unlikely]]
      exceedLimit();
  }

  /// Stops the run once the current instruction is done. A problem must have said why.
  void halt();
  void haltAt(const Screen &Refused);
  /// Reports a problem and halts.
  void stop(Verdict Kind, const llvm::Twine &Summary, llvm::ArrayRef<Witness> Where,
            const llvm::Twine &Note = "");
  void giveUp(const llvm::Twine &Reason) { stop(Verdict::Unsupported, Reason, {}); }

  /// What follows when an operand has unknown bits.
  enum class IfUnknown : bool { GoOn, Stop };

  /// Reports the first of `Lanes` in which `Op` has unknown bits, as having reached `Use`. Returns
  /// all such lanes.
  LaneMask requireKnown(Warp &W, Operand Op, LaneMask Lanes, const char *Use,
                        IfUnknown Then = IfUnknown::GoOn) {
    return W.tainted(Op) & Lanes ? reportUnknown(W, Op, Lanes, Use, Then) : 0;
  }

private:
  bool isCancelled() const { return Cancelled && Cancelled->load(std::memory_order_relaxed); }
  void exceedLimit();
  LaneMask reportUnknown(Warp &W, Operand Op, LaneMask Lanes, const char *Use, IfUnknown Then);
};

/// Makes room for the frame of `To` and marks what is unwritten in it. False if that halted the
/// run.
bool prepareFrame(Warp &W, const Context &To, LaneMask Lanes);

} // namespace lanesmith::sim
