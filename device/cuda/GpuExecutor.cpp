#include "device/cuda/GpuExecutor.h"

#include "device/cuda/GpuContext.h"
#include "process/Message.h"

#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

using Ending = GpuJobResult::Ending;

/// What the child says to an empty request: the GPU, or why there is none.
using Description = std::variant<GpuInfo, std::string>;

static Handler serveGpu(const std::string &DriverLibrary) {
  llvm::Expected<GpuContext> Opened = GpuContext::open(DriverLibrary);
  if (!Opened)
    return [Why = llvm::toString(Opened.takeError())](llvm::StringRef Request, Progress &) {
      return Request.empty() ? packMessage(Description(Why))
                             : packMessage(GpuJobResult{Ending::DriverTrouble, Why});
    };
  return [Context = std::move(*Opened)](llvm::StringRef Request, Progress &) {
    return Request.empty() ? packMessage(Description(Context.info()))
                           : packMessage(Context.run(unpackMessage<GpuJob>(Request)));
  };
}

static Worker makeProcess(const GpuOptions &Options) {
  return {[Library = Options.DriverLibrary] { return serveGpu(Library); },
          {Options.DriverTime + Options.KernelTime}};
}

static std::string describeLoss(const Reply &Answer) {
  return llvm::formatv("the NVIDIA driver's process ended{0} with {1}",
                       Answer.Stage.empty() ? "" : " in " + Answer.Stage, Answer.Cause);
}

static llvm::Expected<GpuInfo> describeGpu(Worker &Process) {
  llvm::Expected<Reply> Answer = Process.call("");
  if (!Answer)
    return Answer.takeError();
  if (Answer->State != Reply::Status::Done)
    return llvm::createStringError(describeLoss(*Answer));
  auto Described = unpackMessage<Description>(Answer->Payload);
  if (const auto *Info = std::get_if<GpuInfo>(&Described))
    return *Info;
  Process.restart();
  return llvm::createStringError(std::get<std::string>(Described));
}

llvm::Expected<GpuInfo> probeGpu(const GpuOptions &Options) {
  Worker Process = makeProcess(Options);
  return describeGpu(Process);
}

GpuExecutor::GpuExecutor(Ptxas Assembler, GpuOptions Options)
    : Assembler(std::move(Assembler)), Options(std::move(Options)),
      Process(makeProcess(this->Options)) {}

llvm::Expected<GpuInfo> GpuExecutor::info() {
  if (!Known)
    if (llvm::Error Failure = describeGpu(Process).moveInto(Known))
      return Failure;
  return *Known;
}

llvm::Expected<GpuJobResult> GpuExecutor::attempt(const GpuJob &Job) {
  llvm::Expected<Reply> Answer = Process.call(packMessage(Job));
  if (!Answer)
    return Answer.takeError();
  GpuJobResult Result = Answer->State == Reply::Status::Done
                            ? unpackMessage<GpuJobResult>(Answer->Payload)
                            : GpuJobResult{Ending::DriverTrouble, describeLoss(*Answer)};
  // A failed assertion in a kernel is printed by the driver.
  if (llvm::StringRef Log = llvm::StringRef(Answer->Log).trim(); !Log.empty())
    Result.Detail += Log.str() + "\n";
  if (llvm::is_contained({Ending::Faulted, Ending::Hung, Ending::DriverTrouble}, Result.How))
    Process.restart();
  return Result;
}

llvm::Expected<bool> GpuExecutor::respondsPromptly() {
  llvm::Expected<GpuInfo> Gpu = info();
  if (!Gpu)
    return Gpu.takeError();
  llvm::Expected<Assembly> Empty = Assembler.assembleFor(
      PtxTarget{Gpu->ComputeCapability},
      ".version 6.0\n.target sm_50\n.address_size 64\n.visible .entry empty() { ret; }\n");
  if (!Empty)
    return Empty.takeError();
  if (!Empty->Accepted)
    return llvm::createStringError(Assembler.path() + " cannot assemble for the " + Gpu->Name +
                                   ": " + llvm::StringRef(Empty->Log).trim());

  llvm::Expected<GpuJobResult> Result =
      attempt({Empty->Cubin, {}, {Kernel{.Entry = "empty"}}, Options.KernelTime / 10});
  if (!Result)
    return Result.takeError();
  if (Result->How != Ending::Finished && Result->How != Ending::Hung)
    return llvm::createStringError(llvm::formatv(
        "the {0}, with a driver for CUDA {1}, cannot run an empty kernel from {2}: {3}", Gpu->Name,
        Gpu->DriverVersion, Assembler.path(), Result->Summary));
  return Result->How == Ending::Finished;
}

