#include "oracle/LaunchJudge.h"

#include "device/launch/Compare.h"
#include "device/launch/Fit.h"
#include "support/InputError.h"

#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

static bool has(llvm::ArrayRef<Problem> Problems, Verdict Kind) {
  return llvm::any_of(Problems, [&](const Problem &P) { return P.Kind == Kind; });
}

/// What one executor makes of a launch: the problems of its run, and then those of its values.
static std::vector<Problem> problemsOf(const Launch &L, const Outcome &Run, ValueJudge Values) {
  std::vector<Problem> Problems = Run.Problems;
  if (Run.Buffers && !has(Problems, Verdict::Unsupported))
    llvm::append_range(Problems, Values ? Values(Run) : judgeValues(L, Run));
  return Problems;
}

static std::vector<Problem> problemsOnGpu(const Launch &L, const Outcome &Run, ValueJudge Values) {
  std::vector<Problem> Problems = problemsOf(L, Run, Values);
  for (Problem &P : Problems) {
    // What ptxas rejects never reaches the GPU.
    P.SeenOnGpu = P.Kind != Verdict::CompileError;
    P.StoppedRun = P.Kind == Verdict::DeviceFault || P.Kind == Verdict::Timeout;
  }
  return Problems;
}

/// A difference alone blames no one: it may be the simulator's fault or ptxas's, or the kernel may
/// have several right results, as with the bits of a NaN.
static Problem disagreement(const Problem &P, llvm::StringRef Explanation) {
  return {Verdict::Unsupported, "the simulator and the GPU disagree: " + P.Summary,
          (Explanation + "\n" + P.Detail).str()};
}

static std::vector<Problem> differencesOfUnchecked(Launch L, const Outcome &Simulated,
                                                   const Outcome &OnGpu) {
  for (auto [B, Final] : llvm::zip_equal(L.Buffers, *Simulated.Buffers))
    B.Expected = B.Temporary || B.Expected ? std::nullopt : std::optional(Final);
  std::vector<Problem> Problems;
  for (const Problem &P : judgeValues(L, OnGpu))
    if (P.Kind == Verdict::WrongResult)
      Problems.push_back(
          disagreement(P, "'expected' is the simulator's value, and 'found' is the GPU's"));
  return Problems;
}

LaunchJudgement reconcile(const Launch &L, const Outcome &Simulated, Outcome OnGpu,
                          ValueJudge Values) {
  // Only the simulator can tell which bytes are approximate, and they are so on the GPU too.
  OnGpu.Approximate = Simulated.Approximate;
  std::vector<Problem> FromSimulator = problemsOf(L, Simulated, Values),
                       FromGpu = problemsOnGpu(L, OnGpu, Values);
  LaunchJudgement Result{.SimulatorSaid = verdictOf(FromSimulator), .GpuSaid = verdictOf(FromGpu)};

  // With no hazard, every legal run gives the same values, and the GPU has the last word on them.
  const bool MustAgree = Simulated.Problems.empty() && !Simulated.DependsOnSchedule &&
                         Simulated.Buffers && OnGpu.Buffers;
  for (Problem &P : FromSimulator) {
    if (MustAgree && !has(FromGpu, Verdict::WrongResult)) {
      if (P.Kind == Verdict::WrongResult)
        Result.Problems.push_back(disagreement(P, "only the simulator's values are wrong"));
      continue;
    }
    P.Summary.insert(0, "simulator: ");
    // A kernel that ends on the GPU is no endless loop, only too long to simulate.
    if (P.Kind == Verdict::Timeout && OnGpu.Buffers)
      P.Kind = Verdict::Unsupported;
    Result.Problems.push_back(std::move(P));
  }

  auto IsChecked = [](const Buffer &B) { return B.Expected.has_value(); };
  if (FromGpu.empty() && !MustAgree && !Result.Problems.empty() &&
      (Values || llvm::any_of(L.Buffers, IsChecked)))
    Result.Problems.back().Detail += "on the GPU, the values are as expected\n";
  for (Problem &P : FromGpu) {
    P.Summary.insert(0, "GPU: ");
    Result.Problems.push_back(std::move(P));
  }
  if (MustAgree && !Values)
    llvm::append_range(Result.Problems, differencesOfUnchecked(L, Simulated, OnGpu));
  return Result;
}

