#include "device/cuda/GpuContext.h"

#include "device/launch/Arguments.h"
#include "process/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FormatVariadic.h"

#include <thread>

namespace lanesmith {

using namespace std::chrono_literals;
using cuda::FunctionAttribute;
using cuda::Result;
using Ending = GpuJobResult::Ending;

llvm::Expected<GpuContext> GpuContext::open(const std::string &DriverLibrary) {
  // Each of these aids to debugging hides how a kernel ended, or has the driver ignore cubins.
  for (const char *Variable : {"CUDA_LAUNCH_BLOCKING", "CUDA_DEVICE_WAITS_ON_EXCEPTION",
                               "CUDA_ENABLE_COREDUMP_ON_EXCEPTION", "CUDA_FORCE_PTX_JIT"})
    unsetenv(Variable);
  llvm::Expected<cuda::Driver> Cuda = cuda::Driver::load(DriverLibrary);
  if (!Cuda)
    return Cuda.takeError();

  Result Code = Result::Success;
  std::string Failure;
  auto Try = [&](const char *Step, auto *Call, auto... Arguments) {
    if (Code != Result::Success)
      return;
    Code = Call(Arguments...);
    if (Code != Result::Success)
      Failure = llvm::formatv("cannot {0}: {1}", Step, Cuda->describe(Code));
  };
  cuda::Device Device = 0;
  auto Attribute = [&](cuda::DeviceAttribute Which) -> unsigned {
    int Value = 0;
    Try("query the GPU", Cuda->DeviceGetAttribute, &Value, Which, Device);
    return Value;
  };

  int Version = 0;
  std::array<char, 256> Name{};
  cuda::Context Context = nullptr;
  Try("start the NVIDIA driver", Cuda->Init, 0U);
  Try("query the NVIDIA driver", Cuda->DriverGetVersion, &Version);
  Try("find a GPU", Cuda->DeviceGet, &Device, 0);
  Try("query the GPU", Cuda->DeviceGetName, Name.data(), static_cast<int>(Name.size() - 1), Device);
  GpuInfo Info{.Name = Name.data(),
               .ComputeCapability = Attribute(cuda::DeviceAttribute::ComputeCapabilityMajor) * 10 +
                                    Attribute(cuda::DeviceAttribute::ComputeCapabilityMinor),
               .DriverVersion = llvm::formatv("{0}.{1}", Version / 1000, Version % 1000 / 10),
               .MaxSharedBytes = Attribute(cuda::DeviceAttribute::MaxSharedBytesPerBlockOptIn)};
  Try("create a context on the GPU", Cuda->DevicePrimaryCtxRetain, &Context, Device);
  Try("use the context on the GPU", Cuda->CtxSetCurrent, Context);
  if (Code == Result::NoDevice || Code == Result::StubLibrary)
    return llvm::make_error<NoGpu>(Failure);
  if (Code == Result::DeviceUnavailable)
    Failure += "; in exclusive-process mode, another process may hold it";
  if (Code != Result::Success)
    return llvm::createStringError(Failure);
  return GpuContext(*Cuda, std::move(Info));
}

/// What an error means when the driver is asked for memory or for a launch.
static Ending meaningOfRefusal(Result Code) {
  switch (Code) {
  case Result::InvalidValue:
  case Result::OutOfMemory:
  case Result::LaunchOutOfResources:
  case Result::InvalidClusterSize:
    return Ending::ExceedsDevice;
  default:
    return Ending::DriverTrouble;
  }
}

/// What an error means once a kernel has started. Only those that a kernel can cause are faults:
/// failing hardware must not read as a compiler's bug.
static Ending meaningWhileRunning(Result Code) {
  switch (Code) {
  case Result::IllegalAddress:
  case Result::Assert:
  case Result::HardwareStackError:
  case Result::IllegalInstruction:
  case Result::MisalignedAddress:
  case Result::InvalidAddressSpace:
  case Result::InvalidPc:
  case Result::LaunchFailed:
  case Result::TensorMemoryLeak:
    return Ending::Faulted;
  case Result::NotReady:
  case Result::LaunchTimeout:
    return Ending::Hung;
  default:
    return Ending::DriverTrouble;
  }
}

static std::string shapeOf(const Kernel &K) {
  auto Show = [](Dim3 D) { return llvm::formatv("{0}x{1}x{2}", D.X, D.Y, D.Z).str(); };
  return llvm::formatv("grid {0}, block {1}, cluster {2}, {3} bytes of dynamic shared memory\n",
                       Show(K.Grid), Show(K.Block), Show(K.Cluster), K.DynamicSharedBytes);
}

namespace {

/// One job on its way through the driver. Each step returns whether to go on, and if not, has
/// written why into `Report`.
class JobRun {
public:
  JobRun(const cuda::Driver &Cuda, const GpuInfo &Gpu, GpuJob Job)
      : Cuda(Cuda), Gpu(Gpu), Job(std::move(Job)), TimeLeft(this->Job.Time) {}

