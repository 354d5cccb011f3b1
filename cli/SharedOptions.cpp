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

unsigned Placement::workersFor(unsigned Jobs) const {
  // Each holds a context of some hundred megabytes, and takes its turn on the GPU.
  constexpr unsigned MaxPerGpu = 16;
  return Gpu ? std::min(Jobs, MaxPerGpu) : Jobs;
}

static llvm::Expected<Placement> placeOnGpu(RunOn On, const GpuInfo &Gpu, llvm::StringRef Arch) {
  Placement Place{On, Gpu};
  if (!Arch.empty() && !Place.Gpu->canRun(Arch))
    return llvm::createStringError(llvm::formatv("the {0} is an sm_{1}, which cannot run {2}",
                                                 Place.Gpu->Name, Place.Gpu->ComputeCapability,
                                                 Arch));
  if (llvm::Error Failure = Ptxas::find().moveInto(Place.Assembler))
    return Failure;
  return Place;
}

llvm::Expected<Placement> choosePlacement(std::optional<RunOn> Requested, llvm::raw_ostream &Err,
                                          llvm::StringRef Arch) {
  if (Requested == RunOn::Simulator)
    return Placement{};
  llvm::Expected<GpuInfo> Gpu = probeGpu();
  const bool HasGpu = static_cast<bool>(Gpu);
  llvm::Expected<Placement> Place =
      Gpu ? placeOnGpu(Requested.value_or(RunOn::Both), *Gpu, Arch) : Gpu.takeError();
  if (Place)
    return Place;
  std::string Why = llvm::toString(Place.takeError());
  if (!Requested) {
    if (HasGpu)
      Err << "lanesmith: running on the simulator alone: " << forTerminal(Why) << "\n";
    return Placement{};
  }
  return llvm::createStringError("--on " + runOnName(*Requested) + " needs a usable GPU: " + Why);
}

} // namespace lanesmith