static Outcome only(Verdict Kind, std::string Summary, std::string Detail = "") {
  return {.Problems = {{Kind, std::move(Summary), std::move(Detail)}}};
}

llvm::Expected<Outcome> GpuExecutor::execute(const GpuJob &Job) {
  // A busy or sick GPU can cause these two, so they must recur in a fresh process, and then an
  // empty kernel must show that the GPU is well.
  auto IsDoubtful = [](Ending How) { return How == Ending::Hung || How == Ending::DriverTrouble; };
  llvm::Expected<GpuJobResult> Result = attempt(Job);
  if (Result && IsDoubtful(Result->How))
    Result = attempt(Job);
  if (!Result)
    return Result.takeError();
  if (IsDoubtful(Result->How)) {
    llvm::Expected<bool> Prompt = respondsPromptly();
    if (!Prompt)
      return Prompt.takeError();
    if (!*Prompt)
      return only(Verdict::Unsupported, "the GPU is too busy to judge by", Result->Summary + "\n");
  }

  switch (Result->How) {
  case Ending::Finished:
    return Outcome{.Buffers = std::move(Result->Buffers),
                   .Counts = {.GpuNanoseconds = Result->Nanoseconds}};
  case Ending::Mismatch:
    return llvm::make_error<LaunchMismatch>(Result->Summary);
  case Ending::Faulted:
    return only(Verdict::DeviceFault, Result->Summary, Result->Detail);
  case Ending::Hung:
    return only(Verdict::Timeout, Result->Summary, Result->Detail);
  case Ending::ExceedsDevice:
  case Ending::DriverTrouble:
    return only(Verdict::Unsupported, Result->Summary, Result->Detail);
  }
  llvm_unreachable("unknown ending");
}

llvm::Expected<Outcome> GpuExecutor::explainRejection(const Launch &L, const Assembly &Rejected,
                                                      const PtxTarget &Target) const {
  // PTX need only be good for the architecture that it names.
  if (PtxTarget::ofModule(L.Ptx) != Target) {
    llvm::Expected<Assembly> AsWritten = Assembler.assemble(L.Ptx);
    if (!AsWritten)
      return AsWritten.takeError();
    if (!AsWritten->Accepted)
      return Outcome{.Problems = {AsWritten->rejection()}};
    return only(Verdict::Unsupported,
                "ptxas accepts the PTX, but not for this GPU's " + Target.name(),
                Rejected.rejection().Detail);
  }
  return Outcome{.Problems = {Rejected.rejection()}};
}

llvm::Expected<Outcome> GpuExecutor::runAt(unsigned OptLevel, const Launch &L) {
  llvm::Expected<GpuInfo> Gpu = info();
  if (!Gpu)
    return Gpu.takeError();
  // If the module names no target, ptxas says so best.
  const PtxTarget Native{Gpu->ComputeCapability};
  const PtxTarget Written = PtxTarget::ofModule(L.Ptx).value_or(Native);
  std::optional<PtxTarget> Target = Written.forGpu(Gpu->ComputeCapability);
  if (!Target)
    return only(Verdict::Unsupported, llvm::formatv("PTX for {0} does not run on the {1}, an {2}",
                                                    Written.name(), Gpu->Name, Native.name()));

  llvm::Expected<Assembly> Assembled = Assembler.assembleFor(Target, L.Ptx, OptLevel);
  if (!Assembled)
    return Assembled.takeError();
  if (!Assembled->Accepted)
    return explainRejection(L, *Assembled, *Target);

  GpuJob Job{std::move(Assembled->Cubin), {}, L.Kernels, Options.KernelTime};
  for (const Buffer &B : L.Buffers)
    Job.Buffers.push_back(B.Initial);
  return execute(Job);
}

} // namespace lanesmith
