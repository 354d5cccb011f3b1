#include "device/simulator/Schedules.h"

#include "device/simulator/parser/Parser.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith::sim {

std::optional<Problem> decodeModule(Module &Code, const SimulatorOptions &Options) {
  Code.RelaxesVolatileShared = Options.TrustVolatile;
  std::optional<SyntaxError> Error =
      parseModule(Code, {Options.UseHostVectors && hostHasVectors()});
  if (!Error)
    return std::nullopt;
  return Problem{.Kind = Verdict::Unsupported,
                 .Summary =
                     formatv("line {0}: {1}", lineNumber(Code, Error->Position), Error->Message),
                 .Detail = describeLine(Code, Error->Position) + "\n"};
}

static void reportUnknownBits(Machine &M, const Region &Output) {
  auto IsUnknown = [](uint8_t Bits) { return Bits != 0; };
  if (uint64_t Count = count_if(Output.Unknown, IsUnknown)) {
    uint32_t First = find_if(Output.Unknown, IsUnknown) - Output.Unknown.begin();
    M.Reports.unknownOutput(Output, First, Count, Output.originAt(First));
  }
}

Run finishRun(Machine &M, ArrayRef<const Region *> Outputs) {
  if (!M.Halted)
    for (const Region *Output : Outputs)
      reportUnknownBits(M, *Output);
  return {
      .Result = {.Problems = M.Reports.take(), .Counts = M.Counts, .Printed = std::move(M.Printed)},
      .UsedStrongAccess = M.UsedStrongAccess,
      .UsedStrongRead = M.UsedStrongRead};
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

  std::vector<std::vector<std::optional<WarpId>>> All(Count);
  for (auto [Index, Delayed] : enumerate(All))
    for (const std::vector<WarpId> &Warps : First.Signallers)
      Delayed.push_back(Warps.empty() ? std::nullopt
                                      : std::optional(Warps[Index * Warps.size() / Count]));
  return All;
}

static bool reachedLimit(const Outcome &Seen) {
  return any_of(Seen.Problems, [](const Problem &P) {
    return P.StoppedRun && (P.Kind == Verdict::Timeout || P.Kind == Verdict::Unsupported);
  });
}

Expected<Outcome> gravestOfSchedules(Run First,
                                     function_ref<Expected<Run>(Schedule, Delays)> RunUnder,
                                     function_ref<Verdict(const Outcome &)> Judge) {
  // Without strong accesses, threads that do not race take the same path in every schedule.
  std::vector<std::vector<std::optional<WarpId>>> Others(First.UsedStrongAccess);
  if (First.UsedStrongRead)
    append_range(Others, chooseDelays(First));

  Outcome Gravest = std::move(First.Result);
  for (Delays Delayed : Others) {
    if (reachedLimit(Gravest))
      break;
    Expected<Run> Again =
        RunUnder(Delayed.empty() ? Schedule::Descending : Schedule::Delaying, Delayed);
    if (!Again)
      return Again.takeError();
    Outcome &Other = Again->Result;
    bool Differs = Gravest.DependsOnSchedule ||
                   (Gravest.Buffers && Other.Buffers && Gravest.Buffers != Other.Buffers);
    if (Judge(Other) < Judge(Gravest)) {
      for (Problem &P : Other.Problems)
        P.Detail += Delayed.empty() ? "this shows when the last CTAs and warps run first\n"
                                    : "this shows when one of the warps that signal is late\n";
      Other.Counts = Gravest.Counts;
      Gravest = std::move(Other);
    }
    Gravest.DependsOnSchedule = Differs;
  }
  return Gravest;
}

} // namespace lanesmith::sim
