#pragma once

#include "device/simulator/Simulator.h"
#include "device/simulator/checks/Origins.h"
#include "device/simulator/checks/Reporter.h"
#include "device/simulator/machine/Cluster.h"
#include "device/simulator/machine/HostVectors.h"

namespace lanesmith::sim {

/// The most that one lane loads or stores in one instruction.
inline constexpr unsigned MaxTransferWords = 8;

/// The kernel that is running.
struct Grid {
  Geometry Shape;
  const Context *Entry = nullptr;
  uint32_t DynamicSharedBytes = 0, SharedBytes = 0;
  /// The sizes of all the clocks that it has released, as a measure of the work that took.
  uint64_t ReleasedBytes = 0;
};

/// The simulated GPU. Its storage, and its time, go on from one launch to the next.
struct Machine {
  /// What the simulator may allocate for buffers, shared memory, stacks and shadow cells.
  static constexpr size_t MemoryBudget = size_t{1} << 30;
  static constexpr Tick LastTick = 0xF0000000;

  explicit Machine(const SimulatorOptions &Options)
      : Options(Options), HostVectors(Options.UseHostVectors && hostHasVectors()) {}

  const SimulatorOptions Options;
  const bool HostVectors;

  const Module *Code = nullptr;
  Grid Current;
  std::vector<Register> Constants;
  /// The launch's buffers, then the global variables that its kernels use.
  std::deque<Region> Globals;
  Region ConstantMemory, Parameters;
  Shadow GlobalShadow;

  Tick Now = 1;
  CallTree Calls;
  Origins Unknowns;
  Reporter Reports{*this};
  Counters Counts;

  /// The run cannot go on, and a problem says why.
  bool Halted = false;
  Warp *Running = nullptr;
  /// The value of `Counts.WarpInstructions` at which the step budget is spent.
  uint64_t Deadline = 0;
  /// A thread has looked at global memory in the way that waiting for another CTA would.
  bool PolledGlobal = false;

  /// Where an instruction packs what it stores, or unpacks what it loaded.
  std::array<Register, MaxTransferWords> Staging{};
  CellArena Cells;
  std::vector<std::unique_ptr<Cluster>> Clusters;
  size_t BytesAllocated = 0;

  /// Forgets the last launch. `Next` must last until this one is done.
  void begin(const Module &Next);

  /// Returns the tick that covers every access so far, and none to come.
  Tick publish() {
    if (Now == LastTick)
      giveUp("the kernel synchronizes more often than the simulator can count");
    return Now++;
  }

  void charge(size_t Bytes) {
    BytesAllocated += Bytes;
    if (BytesAllocated > MemoryBudget)
      giveUp("checking the kernel needs more than " + llvm::Twine(MemoryBudget >> 20) + " MiB");
  }

  /// Stops the run once the current instruction is done.
  void halt();
  /// Stops it as `unsupported`.
  void giveUp(const llvm::Twine &Reason);

  /// Reports the first of `Lanes` in which `Op` has unknown bits, as having reached `Use`. Returns
  /// all such lanes.
  LaneMask requireKnown(Warp &W, Operand Op, LaneMask Lanes, const char *Use) {
    return W.tainted(Op) & Lanes ? reportUnknown(W, Op, Lanes, Use) : 0;
  }

private:
  LaneMask reportUnknown(Warp &W, Operand Op, LaneMask Lanes, const char *Use);
};

/// Runs `M.Current` to its end, or until the machine halts.
void runGrid(Machine &M);

/// Makes room for the frame of `To` and marks what is unwritten in it. False if that halted the
/// run.
bool prepareFrame(Warp &W, const Context &To, LaneMask Lanes);

/// Called on backward branches and calls: checks the step budget, and ends a long turn.
void pace(Warp &W, LaneMask Lanes);

/// Notes a strong or volatile access that changed nothing, as one in a spin loop would.
void notePoll(Warp &W, const Region &Polled);

} // namespace lanesmith::sim