  GpuJobResult run() && {
    auto RunKernel = [this](Kernel &K) { return runKernel(K); };
    if (upload() && llvm::all_of(Job.Kernels, RunKernel) && download())
      Report.Buffers = std::move(Job.Buffers);
    // After the other endings the process is thrown away, and freeing would wait for a hung kernel.
    if (llvm::is_contained({Ending::Finished, Ending::ExceedsDevice}, Report.How))
      release();
    return std::move(Report);
  }

private:
  bool stop(Ending How, std::string Summary) {
    Report.How = How;
    Report.Summary = std::move(Summary);
    return false;
  }

  bool check(Result Code, const llvm::Twine &Step) {
    return Code == Result::Success ||
           stop(Ending::DriverTrouble, ("cannot " + Step + ": " + Cuda.describe(Code)).str());
  }

  bool checkGranted(Result Code, const llvm::Twine &Step) {
    if (check(Code, Step))
      return true;
    Report.How = meaningOfRefusal(Code);
    return false;
  }

  bool upload() {
    if (!check(Cuda.ModuleLoadData(&Module, Job.Cubin.data()), "load the cubin"))
      return false;
    for (cuda::Event *Mark : {&Before, &After})
      if (!check(Cuda.EventCreate(Mark, 0), "time the kernels"))
        return false;
    for (const Bytes &Buffer : Job.Buffers) {
      cuda::Address Start = 0;
      // An empty buffer still needs an address.
      if (!checkGranted(Cuda.MemAlloc(&Start, std::max<size_t>(Buffer.size(), 1)),
                        "allocate " + llvm::Twine(Buffer.size()) + " bytes on the GPU"))
        return false;
      Addresses.push_back(Start);
      if (!Buffer.empty() &&
          !check(Cuda.MemcpyHtoD(Start, Buffer.data(), Buffer.size()), "copy to the GPU"))
        return false;
    }
    // Copies may still be under way, and are not to count as the kernel's time.
    return check(Cuda.CtxSynchronize(), "copy to the GPU");
  }

  bool download() {
    for (auto [Buffer, Start] : llvm::zip_equal(Job.Buffers, Addresses))
      if (!Buffer.empty() &&
          !check(Cuda.MemcpyDtoH(Buffer.data(), Start, Buffer.size()), "copy from the GPU"))
        return false;
    return true;
  }

  void release() {
    for (cuda::Address Start : Addresses)
      Cuda.MemFree(Start);
    Cuda.EventDestroy(Before);
    Cuda.EventDestroy(After);
    Cuda.ModuleUnload(Module);
  }

  bool runKernel(Kernel &K) {
    cuda::Function Entry = nullptr;
    if (check(Cuda.ModuleGetFunction(&Entry, Module, K.Entry.c_str()),
              "load kernel '" + K.Entry + "'") &&
        launch(K, Entry) && await(K) && addTime())
      return true;
    Report.Detail = shapeOf(K);
    return false;
  }

  bool allowSharedMemory(const Kernel &K, cuda::Function Entry) {
    if (K.DynamicSharedBytes > Gpu.MaxSharedBytes)
      return stop(Ending::ExceedsDevice,
                  llvm::formatv("kernel '{0}' needs {1} bytes of shared memory; the GPU has {2}",
                                K.Entry, K.DynamicSharedBytes, Gpu.MaxSharedBytes));
    return K.DynamicSharedBytes == 0 ||
           checkGranted(Cuda.FuncSetAttribute(Entry, FunctionAttribute::MaxDynamicSharedBytes,
                                              K.DynamicSharedBytes),
                        "give kernel '" + K.Entry + "' its shared memory");
  }

  /// A kernel with `.explicitcluster` must be told even of a cluster of one.
  bool usesClusters(const Kernel &K, cuda::Function Entry) const {
    int MustBeSet = 0;
    Cuda.FuncGetAttribute(&MustBeSet, FunctionAttribute::ClusterSizeMustBeSet, Entry);
    return K.Cluster.volume() > 1 || MustBeSet;
  }

  bool allowCluster(const Kernel &K, cuda::Function Entry, const cuda::LaunchConfig &Config) {
    constexpr unsigned FirstWithClusters = 90, MaxPortableCtas = 8;
    std::string Step =
        llvm::formatv("run kernel '{0}' in clusters of {1}", K.Entry, K.Cluster.volume());
    if (Gpu.ComputeCapability < FirstWithClusters)
      return stop(Ending::ExceedsDevice, "cannot " + Step + ": the GPU has no clusters");
    if (K.Cluster.volume() <= MaxPortableCtas)
      return true;
    int Fitting = 0;
    return checkGranted(
               Cuda.FuncSetAttribute(Entry, FunctionAttribute::NonPortableClusterSizeAllowed, 1),
               Step) &&
           checkGranted(Cuda.OccupancyMaxActiveClusters(&Fitting, Entry, &Config), Step) &&
           (Fitting > 0 || stop(Ending::ExceedsDevice, "cannot " + Step + ": none fits the GPU"));
  }

