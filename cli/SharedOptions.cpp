#include "cli/SharedOptions.h"

#include "device/cuda/GpuExecutor.h"
#include "process/Cores.h"
#include "support/Escape.h"

#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

void declareJson(Options &Opts, bool &Json) {
  Opts.flag("json", Json, "Print only JSON on standard output");
}

void declareJobs(Options &Opts, unsigned &Jobs) {
  constexpr unsigned MaxJobs = 1024;
  Jobs = std::min(usableCores(), MaxJobs);
  Opts.number("jobs,j", Jobs, "Worker processes (default: the cores that lanesmith may use)", 1,
              MaxJobs);
}

llvm::StringRef runOnName(RunOn On) {
  return On == RunOn::Simulator ? "sim" : On == RunOn::Gpu ? "gpu" : "both";
}

void declareOn(Options &Opts, std::optional<RunOn> &On) {
  std::vector<std::pair<llvm::StringRef, std::optional<RunOn>>> Choices;
  for (RunOn Choice : {RunOn::Simulator, RunOn::Gpu, RunOn::Both})
    Choices.emplace_back(runOnName(Choice), Choice);
  Opts.choice("on", On, Choices,
              "Where kernels run (default: both if a GPU can run them, else sim)");
}

std::string Placement::describe() const {
  if (On == RunOn::Simulator)
    return "the simulator";
  return (On == RunOn::Both ? "the simulator and the " : "the ") + Gpu->Name;
}

std::string Placement::describe(uint64_t RanOnGpu, uint64_t Total) const {
  if (On == RunOn::Simulator || RanOnGpu == Total)
    return describe();
  if (On == RunOn::Both && RanOnGpu == 0)
    return Placement().describe();
  return llvm::formatv("{0}, which ran {1} of them", describe(), RanOnGpu);
}

RunOn Placement::of(bool RanOnGpu) const {
  return On == RunOn::Both && !RanOnGpu ? RunOn::Simulator : On;
}

static llvm::Error checkArchitecture(const GpuInfo &Gpu, llvm::StringRef Arch) {
  const Architecture *Wanted = findArchitecture(Arch);
  if (!Wanted || Gpu.canRun(Wanted->PtxTargetName))
    return llvm::Error::success();
  return llvm::createStringError(llvm::formatv(
      "the {0} is an sm_{1}, which cannot run programs for {2}{3}", Gpu.Name, Gpu.ComputeCapability,
      Arch, Gpu.architecture() ? "; --arch native gives programs for it" : ""));
}

static llvm::Expected<std::vector<Ptxas>> candidatesFor(const GpuInfo &Gpu, const GpuNeeds &Needs) {
  std::vector<Ptxas> Own;
  // The one for the programs knows their PTX, but may not know a later GPU.
  for (llvm::StringRef Arch : {Needs.Arch, architectureUpTo(Gpu.ComputeCapability).Name})
    if (auto Found = Needs.OwnAssemblers.find(Arch.str()); Found != Needs.OwnAssemblers.end())
      Own.push_back(Found->second);
  return Own.empty() ? Ptxas::findAll() : Own;
}

static llvm::Expected<Placement> placeOnGpu(RunOn On, const GpuNeeds &Needs) {
  Placement Place{On, Needs.Opened};
  if (!Place.Gpu)
    if (llvm::Error Failure = GpuDevice::open().moveInto(Place.Gpu))
      return Failure;
  if (llvm::Error Failure = checkArchitecture(*Place.Gpu, Needs.Arch))
    return Failure;
  llvm::Expected<std::vector<Ptxas>> Candidates = candidatesFor(*Place.Gpu, Needs);
  if (!Candidates)
    return Candidates.takeError();
  if (llvm::Error Failure = assemblerFor(Place.Gpu, *Candidates).moveInto(Place.Assembler))
    return Failure;
  return Place;
}

llvm::Expected<Placement> choosePlacement(std::optional<RunOn> Requested, llvm::raw_ostream &Err,
                                          const GpuNeeds &Needs) {
  if (Requested == RunOn::Simulator)
    return Placement{};
  llvm::Expected<Placement> Place = placeOnGpu(Requested.value_or(RunOn::Both), Needs);
  if (Place)
    return Place;
  const bool HasGpu = !Place.errorIsA<NoGpu>();
  const std::string Why = llvm::toString(Place.takeError());
  if (Requested)
    return llvm::createStringError("--on " + runOnName(*Requested) + " needs a usable GPU: " + Why);
  if (HasGpu)
    Err << "lanesmith: running on the simulator alone: " << forTerminal(Why) << "\n";
  return Placement{};
}

} // namespace lanesmith