static Note noteOn(GpuObstacle Obstacle, const Launch &L) {
  auto Because = [](std::string Reason) { return Note{Note::Skipped::Gpu, std::move(Reason)}; };
  switch (Obstacle) {
  case GpuObstacle::OtherArchitecture:
    return Because(llvm::formatv("it cannot run PTX for {0}; compile for its own architecture, as "
                                 "'fuzz --arch native' does",
                                 PtxTarget::ofModule(L.Ptx).value().name()));
  case GpuObstacle::OldPtxas:
    return Because("ptxas is older than the PTX");
  case GpuObstacle::ExceedsDevice:
    return Because("the kernel needs more than it has; --on both says what");
  case GpuObstacle::Busy:
    return Because("it was too busy");
  case GpuObstacle::DriverTrouble:
    return Because("its driver failed; --on both says how");
  }
  llvm_unreachable("every obstacle has its note");
}

llvm::Expected<LaunchJudgement> LaunchJudge::execute(const Launch &L, ValueJudge Values) {
  Outcome Simulated;
  if (Chosen.Simulate)
    if (llvm::Error Misfit = Sim.run(L).moveInto(Simulated))
      return badInput(std::move(Misfit));
  GpuOutcome OnGpu;
  if (Chosen.Gpu)
    if (llvm::Error Unusable = Chosen.Gpu->run(L).moveInto(OnGpu))
      return Unusable;

  LaunchJudgement Result;
  if (!Chosen.Gpu || (Chosen.GpuIsOptional && OnGpu.Obstacle)) {
    Result.Problems = problemsOf(L, Simulated, Values);
    Result.SimulatorSaid = verdictOf(Result.Problems);
    if (OnGpu.Obstacle)
      Result.Notes = {noteOn(*OnGpu.Obstacle, L)};
  } else if (!Chosen.Simulate) {
    Result.Problems = problemsOnGpu(L, OnGpu, Values);
    Result.GpuSaid = verdictOf(Result.Problems);
  } else {
    Result = reconcile(L, Simulated, OnGpu, Values);
  }
  Result.Counts = Simulated.Counts;
  Result.Counts.GpuNanoseconds = OnGpu.Counts.GpuNanoseconds;
  Result.RanOnGpu = !OnGpu.Cubin.empty() && !OnGpu.Obstacle;
  Result.Assembled = !OnGpu.Cubin.empty() || has(OnGpu.Problems, Verdict::CompileError);
  Result.Cubin = std::move(OnGpu.Cubin);
  Result.Printed = std::move(Simulated.Printed);
  Result.Buffers = std::move(OnGpu.Buffers ? OnGpu.Buffers : Simulated.Buffers);
  return Result;
}

llvm::Expected<LaunchJudgement> LaunchJudge::judge(Launch &L, ValueJudge Values) {
  if (llvm::Error Misfit = fitToPtx(L))
    return Misfit;
  llvm::Expected<LaunchJudgement> Result = execute(L, Values);
  if (Result &&
      (has(Result->Problems, Verdict::BadAccess) || has(Result->Problems, Verdict::DeviceFault)))
    if (llvm::Error Misfit = checkSharedBytesAreStated(L))
      return Misfit;
  return Result;
}

Verdict LaunchJudge::verdictOnSimulator(const Launch &L, ValueJudge Values) {
  std::optional<Outcome> Run = llvm::expectedToOptional(Sim.run(L));
  return Run ? verdictOf(problemsOf(L, *Run, Values)) : Verdict::Unsupported;
}

llvm::Expected<Verdict> LaunchJudge::verdictOnGpu(const Launch &L, ValueJudge Values,
                                                  unsigned OptLevel) const {
  llvm::Expected<GpuOutcome> Run = Chosen.Gpu.value().run(L, OptLevel);
  if (!Run)
    return Run.takeError();
  return verdictOf(problemsOf(L, *Run, Values));
}

} // namespace lanesmith