  bool encode(const TensorMap &Map, cuda::TensorMapObject &Object) {
    auto *Start = std::bit_cast<void *>(Map.Address);
    const auto Extents = llvm::to_vector_of<uint64_t>(Map.Extents);
    const auto Box = llvm::to_vector_of<uint32_t>(Map.Box),
               Steps = llvm::to_vector_of<uint32_t>(Map.Steps);
    const auto Lower = llvm::to_vector_of<int>(Map.LowerCorner),
               Upper = llvm::to_vector_of<int>(Map.UpperCorner);
    auto Encode = [&](auto Function, auto... Shape) {
      return Function(&Object, cuda::typeOf(Map), Map.rank(), Start, Extents.data(),
                      Map.Strides.data(), Shape..., Steps.data(), cuda::TensorMapInterleave::None,
                      static_cast<cuda::TensorMapSwizzle>(Map.Swizzle),
                      cuda::TensorMapPromotion::None,
                      static_cast<cuda::TensorMapFill>(Map.FillsNan));
    };
    return checkGranted(Map.IsIm2col ? Encode(Cuda.TensorMapEncodeIm2col, Lower.data(),
                                              Upper.data(), Box[0], Box[1])
                                     : Encode(Cuda.TensorMapEncodeTiled, Box.data()),
                        "make a tensor map");
  }

  bool launch(const Kernel &K, cuda::Function Entry) {
    cuda::LaunchAttribute Cluster{cuda::LaunchAttributeId::ClusterDimension,
                                  {K.Cluster.X, K.Cluster.Y, K.Cluster.Z}};
    const bool Clustered = usesClusters(K, Entry);
    const cuda::LaunchConfig Config{.Grid = {K.Grid.X, K.Grid.Y, K.Grid.Z},
                                    .Block = {K.Block.X, K.Block.Y, K.Block.Z},
                                    .DynamicSharedBytes = K.DynamicSharedBytes,
                                    .Attributes = Clustered ? &Cluster : nullptr,
                                    .NumAttributes = Clustered ? 1U : 0U};
    if (!allowSharedMemory(K, Entry) || (Clustered && !allowCluster(K, Entry, Config)))
      return false;

    bool AreEncoded = true;
    auto EncodeMap = [&](const TensorMap &Map) {
      cuda::TensorMapObject Object{};
      AreEncoded = AreEncoded && encode(Map, Object);
      return std::bit_cast<TensorMapBytes>(Object);
    };
    std::vector<Bytes> Values;
    std::vector<void *> Parameters;
    for (const Argument &Given : K.Arguments)
      Parameters.push_back(
          Values
              .emplace_back(encodeArgument(
                  Given, [&](unsigned Index) { return Addresses.at(Index); }, EncodeMap))
              .data());
    if (!AreEncoded || !check(Cuda.EventRecord(Before, nullptr), "time the kernels") ||
        !checkGranted(Cuda.LaunchKernelEx(&Config, Entry, Parameters.data(), nullptr),
                      "launch kernel '" + K.Entry + "'"))
      return false;
    // An error here may be the kernel's own fault, which `await` tells apart.
    Cuda.EventRecord(After, nullptr);
    return true;
  }

  bool addTime() {
    float Milliseconds = 0;
    if (!check(Cuda.EventElapsedTime(&Milliseconds, Before, After), "time the kernels"))
      return false;
    Report.Nanoseconds += static_cast<uint64_t>(Milliseconds * 1e6);
    return true;
  }

  /// Polls, because the driver's own wait has no time limit and spins on a core.
  bool await(const Kernel &K) {
    const Deadline Due = Deadline::clock::now() + TimeLeft;
    Result Code = Result::NotReady;
    for (std::chrono::microseconds Pause = 10us;; Pause = std::min(2 * Pause, 2000us)) {
      // Read the clock first: if we are descheduled here, the kernel must get another look.
      const bool Late = hasPassed(Due);
      Code = Cuda.StreamQuery(nullptr);
      if (Code != Result::NotReady || Late)
        break;
      std::this_thread::sleep_for(Pause);
    }
    TimeLeft = Due - Deadline::clock::now();
    if (Code == Result::Success)
      Code = Cuda.CtxSynchronize();
    if (Code == Result::Success)
      return true;
    return stop(meaningWhileRunning(Code),
                Code == Result::NotReady
                    ? llvm::formatv("kernel '{0}' did not end in {1}", K.Entry, Job.Time).str()
                    : "kernel '" + K.Entry + "' ended with " + Cuda.describe(Code));
  }

  const cuda::Driver &Cuda;
  const GpuInfo &Gpu;
  GpuJob Job;
  Deadline::duration TimeLeft;
  cuda::Module Module = nullptr;
  cuda::Event Before = nullptr, After = nullptr;
  std::vector<cuda::Address> Addresses;
  GpuJobResult Report;
};

} // namespace

GpuJobResult GpuContext::run(GpuJob Job) const { return JobRun(Cuda, Info, std::move(Job)).run(); }

} // namespace lanesmith
