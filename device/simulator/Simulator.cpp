#include "device/simulator/Simulator.h"

#include "device/simulator/checks/Describe.h"
#include "device/simulator/machine/Loader.h"
#include "device/simulator/ptx/Parser.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith {

using namespace sim;

/// Reports the unknown bits that `Output` ends with. False if some are only approximate, in which
/// case its values must not be compared with anything.
static bool checkOutput(Machine &M, const Region &Output) {
  struct Bytes {
    uint64_t Count = 0;
    uint32_t First = 0;
  } Unwritten, Approximate;
  for (uint32_t Offset = 0; Output.MayHoldUnknown && Offset < Output.Data.size(); ++Offset) {
    if (!Output.Unknown[Offset])
      continue;
    bool IsApproximate = Origins::causeOf(Output.originAt(Offset)) == Cause::Approximation;
    if (Bytes &Kind = IsApproximate ? Approximate : Unwritten; Kind.Count++ == 0)
      Kind.First = Offset;
  }
  for (const Bytes &Kind : {Unwritten, Approximate})
    if (Kind.Count > 0)
      M.Reports.unknownOutput(Output, Kind.First, Kind.Count, Output.originAt(Kind.First));
  return Approximate.Count == 0;
}

static std::optional<std::vector<Bytes>> collectBuffers(Machine &M, const Launch &L) {
  bool Exact = true;
  std::vector<Bytes> Buffers;
  for (auto [B, R] : zip_first(L.Buffers, M.Globals))
    Exact &= B.Temporary || checkOutput(M, R);
  for (auto [B, R] : zip_first(L.Buffers, M.Globals))
    Buffers.push_back(std::move(R.Data));
  return Exact ? std::optional(std::move(Buffers)) : std::nullopt;
}

static Expected<Outcome> runModule(Machine &M, const Launch &L) {
  Loader Driver(M, L);
  for (const Kernel &K : L.Kernels) {
    if (M.Halted)
      break;
    if (Error Misfit = Driver.load(K))
      return Misfit;
    if (!M.Halted)
      runGrid(M);
  }
  Outcome Result{.Counts = M.Counts};
  if (!M.Halted)
    Result.Buffers = collectBuffers(M, L);
  Result.Problems = M.Reports.take();
  return Result;
}

Simulator::Simulator(SimulatorOptions Options) : Reused(std::make_unique<Machine>(Options)) {}
Simulator::~Simulator() = default;

Expected<Outcome> Simulator::run(const Launch &L) {
  // Each launch should have nearly all of the memory budget, and of the ticks, to itself.
  if (Reused->BytesAllocated > Machine::MemoryBudget / 8 || Reused->Now > Machine::LastTick / 8)
    Reused = std::make_unique<Machine>(Reused->Options);
  Machine &M = *Reused;

  Module Code{.Name = L.PtxName, .Text = L.Ptx};
  if (std::optional<SyntaxError> Error =
          parseModule(Code, {M.Options.TrustVolatile, M.HostVectors}))
    return Outcome{{{Verdict::Unsupported,
                     formatv("line {0}: {1}", lineNumber(Code, Error->Position), Error->Message),
                     describeLine(Code, Error->Position) + "\n"}}};
  M.begin(Code);
  return runModule(M, L);
}

} // namespace lanesmith
