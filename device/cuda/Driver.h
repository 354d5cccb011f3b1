#pragma once

#include "device/launch/TensorMap.h"

#include "llvm/Support/Error.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

// The part of the CUDA driver's interface that we use, declared here so that the build needs no
// CUDA Toolkit. tests/device/cuda/DriverAbiTest.cpp holds it against cuda.h.

namespace lanesmith::cuda {

/// The codes that we tell apart; the driver has many more.
enum class Result : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  StubLibrary = 34,
  DeviceUnavailable = 46,
  NoDevice = 100,
  InvalidImage = 200,
  NotFound = 500,
  NotReady = 600,
  IllegalAddress = 700,
  LaunchOutOfResources = 701,
  LaunchTimeout = 702,
  Assert = 710,
  HardwareStackError = 714,
  IllegalInstruction = 715,
  MisalignedAddress = 716,
  InvalidAddressSpace = 717,
  InvalidPc = 718,
  LaunchFailed = 719,
  TensorMemoryLeak = 721,
  InvalidClusterSize = 912,
};

enum class DeviceAttribute : int {
  ComputeCapabilityMajor = 75,
  ComputeCapabilityMinor = 76,
  MaxSharedBytesPerBlockOptIn = 97,
};

enum class FunctionAttribute : int {
  MaxDynamicSharedBytes = 8,
  ClusterSizeMustBeSet = 10,
  NonPortableClusterSizeAllowed = 14,
};

enum class LaunchAttributeId : int { ClusterDimension = 4 };

enum class TensorMapType : int { Float64 = 8, BFloat16 = 9, Float32Ftz = 10 };
enum class TensorMapInterleave : int { None = 0 };
enum class TensorMapSwizzle : int { Bytes128 = 3 };
enum class TensorMapPromotion : int { None = 0 };
enum class TensorMapFill : int { Nan = 1 };

/// The driver numbers three types otherwise than PTX does.
inline TensorMapType typeOf(const TensorMap &Map) {
  using enum TensorMapType;
  return Map.Type == TensorMap::F64      ? Float64
         : Map.Type == TensorMap::BF16   ? BFloat16
         : Map.Type == TensorMap::F32Ftz ? Float32Ftz
                                         : static_cast<TensorMapType>(Map.Type);
}

struct alignas(128) TensorMapObject {
  std::array<uint64_t, 16> Opaque;
};

using Device = int;
using Address = unsigned long long;
using Context = struct OpaqueContext *;
using Module = struct OpaqueModule *;
using Function = struct OpaqueFunction *;
using Stream = struct OpaqueStream *;
using Event = struct OpaqueEvent *;

struct LaunchAttribute {
  LaunchAttributeId Id;
  alignas(8) std::array<unsigned, 16> Value;
};

struct LaunchConfig {
  std::array<unsigned, 3> Grid, Block;
  unsigned DynamicSharedBytes;
  Stream Queue;
  LaunchAttribute *Attributes;
  unsigned NumAttributes;
};

/// Calls X(member, exported symbol, parameters) for each function.
#define LANESMITH_CUDA_FUNCTIONS(X)                                                                \
  X(Init, cuInit, (unsigned))                                                                      \
  X(GetErrorName, cuGetErrorName, (Result, const char **))                                         \
  X(GetErrorString, cuGetErrorString, (Result, const char **))                                     \
  X(DriverGetVersion, cuDriverGetVersion, (int *))                                                 \
  X(DeviceGet, cuDeviceGet, (Device *, int))                                                       \
  X(DeviceGetName, cuDeviceGetName, (char *, int, Device))                                         \
  X(DeviceGetAttribute, cuDeviceGetAttribute, (int *, DeviceAttribute, Device))                    \
  X(DevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, (Context *, Device))                         \
  X(CtxSetCurrent, cuCtxSetCurrent, (Context))                                                     \
  X(CtxSynchronize, cuCtxSynchronize, ())                                                          \
  X(ModuleLoadData, cuModuleLoadData, (Module *, const void *))                                    \
  X(ModuleUnload, cuModuleUnload, (Module))                                                        \
  X(ModuleGetFunction, cuModuleGetFunction, (Function *, Module, const char *))                    \
  X(FuncGetAttribute, cuFuncGetAttribute, (int *, FunctionAttribute, Function))                    \
  X(FuncSetAttribute, cuFuncSetAttribute, (Function, FunctionAttribute, int))                      \
  X(OccupancyMaxActiveClusters, cuOccupancyMaxActiveClusters,                                      \
    (int *, Function, const LaunchConfig *))                                                       \
  X(MemAlloc, cuMemAlloc_v2, (Address *, size_t))                                                  \
  X(MemFree, cuMemFree_v2, (Address))                                                              \
  X(MemcpyHtoD, cuMemcpyHtoD_v2, (Address, const void *, size_t))                                  \
  X(MemcpyDtoH, cuMemcpyDtoH_v2, (void *, Address, size_t))                                        \
  X(LaunchKernelEx, cuLaunchKernelEx, (const LaunchConfig *, Function, void **, void **))          \
  X(TensorMapEncodeTiled, cuTensorMapEncodeTiled,                                                  \
    (TensorMapObject *, TensorMapType, uint32_t, void *, const uint64_t *, const uint64_t *,       \
     const uint32_t *, const uint32_t *, TensorMapInterleave, TensorMapSwizzle,                    \
     TensorMapPromotion, TensorMapFill))                                                           \
  X(TensorMapEncodeIm2col, cuTensorMapEncodeIm2col,                                                \
    (TensorMapObject *, TensorMapType, uint32_t, void *, const uint64_t *, const uint64_t *,       \
     const int *, const int *, uint32_t, uint32_t, const uint32_t *, TensorMapInterleave,          \
     TensorMapSwizzle, TensorMapPromotion, TensorMapFill))                                         \
  X(EventCreate, cuEventCreate, (Event *, unsigned))                                               \
  X(EventRecord, cuEventRecord, (Event, Stream))                                                   \
  X(EventElapsedTime, cuEventElapsedTime, (float *, Event, Event))                                 \
  X(EventDestroy, cuEventDestroy_v2, (Event))                                                      \
  X(StreamQuery, cuStreamQuery, (Stream))

/// The driver's functions. Load it only in a process that will not fork and can be thrown away:
/// CUDA does not survive a fork, and nothing in a process works after a kernel has faulted.
struct Driver {
  static llvm::Expected<Driver> load(const std::string &Library);

  /// "CUDA_ERROR_NO_DEVICE (no CUDA-capable device is detected)".
  std::string describe(Result Code) const;

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define LANESMITH_DECLARE(Member, Symbol, Parameters) Result(*Member) Parameters = nullptr;
  LANESMITH_CUDA_FUNCTIONS(LANESMITH_DECLARE)
#undef LANESMITH_DECLARE
};

} // namespace lanesmith::cuda
