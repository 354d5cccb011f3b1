#include "device/cuda/GpuDevice.h"

#include "device/cuda/GpuContext.h"
#include "process/Message.h"
#include "process/Worker.h"

#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

using Ending = GpuJobResult::Ending;

namespace {
/// The answer to an empty request.
struct Description {
  std::optional<GpuInfo> Gpu;
  std::string WhyNot;
  bool IsAbsent = false;
};

void fields(auto &Visit, Description &D) { Visit(D.Gpu, D.WhyNot, D.IsAbsent); }
} // namespace

static std::string refusal(llvm::StringRef Request, const std::string &Why, bool IsAbsent = false) {
  return Request.empty() ? packMessage(Description{std::nullopt, Why, IsAbsent})
                         : packMessage(GpuJobResult{Ending::DriverTrouble, Why});
}

/// Runs in the process that loads the driver.
static Handler driveGpu(const std::string &DriverLibrary) {
  llvm::Expected<GpuContext> Opened = GpuContext::open(DriverLibrary);
  if (!Opened) {
    const bool IsAbsent = Opened.errorIsA<NoGpu>();
    return [Why = llvm::toString(Opened.takeError()), IsAbsent](
               llvm::StringRef Request, Progress &) { return refusal(Request, Why, IsAbsent); };
  }
  return [Context = std::move(*Opened)](llvm::StringRef Request, Progress &) {
    return Request.empty() ? packMessage(Description{Context.info()})
                           : packMessage(Context.run(unpackMessage<GpuJob>(Request)));
  };
}

/// Runs in that process's parent, which replaces it after a fault or a hang. The old one has ended
/// by the time that the next starts.
static std::string relay(Worker &Driver, llvm::StringRef Request) {
  llvm::Expected<Reply> Answer = Driver.call(Request);
  if (!Answer)
    return refusal(Request, llvm::toString(Answer.takeError()));
  if (Answer->State != Reply::Status::Done)
    Answer->Payload = refusal(
        Request, llvm::formatv("the NVIDIA driver's process ended{0} with {1}",
                               Answer->Stage.empty() ? "" : " in " + Answer->Stage, Answer->Cause));
  if (Request.empty())
    return Answer->Payload;

  auto Result = unpackMessage<GpuJobResult>(Answer->Payload);
  // A failed assertion in a kernel is printed by the driver.
  if (llvm::StringRef Log = llvm::StringRef(Answer->Log).trim(); !Log.empty())
    Result.Detail += Log.str() + "\n";
  if (llvm::is_contained({Ending::Faulted, Ending::Hung, Ending::DriverTrouble}, Result.How))
    Driver.restart();
  return packMessage(Result);
}

llvm::Expected<std::shared_ptr<const GpuDevice>> GpuDevice::open(const GpuOptions &Options) {
  llvm::Expected<Service> Driver = Service::start([&]() -> Service::Responder {
    auto Process = std::make_shared<Worker>([&] { return driveGpu(Options.DriverLibrary); },
                                            Limits{Options.DriverTime + Options.KernelTime});
    return [Process](llvm::StringRef Request) { return relay(*Process, Request); };
  });
  if (!Driver)
    return Driver.takeError();
  auto Answer = Driver->ask("", deadlineAfter(std::chrono::milliseconds::max()));
  if (!Answer)
    return Answer.takeError();
  auto Described = unpackMessage<Description>(Answer->value());
  if (Described.IsAbsent)
    return llvm::make_error<NoGpu>(Described.WhyNot);
  if (!Described.Gpu)
    return llvm::createStringError(Described.WhyNot);
  return std::make_shared<const GpuDevice>(*Described.Gpu, Options, std::move(*Driver));
}

llvm::Expected<std::optional<GpuJobResult>> GpuDevice::run(const GpuJob &Job, Deadline Due) const {
  auto Answer = Driver.ask(packMessage(Job), Due);
  if (!Answer)
    return llvm::createStringError("the GPU is unusable: " + llvm::toString(Answer.takeError()));
  return *Answer ? std::optional(unpackMessage<GpuJobResult>(**Answer)) : std::nullopt;
}

} // namespace lanesmith
