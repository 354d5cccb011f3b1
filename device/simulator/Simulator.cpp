#include "device/simulator/Simulator.h"

#include "device/launch/Compare.h"
#include "device/simulator/Schedules.h"
#include "device/simulator/machine/Loader.h"
#include "device/simulator/machine/Scheduler.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lanesmith {

using namespace sim;

static std::vector<Allocation> partsBetweenGaps(const Buffer &B) {
  std::vector<Allocation> Parts;
  uint32_t Begin = 0;
  auto AddUpTo = [&](uint32_t End) {
    if (End > Begin)
      Parts.push_back({Begin, Begin, End - Begin});
  };
  for (ByteRange Gap : B.Gaps) {
    AddUpTo(Gap.Offset);
    Begin = Gap.Offset + Gap.Size;
  }
  if (!B.Gaps.empty())
    AddUpTo(B.Initial.size());
  return Parts;
}

/// Returns those that are outputs.
static std::vector<const Region *> copyBuffers(Machine &M, const Launch &L) {
  std::vector<const Region *> Outputs;
  for (auto [Index, B] : enumerate(L.Buffers)) {
    M.charge(2 * B.Initial.size());
    if (M.Halted)
      break;
    Region &R =
        M.addGlobal("buffer " + (B.Name.empty() ? utostr(Index) : B.Name), B.Initial, !B.Temporary);
    R.Parts = partsBetweenGaps(B);
    if (!B.Temporary)
      Outputs.push_back(&R);
  }
  return Outputs;
}

static void collectBuffers(Machine &M, const Launch &L, Outcome &Result) {
  Result.Buffers.emplace();
  for (Region &R : make_range(M.Globals.begin(), M.Globals.begin() + L.Buffers.size())) {
    if (M.Approximations.marksEverything())
      R.Approximate.assign(R.Data.size(), 1);
    Result.Buffers->push_back(std::move(R.Storage));
    if (!R.Approximate.empty()) {
      Result.Approximate.resize(Result.Buffers->size());
      Result.Approximate.back() = std::move(R.Approximate);
    }
  }
}

static Expected<Run> runOnce(std::unique_ptr<Machine> &Reused, const Module &Code, const Launch &L,
                             Schedule Order, Delays Delayed = {}) {
  // Each run should have nearly all of the memory budget, and of the ticks, to itself.
  if (Reused->Model.Bytes > Machine::MemoryBudget / 8 || Reused->Model.Now > Machine::LastTick / 8)
    Reused = std::make_unique<Machine>(Reused->Options);
  Machine &M = *Reused;
  M.begin(Code, Order);
  M.TracksApproximations = Code.Approximates || Code.UsesTensorCores;

  std::vector<std::vector<WarpId>> Signallers(L.Kernels.size());
  std::vector<const Region *> Outputs = copyBuffers(M, L);
  Loader Driver(M);
  for (size_t Index = 0; Index < L.Kernels.size() && !M.Halted; ++Index) {
    if (Error Misfit = Driver.load(L.Kernels[Index]))
      return Misfit;
    if (!M.Halted)
      Signallers[Index] = runGrid(M, Delayed.empty() ? std::nullopt : Delayed[Index]);
  }
  Run Done = finishRun(M, Outputs);
  Done.Signallers = std::move(Signallers);
  if (!M.Halted)
    collectBuffers(M, L, Done.Result);
  return Done;
}

Simulator::Simulator(SimulatorOptions Options) : Reused(std::make_unique<Machine>(Options)) {}
Simulator::~Simulator() = default;

Expected<Outcome> Simulator::run(const Launch &L) {
  Module Code{.Name = L.PtxName, .Text = L.Ptx};
  if (std::optional<Problem> Unparsed = decodeModule(Code, Reused->Options))
    return Outcome{{std::move(*Unparsed)}};

  Expected<Run> First = runOnce(Reused, Code, L, Schedule::Ascending);
  if (!First)
    return First.takeError();
  return gravestOfSchedules(
      std::move(*First),
      [&](Schedule Order, Delays Delayed) { return runOnce(Reused, Code, L, Order, Delayed); },
      [&](const Outcome &Seen) {
        return std::min(verdictOf(Seen.Problems),
                        Seen.Buffers ? verdictOf(judgeValues(L, Seen)) : Verdict::Pass);
      });
}

} // namespace lanesmith
