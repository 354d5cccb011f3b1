// A CUDA driver with no GPU behind it. Device memory is host memory, and a kernel's name chooses
// what it does. It enforces the rules that the real driver documents: opt-ins for shared memory and
// large clusters, and a context that stays broken after a fault.
//
// STAND_IN_GPU lists, between commas, the conditions that `is` is asked about below: a model, or a
// way in which the device is broken.
// STAND_IN_SIMULATOR makes it run PTX instead; see Simulated.h.

#include "tests/device/cuda/Simulated.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <map>
#include <string_view>
#include <sys/file.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace lanesmith::cuda {

constexpr auto RequiredClusterWidth = static_cast<FunctionAttribute>(11);

struct OpaqueFunction {
  std::string Name;
  /// Counted only if it is simulated.
  size_t Parameters = 0;
  std::map<FunctionAttribute, int> Attributes;
  /// Empty unless it is simulated.
  std::string Ptx;
};

struct OpaqueEvent {
  unsigned LaunchesBefore = 0;
};

struct OpaqueModule {
  std::vector<OpaqueFunction> Functions = {
      {"empty"}, {"add"},    {"describe"},  {"k"},
      {"fault"}, {"hang"},   {"hang_once"}, {"watchdog"},
      {"crash"}, {"greedy"}, {"bad_ecc"},   {"paired", 0, {{RequiredClusterWidth, 2}}}};
};

