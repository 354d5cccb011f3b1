#include "device/cuda/GpuExecutor.h"

#include "device/cuda/GpuContext.h"

#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

using Ending = GpuJobResult::Ending;

/// A driver loads the cubins of its own major release of CUDA, and of earlier ones.
static std::string adviceOnReleases(const GpuInfo &Gpu, const Ptxas &Assembler) {
  const std::string Version = llvm::expectedToOptional(Assembler.version()).value_or("");
  unsigned OfPtxas = 0, OfDriver = 0;
  if (llvm::StringRef(Version).consumeInteger(10, OfPtxas) ||
      llvm::StringRef(Gpu.DriverVersion).consumeInteger(10, OfDriver) || OfPtxas <= OfDriver)
    return "";
  return llvm::formatv("\nThat ptxas is from CUDA {0}. Update the driver, or set LANESMITH_PTXAS "
                       "to a ptxas from CUDA {1}.",
                       OfPtxas, OfDriver);
}

llvm::Expected<bool> GpuExecutor::runsEmptyKernel(Deadline Due,
                                                  std::chrono::milliseconds Time) const {
  llvm::Expected<Assembly> Empty = Assembler.assembleFor(
      PtxTarget{Gpu->ComputeCapability},
      ".version 6.0\n.target sm_50\n.address_size 64\n.visible .entry empty() { ret; }\n");
  if (!Empty)
    return Empty.takeError();
  if (!Empty->Accepted)
    return llvm::createStringError(Assembler.path() + " cannot assemble for the " + Gpu->Name +
                                   ": " + llvm::StringRef(Empty->Log).trim());

  std::optional<GpuJobResult> Result;
  if (llvm::Error Failure =
          Gpu->run({Empty->Cubin, {}, {Kernel{.Entry = "empty"}}, Time}, Due).moveInto(Result))
    return Failure;
  if (!Result || Result->How == Ending::Hung)
    return false;
  if (Result->How == Ending::Finished)
    return true;
  return llvm::createStringError(llvm::formatv(
      "the {0}, with a driver for CUDA {1}, cannot run an empty kernel from {2}: {3}{4}", Gpu->Name,
      Gpu->DriverVersion, Assembler.path(), Result->Summary, adviceOnReleases(*Gpu, Assembler)));
}

llvm::Expected<Ptxas> assemblerFor(const std::shared_ptr<const GpuDevice> &Gpu,
                                   llvm::ArrayRef<Ptxas> Candidates) {
  std::string FirstTrouble;
  for (const Ptxas &Candidate : Candidates) {
    llvm::Expected<bool> Prompt =
        GpuExecutor(Gpu, Candidate)
            .runsEmptyKernel(deadlineAfter(Gpu->options().QueueTime), Gpu->options().KernelTime);
    if (Prompt && *Prompt)
      return Candidate;
    if (Prompt)
      return llvm::createStringError("the " + Gpu->Name +
                                     " is too busy to run an empty kernel in time");
    const std::string Trouble = llvm::toString(Prompt.takeError());
    if (FirstTrouble.empty())
      FirstTrouble = Trouble;
  }
  return llvm::createStringError(FirstTrouble);
}

static GpuOutcome only(Problem Seen) { return {{.Problems = {std::move(Seen)}}}; }

static GpuOutcome stoppedBy(GpuObstacle Obstacle, std::string Summary, std::string Detail = "") {
  return {{.Problems = {{Verdict::Unsupported, std::move(Summary), std::move(Detail)}}}, Obstacle};
}

