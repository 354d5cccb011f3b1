#include "cli/LaunchJudge.h"

#include "cli/Command.h"
#include "device/launch/Compare.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

static bool has(llvm::ArrayRef<Problem> Problems, Verdict Kind) {
  return llvm::any_of(Problems, [&](const Problem &P) { return P.Kind == Kind; });
}

static std::vector<Problem> withValuesJudged(const Launch &L, const Outcome &Result) {
  std::vector<Problem> Problems = Result.Problems;
  if (Result.Buffers && !has(Problems, Verdict::Unsupported))
    llvm::append_range(Problems, compareWithExpected(L, *Result.Buffers));
  return Problems;
}

/// A difference alone blames no one: it may be the simulator's fault or ptxas's, or the kernel may
/// have several right results, as with atomics or the bits of a NaN.
static std::vector<Problem> disagreements(Launch L, const std::vector<Bytes> &Simulated,
                                          const std::vector<Bytes> &OnGpu) {
  for (auto [B, Final] : llvm::zip_equal(L.Buffers, Simulated))
    B.Expected = B.Temporary ? std::nullopt : std::optional(Final);
  std::vector<Problem> Problems = compareWithExpected(L, OnGpu);
  for (Problem &P : Problems)
    P = {Verdict::Unsupported, "the simulator and the GPU disagree: " + P.Summary,
         "'expected' is the simulator's value, and 'found' is the GPU's\n" + P.Detail};
  return Problems;
}

std::vector<Problem> reconcile(const Launch &L, const Outcome &Simulated, const Outcome &OnGpu) {
  // The GPU has the last word on values, so the simulator's count only where it gave none.
  std::vector<Problem> Problems =
      OnGpu.Buffers ? Simulated.Problems : withValuesJudged(L, Simulated);
  for (Problem &P : Problems) {
    P.Summary = "simulator: " + P.Summary;
    // The kernel is no endless loop, only too long to simulate.
    if (P.Kind == Verdict::Timeout && OnGpu.Buffers)
      P.Kind = Verdict::Unsupported;
  }

  std::vector<Problem> FromGpu = withValuesJudged(L, OnGpu);
  auto IsChecked = [](const Buffer &B) { return B.Expected.has_value(); };
  if (FromGpu.empty() && llvm::any_of(L.Buffers, IsChecked) && !Problems.empty())
    Problems.back().Detail += "on the GPU, the values are as expected\n";
  for (Problem &P : FromGpu)
    Problems.push_back({P.Kind, "GPU: " + P.Summary, std::move(P.Detail)});

  // After a hazard the two may well differ.
  if (Simulated.Problems.empty() && Simulated.Buffers && OnGpu.Buffers)
    llvm::append_range(Problems, disagreements(L, *Simulated.Buffers, *OnGpu.Buffers));
  return Problems;
}

LaunchJudge::LaunchJudge(Placement Place, bool GpuIsOptional, SimulatorOptions Options)
    : Place(std::move(Place)), GpuIsOptional(GpuIsOptional), Sim(Options) {
  if (this->Place.On != RunOn::Simulator)
    Gpu.emplace(*this->Place.Assembler);
}

RunOn LaunchJudge::placeOf(const Launch &L) const {
  if (!Gpu || !GpuIsOptional)
    return Place.On;
  std::optional<PtxTarget> Target = PtxTarget::ofModule(L.Ptx);
  return Target && !Target->forGpu(Place.Gpu->ComputeCapability) ? RunOn::Simulator : Place.On;
}

llvm::Expected<LaunchJudgement> LaunchJudge::judge(const Launch &L, Progress &Stage) {
  const RunOn On = placeOf(L);
  Outcome Simulated, OnGpu;
  if (On != RunOn::Gpu) {
    Stage.enter("simulating");
    if (llvm::Error Failure = Sim.run(L).moveInto(Simulated))
      return badInput(std::move(Failure));
  }
  if (On != RunOn::Simulator) {
    Stage.enter("running on the GPU");
    if (llvm::Error Failure = Gpu->run(L).moveInto(OnGpu))
      return Failure.isA<LaunchMismatch>() ? badInput(std::move(Failure)) : std::move(Failure);
  }
  Simulated.Counts.GpuNanoseconds = OnGpu.Counts.GpuNanoseconds;
  return LaunchJudgement{On,
                         On == RunOn::Both
                             ? reconcile(L, Simulated, OnGpu)
                             : withValuesJudged(L, On == RunOn::Gpu ? OnGpu : Simulated),
                         Simulated.Counts};
}

} // namespace lanesmith