namespace {

constexpr int DefaultSharedBytes = 48 << 10;
constexpr auto UncorrectableEcc = static_cast<Result>(214), PtxTooNew = static_cast<Result>(222),
               DriverMismatch = static_cast<Result>(803);

// A driver's state is the process's.
Result StreamState = Result::Success;
unsigned LiveObjects = 0, Launches = 0;
std::map<Address, size_t> Allocations;

bool is(std::string_view Condition) {
  const char *Value = std::getenv("STAND_IN_GPU");
  return Value && llvm::is_contained(llvm::split(Value, ','), llvm::StringRef(Condition));
}

struct Model {
  int ComputeCapability, SharedBytes;
  unsigned ClusterCtas;
};

Model model() {
  if (is("ampere") || is("ada"))
    return {is("ada") ? 89 : 86, 99 << 10, 1};
  if (is("blackwell"))
    return {120, 99 << 10, 8};
  return {is("b200") ? 100 : 90, 227 << 10, 16};
}

/// In exclusive-process mode, a context holds the file STAND_IN_MARK until its process ends, and
/// writes there whether it was granted.
bool claimDevice() {
  const int Mark =
      open(std::getenv("STAND_IN_MARK"), O_CREAT | O_WRONLY | O_APPEND | O_CLOEXEC, 0600);
  const bool Granted = flock(Mark, LOCK_EX | LOCK_NB) == 0;
  dprintf(Mark, Granted ? "granted\n" : "refused\n");
  return Granted;
}

/// The driver is for CUDA 12.8. The stand-in for a later ptxas signs its cubins.
Result admitImage(llvm::StringRef Image) {
  if (Image.consume_front("\177ELF"))
    return Image.starts_with("// CUDA 13") ? Result::InvalidImage : Result::Success;
  return Image.split(".version ").second.take_front(3) > "8.7" ? PtxTooNew : Result::Success;
}

[[noreturn]] void blockForever() {
  while (true)
    pause();
}

/// For the calls that wait until the stream is idle.
Result synchronize() {
  if (StreamState == Result::NotReady)
    blockForever();
  return StreamState;
}

template <typename T>
T parameter(void **Parameters, unsigned Index) {
  T Value;
  std::memcpy(static_cast<void *>(&Value), Parameters[Index], sizeof(T));
  return Value;
}

std::array<unsigned, 3> clusterOf(const LaunchConfig &Config) {
  if (Config.NumAttributes != 1 || Config.Attributes->Id != LaunchAttributeId::ClusterDimension)
    return {};
  return {Config.Attributes->Value[0], Config.Attributes->Value[1], Config.Attributes->Value[2]};
}

Result admit(const LaunchConfig &Config, Function Entry) {
  auto [X, Y, Z] = clusterOf(Config);
  auto Shared = Entry->Attributes.find(FunctionAttribute::MaxDynamicSharedBytes);
  if (static_cast<int>(Config.DynamicSharedBytes) >
      (Shared == Entry->Attributes.end() ? DefaultSharedBytes : Shared->second))
    return Result::InvalidValue;
  if (X * Y * Z > (Entry->Attributes[FunctionAttribute::NonPortableClusterSizeAllowed]
                       ? model().ClusterCtas
                       : 8))
    return Result::InvalidClusterSize;
  if (unsigned Width = Entry->Attributes[RequiredClusterWidth]; Width && X && X != Width)
    return Result::InvalidClusterSize;
  return Entry->Name == "greedy" ? Result::LaunchOutOfResources : Result::Success;
}

Result perform(const std::string &Name, const LaunchConfig &Config, void **Parameters) {
  if (Name == "add") {
    for (unsigned I = 0; I < parameter<unsigned>(Parameters, 2); ++I)
      parameter<uint8_t *>(Parameters, 0)[I] += parameter<uint8_t *>(Parameters, 1)[I];
  } else if (Name == "k") {
    *parameter<uint8_t *>(Parameters, 0) = is("miscomputing") ? 41 : 42;
  } else if (Name == "describe") {
    auto *Out = parameter<unsigned *>(Parameters, 0);
    for (const auto &Shape : {Config.Grid, Config.Block, clusterOf(Config)})
      Out = std::copy(Shape.begin(), Shape.end(), Out);
    for (unsigned Value : {Config.DynamicSharedBytes, LiveObjects, static_cast<unsigned>(getpid())})
      *Out++ = Value;
  } else if (Name == "crash") {
    std::fputs("the driver's last words\n", stderr);
    raise(SIGSEGV);
  }
  if (Name == "hang" || is("busy") ||
      (Name == "hang_once" && open(std::getenv("STAND_IN_MARK"), O_CREAT | O_EXCL, 0600) >= 0))
    return Result::NotReady;
  if (Name == "watchdog")
    return Result::LaunchTimeout;
  if (Name == "bad_ecc")
    return UncorrectableEcc;
  return Name == "fault" ? Result::IllegalAddress : Result::Success;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the driver's names.
extern "C" {

// Declared from the table first, so that a definition that differs does not compile.
#define LANESMITH_DECLARE(Member, Symbol, Parameters) Result Symbol Parameters;
LANESMITH_CUDA_FUNCTIONS(LANESMITH_DECLARE)

Result cuInit(unsigned) {
  if (is("crashing"))
    raise(SIGSEGV);
  if (is("stuck"))
    blockForever();
  if (is("slow"))
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
  if (is("mismatched"))
    return DriverMismatch;
  return is("absent") ? Result::NoDevice : Result::Success;
}

Result cuGetErrorName(Result Code, const char **Name) {
  *Name = Code == Result::NoDevice         ? "CUDA_ERROR_NO_DEVICE"
          : Code == Result::IllegalAddress ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                                           : nullptr;
  return *Name ? Result::Success : Result::InvalidValue;
}

Result cuGetErrorString(Result, const char **Meaning) {
  *Meaning = "its meaning";
  return Result::Success;
}

Result cuDriverGetVersion(int *Version) {
  *Version = 12080;
  return Result::Success;
}

Result cuDeviceGet(Device *Found, int Ordinal) {
  *Found = Ordinal;
  return Result::Success;
}

Result cuDeviceGetName(char *Name, int Size, Device) {
  std::snprintf(Name, Size, "Stand-in GPU");
  return Result::Success;
}

Result cuDeviceGetAttribute(int *Value, DeviceAttribute Which, Device) {
  *Value = Which == DeviceAttribute::ComputeCapabilityMajor   ? model().ComputeCapability / 10
           : Which == DeviceAttribute::ComputeCapabilityMinor ? model().ComputeCapability % 10
                                                              : model().SharedBytes;
  return Result::Success;
}

Result cuDevicePrimaryCtxRetain(Context *, Device) {
  return is("taken") || (is("exclusive") && !claimDevice()) ? Result::DeviceUnavailable
                                                            : Result::Success;
}

Result cuCtxSetCurrent(Context) { return Result::Success; }
Result cuCtxSynchronize() { return synchronize(); }
Result cuStreamQuery(Stream) { return StreamState; }

Result cuModuleLoadData(Module *Loaded, const void *Image) {
  const bool Simulated = std::getenv("STAND_IN_SIMULATOR") != nullptr;
  const bool IsCubin = std::memcmp(Image, "\177ELF", 4) == 0;
  if (is("outdated") || !(IsCubin || Simulated))
    return Result::InvalidImage;
  if (Result Refusal = Simulated ? admitImage(static_cast<const char *>(Image)) : Result::Success;
      Refusal != Result::Success)
    return Refusal;
  *Loaded = new OpaqueModule;
  if (Simulated) {
    const char *Ptx = static_cast<const char *>(Image) + (IsCubin ? 4 : 0);
    (*Loaded)->Functions.clear();
    for (const auto &[Name, Parameters, Width] : entriesOf(Ptx))
      (*Loaded)->Functions.push_back({Name, Parameters, {{RequiredClusterWidth, Width}}, Ptx});
  }
  ++LiveObjects;
  return synchronize();
}

Result cuModuleUnload(Module Loaded) {
  delete Loaded;
  --LiveObjects;
  return synchronize();
}

Result cuModuleGetFunction(Function *Entry, Module Loaded, const char *Name) {
  for (OpaqueFunction &Candidate : Loaded->Functions)
    if (Candidate.Name == Name) {
      *Entry = &Candidate;
      return Result::Success;
    }
  return Result::NotFound;
}

Result cuFuncGetAttribute(int *Value, FunctionAttribute Which, Function Entry) {
  *Value = Entry->Attributes[Which];
  return Result::Success;
}

Result cuFuncSetAttribute(Function Entry, FunctionAttribute Which, int Value) {
  Entry->Attributes[Which] = Value;
  return Result::Success;
}

Result cuOccupancyMaxActiveClusters(int *Count, Function Entry, const LaunchConfig *Config) {
  *Count = is("partitioned") ? 0 : 1;
  return admit(*Config, Entry);
}

Result cuMemAlloc_v2(Address *Start, size_t Size) {
  if (Size == 0)
    return Result::InvalidValue;
  if (Size > (64 << 20))
    return Result::OutOfMemory;
  *Start = reinterpret_cast<Address>(std::malloc(Size));
  Allocations[*Start] = Size;
  ++LiveObjects;
  return Result::Success;
}

Result cuMemFree_v2(Address Start) {
  std::free(reinterpret_cast<void *>(Start));
  Allocations.erase(Start);
  --LiveObjects;
  return synchronize();
}

Result cuMemcpyHtoD_v2(Address To, const void *From, size_t Size) {
  std::memcpy(reinterpret_cast<void *>(To), From, Size);
  return synchronize();
}

Result cuMemcpyDtoH_v2(void *To, Address From, size_t Size) {
  std::memcpy(To, reinterpret_cast<void *>(From), Size);
  return synchronize();
}

Result cuEventCreate(Event *Created, unsigned) {
  *Created = new OpaqueEvent;
  ++LiveObjects;
  return Result::Success;
}

Result cuEventDestroy_v2(Event Mark) {
  delete Mark;
  --LiveObjects;
  return Result::Success;
}

Result cuEventRecord(Event Mark, Stream) {
  Mark->LaunchesBefore = Launches;
  return StreamState == Result::NotReady ? Result::Success : StreamState;
}

/// Every kernel takes a millisecond.
Result cuEventElapsedTime(float *Milliseconds, Event From, Event To) {
  *Milliseconds = static_cast<float>(To->LaunchesBefore - From->LaunchesBefore);
  return StreamState;
}

Result cuTensorMapEncodeTiled(TensorMapObject *Object, TensorMapType Type, uint32_t Rank,
                              void *Start, const uint64_t *Extents, const uint64_t *Strides,
                              const uint32_t *Box, const uint32_t *Steps, TensorMapInterleave,
                              TensorMapSwizzle Swizzle, TensorMapPromotion, TensorMapFill Fill) {
  *Object =
      encodeTensorMap({Type, Start, {Extents, Rank}, Strides, {Box, Rank}, Steps, Swizzle, Fill});
  return Result::Success;
}

Result cuTensorMapEncodeIm2col(TensorMapObject *Object, TensorMapType Type, uint32_t Rank,
                               void *Start, const uint64_t *Extents, const uint64_t *Strides,
                               const int *Lower, const int *Upper, uint32_t Channels,
                               uint32_t Pixels, const uint32_t *Steps, TensorMapInterleave,
                               TensorMapSwizzle Swizzle, TensorMapPromotion, TensorMapFill Fill) {
  *Object = encodeTensorMap({Type,
                             Start,
                             {Extents, Rank},
                             Strides,
                             {Channels, Pixels},
                             Steps,
                             Swizzle,
                             Fill,
                             Lower,
                             Upper});
  return Result::Success;
}

Result cuLaunchKernelEx(const LaunchConfig *Config, Function Entry, void **Parameters, void **) {
  ++Launches;
  Result Admission = admit(*Config, Entry);
  if (Admission == Result::Success && StreamState == Result::Success)
    StreamState = Entry->Ptx.empty()
                      ? perform(Entry->Name, *Config, Parameters)
                      : simulateKernel(Entry->Ptx, Entry->Name, *Config, clusterOf(*Config),
                                       {Parameters, Entry->Parameters}, Allocations);
  return Admission == Result::Success && std::getenv("CUDA_LAUNCH_BLOCKING") ? synchronize()
                                                                             : Admission;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)

} // namespace lanesmith::cuda