llvm::Expected<GpuOutcome> GpuExecutor::execute(const GpuJob &Job) const {
  const Deadline Due = deadlineAfter(Gpu->options().QueueTime);
  auto TooBusy = [](const std::string &Detail) {
    return stoppedBy(GpuObstacle::Busy, "the GPU is too busy to judge by", Detail + "\n");
  };
  // A busy or sick GPU can cause these two, so they must recur in a fresh process, and then an
  // empty kernel must show that the GPU is well.
  auto IsDoubtful = [](Ending How) { return How == Ending::Hung || How == Ending::DriverTrouble; };
  std::optional<GpuJobResult> Result;
  for (unsigned Try = 0; Try == 0 || (Try == 1 && IsDoubtful(Result->How)); ++Try) {
    if (llvm::Error Failure = Gpu->run(Job, Due).moveInto(Result))
      return Failure;
    if (!Result)
      return TooBusy("the launch waited too long for its turn");
  }
  if (IsDoubtful(Result->How)) {
    llvm::Expected<bool> Prompt = runsEmptyKernel(Due, Job.Time / 10);
    if (!Prompt)
      return Prompt.takeError();
    if (!*Prompt)
      return TooBusy(Result->Summary);
  }

  switch (Result->How) {
  case Ending::Finished:
    return GpuOutcome{
        {.Buffers = std::move(Result->Buffers), .Counts = {.GpuNanoseconds = Result->Nanoseconds}}};
  case Ending::Faulted:
    return only({Verdict::DeviceFault, Result->Summary, Result->Detail});
  case Ending::Hung:
    return only({Verdict::Timeout, Result->Summary, Result->Detail});
  case Ending::ExceedsDevice:
    return stoppedBy(GpuObstacle::ExceedsDevice, Result->Summary, Result->Detail);
  case Ending::DriverTrouble:
    return stoppedBy(GpuObstacle::DriverTrouble, Result->Summary, Result->Detail);
  }
  llvm_unreachable("unknown ending");
}

static GpuOutcome rejectedBy(const Assembly &Rejected) {
  GpuOutcome Result = only(Rejected.rejection());
  if (Rejected.NeedsNewerPtxas)
    Result.Obstacle = GpuObstacle::OldPtxas;
  return Result;
}

llvm::Expected<GpuOutcome> GpuExecutor::explainRejection(const Launch &L, const Assembly &Rejected,
                                                         const PtxTarget &Target) const {
  if (PtxTarget::ofModule(L.Ptx) == Target)
    return rejectedBy(Rejected);
  // PTX need only be good for the architecture that it names.
  llvm::Expected<Assembly> AsWritten = Assembler.assemble(L.Ptx);
  if (!AsWritten)
    return AsWritten.takeError();
  if (!AsWritten->Accepted)
    return rejectedBy(*AsWritten);
  return stoppedBy(GpuObstacle::ExceedsDevice,
                   "ptxas accepts the PTX, but not for this GPU's " + Target.name(),
                   Rejected.rejection().Detail);
}

llvm::Expected<GpuOutcome> GpuExecutor::run(const Launch &L, unsigned OptLevel) const {
  // If the module names no target, ptxas says so best.
  const PtxTarget Native{Gpu->ComputeCapability};
  const PtxTarget Written = PtxTarget::ofModule(L.Ptx).value_or(Native);
  std::optional<PtxTarget> Target = Written.forGpu(Gpu->ComputeCapability);
  if (!Target)
    return stoppedBy(GpuObstacle::OtherArchitecture,
                     llvm::formatv("PTX for {0} does not run on the {1}, an {2}", Written.name(),
                                   Gpu->Name, Native.name()));

  llvm::Expected<Assembly> Assembled = Assembler.assembleFor(Target, L.Ptx, OptLevel);
  if (!Assembled)
    return Assembled.takeError();
  if (!Assembled->Accepted)
    return explainRejection(L, *Assembled, *Target);

  GpuJob Job{std::move(Assembled->Cubin), {}, L.Kernels, Gpu->options().KernelTime};
  for (const Buffer &B : L.Buffers)
    Job.Buffers.push_back(B.Initial);
  llvm::Expected<GpuOutcome> Result = execute(Job);
  if (Result)
    Result->Cubin = std::move(Job.Cubin);
  return Result;
}

} // namespace lanesmith
