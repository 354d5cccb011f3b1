#include "device/simulator/Simulator.h"

#include "device/launch/Compare.h"
#include "device/simulator/machine/Loader.h"
#include "device/simulator/machine/Scheduler.h"
#include "device/simulator/parser/Parser.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith {

using namespace sim;

static void reportUnknownBits(Machine &M, const Region &Output) {
  if (!Output.MayHoldUnknown)
    return;
  auto IsUnknown = [](uint8_t Bits) { return Bits != 0; };
  if (uint64_t Count = count_if(Output.Unknown, IsUnknown)) {
    uint32_t First = find_if(Output.Unknown, IsUnknown) - Output.Unknown.begin();
    M.Reports.unknownOutput(Output, First, Count, Output.originAt(First));
  }
}

static void collectBuffers(Machine &M, const Launch &L, Outcome &Result) {
  for (auto [B, R] : zip_first(L.Buffers, M.Globals))
    if (!B.Temporary)
      reportUnknownBits(M, R);
  Result.Buffers.emplace();
  for (auto [B, R] : zip_first(L.Buffers, M.Globals)) {
    if (M.Approximations.marksEverything())
      R.Approximate.assign(R.Data.size(), 1);
    Result.Buffers->push_back(std::move(R.Data));
    if (!R.Approximate.empty()) {
      Result.Approximate.resize(Result.Buffers->size());
      Result.Approximate.back() = std::move(R.Approximate);
    }
  }
}

namespace {
struct Run {
  Outcome Result;
  /// For each kernel, as `runGrid` gives them.
  std::vector<std::vector<WarpId>> Signallers;
};
} // namespace

/// `Delayed` has an entry for each kernel, or none.
static Expected<Run> runOnce(std::unique_ptr<Machine> &Reused, const Module &Code, const Launch &L,
                             Schedule Order, ArrayRef<std::optional<WarpId>> Delayed = {}) {
  // Each run should have nearly all of the memory budget, and of the ticks, to itself.
  if (Reused->Model.Bytes > Machine::MemoryBudget / 8 || Reused->Model.Now > Machine::LastTick / 8)
    Reused = std::make_unique<Machine>(Reused->Options);
  Machine &M = *Reused;
  M.begin(Code, Order);

  Run Done;
  Done.Signallers.resize(L.Kernels.size());
  Loader Driver(M, L);
  for (size_t Index = 0; Index < L.Kernels.size() && !M.Halted; ++Index) {
    if (Error Misfit = Driver.load(L.Kernels[Index]))
      return Misfit;
    if (!M.Halted)
      Done.Signallers[Index] = runGrid(M, Delayed.empty() ? std::nullopt : Delayed[Index]);
  }
  Done.Result = {.Counts = M.Counts, .Printed = std::move(M.Printed)};
  if (!M.Halted)
    collectBuffers(M, L, Done.Result);
  Done.Result.Problems = M.Reports.take();
  return Done;
}

/// For each further run, the warp of each kernel to delay. A thread that needs a signal which it
/// does not wait for then goes on without it. A short launch can afford more such runs.
static std::vector<std::vector<std::optional<WarpId>>> chooseDelays(const Run &First) {
  constexpr uint64_t MostRuns = 8, AffordableSteps = 1 << 16;
  size_t Count = 0;
  for (const std::vector<WarpId> &Warps : First.Signallers)
    Count = std::max(Count, Warps.size());
  uint64_t Affordable = AffordableSteps / (First.Result.Counts.WarpInstructions + 1);
  Count = std::min<uint64_t>(Count, std::clamp<uint64_t>(Affordable, 1, MostRuns));

  std::vector<std::vector<std::optional<WarpId>>> Delays(Count);
  for (auto [Index, Delayed] : enumerate(Delays))
    for (const std::vector<WarpId> &Warps : First.Signallers)
      Delayed.push_back(Warps.empty() ? std::nullopt
                                      : std::optional(Warps[Index * Warps.size() / Count]));
  return Delays;
}

static Verdict verdictWithValues(const Launch &L, const Outcome &Seen) {
  return std::min(verdictOf(Seen.Problems),
                  Seen.Buffers ? verdictOf(judgeValues(L, Seen)) : Verdict::Pass);
}

static bool reachedLimit(const Outcome &Seen) {
  return any_of(Seen.Problems, [](const Problem &P) {
    return P.StoppedRun && (P.Kind == Verdict::Timeout || P.Kind == Verdict::Unsupported);
  });
}

/// Makes `Gravest` the run of `Order` instead, if that has the graver verdict.
static void keepGraver(const Launch &L, Outcome &Gravest, Outcome Other, Schedule Order) {
  bool Differs = Gravest.DependsOnSchedule ||
                 (Gravest.Buffers && Other.Buffers && Gravest.Buffers != Other.Buffers);
  if (verdictWithValues(L, Other) < verdictWithValues(L, Gravest)) {
    for (Problem &P : Other.Problems)
      P.Detail += Order == Schedule::Descending
                      ? "this shows when the last CTAs and warps run first\n"
                      : "this shows when one of the warps that signal is late\n";
    Other.Counts = Gravest.Counts;
    Gravest = std::move(Other);
  }
  Gravest.DependsOnSchedule = Differs;
}

Simulator::Simulator(SimulatorOptions Options) : Reused(std::make_unique<Machine>(Options)) {}
Simulator::~Simulator() = default;

Expected<Outcome> Simulator::run(const Launch &L) {
  Module Code{.Name = L.PtxName, .Text = L.Ptx};
  Code.RelaxesVolatileShared = Reused->Options.TrustVolatile;
  if (std::optional<SyntaxError> Error = parseModule(Code, {Reused->HostVectors}))
    return Outcome{
        {{.Kind = Verdict::Unsupported,
          .Summary = formatv("line {0}: {1}", lineNumber(Code, Error->Position), Error->Message),
          .Detail = describeLine(Code, Error->Position) + "\n"}}};

  Expected<Run> First = runOnce(Reused, Code, L, Schedule::Ascending);
  if (!First)
    return First.takeError();
  // Without strong accesses, threads that do not race take the same path in every schedule.
  std::vector<std::vector<std::optional<WarpId>>> Others(Reused->UsedStrongAccess);
  if (Reused->UsedStrongRead)
    append_range(Others, chooseDelays(*First));

  Outcome Gravest = std::move(First->Result);
  for (ArrayRef<std::optional<WarpId>> Delayed : Others) {
    if (reachedLimit(Gravest))
      break;
    Schedule Order = Delayed.empty() ? Schedule::Descending : Schedule::Delaying;
    Expected<Run> Other = runOnce(Reused, Code, L, Order, Delayed);
    if (!Other)
      return Other.takeError();
    keepGraver(L, Gravest, std::move(Other->Result), Order);
  }
  return Gravest;
}

} // namespace lanesmith
