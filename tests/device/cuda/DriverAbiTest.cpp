#include "device/cuda/Driver.h"

#include "gtest/gtest.h"

#if __has_include(<cuda.h>)
#include <cuda.h>
// We call the first version, since drivers before CUDA 12.8 lack the second.
#undef cuEventElapsedTime
// NOLINTNEXTLINE(readability-identifier-naming): the driver's name.
extern "C" CUresult cuEventElapsedTime(float *, CUevent, CUevent);
#endif

namespace lanesmith::cuda {
namespace {

#if CUDA_VERSION < 13000

TEST(DriverAbi, MatchesCudaH) { GTEST_SKIP() << "needs cuda.h from CUDA 13.0 or later"; }

#else

/// Their name for one of our types.
template <typename T>
struct Theirs : std::type_identity<T> {};
template <typename T>
using TheirsT = typename Theirs<T>::type;
template <typename T>
struct Theirs<T *> : std::type_identity<TheirsT<T> *> {};
template <typename T>
struct Theirs<const T> : std::type_identity<const TheirsT<T>> {};
template <typename... Parameters>
struct Theirs<Result(Parameters...)> : std::type_identity<CUresult(TheirsT<Parameters>...)> {};
#define SAME_TYPE(Ours, Cuda)                                                                      \
  template <>                                                                                      \
  struct Theirs<Ours> : std::type_identity<Cuda> {}
SAME_TYPE(Result, CUresult);
SAME_TYPE(DeviceAttribute, CUdevice_attribute);
SAME_TYPE(FunctionAttribute, CUfunction_attribute);
SAME_TYPE(LaunchConfig, CUlaunchConfig);
SAME_TYPE(TensorMapObject, CUtensorMap);
SAME_TYPE(TensorMapType, CUtensorMapDataType);
SAME_TYPE(TensorMapInterleave, CUtensorMapInterleave);
SAME_TYPE(TensorMapSwizzle, CUtensorMapSwizzle);
SAME_TYPE(TensorMapPromotion, CUtensorMapL2promotion);
SAME_TYPE(TensorMapFill, CUtensorMapFloatOOBfill);
SAME_TYPE(OpaqueContext, CUctx_st);
SAME_TYPE(OpaqueModule, CUmod_st);
SAME_TYPE(OpaqueFunction, CUfunc_st);
SAME_TYPE(OpaqueStream, CUstream_st);
SAME_TYPE(OpaqueEvent, CUevent_st);

#define EXPANDED_NAME(Symbol) NAME(Symbol)
#define NAME(Symbol) #Symbol

TEST(DriverAbi, FunctionsHaveTheirSignaturesAndCurrentNames) {
#define CHECK_FUNCTION(Member, Symbol, Parameters)                                                 \
  EXPECT_TRUE((std::is_same_v<TheirsT<decltype(Driver::Member)>, decltype(&::Symbol)>))            \
      << #Symbol;                                                                                  \
  EXPECT_STREQ(#Symbol, EXPANDED_NAME(Symbol));
  LANESMITH_CUDA_FUNCTIONS(CHECK_FUNCTION)
}

TEST(DriverAbi, StructsHaveTheirLayouts) {
  EXPECT_EQ(sizeof(LaunchAttribute), sizeof(CUlaunchAttribute));
  EXPECT_EQ(alignof(LaunchAttribute), alignof(CUlaunchAttribute));
  EXPECT_EQ(offsetof(LaunchAttribute, Value), offsetof(CUlaunchAttribute, value.clusterDim.x));
  EXPECT_EQ(sizeof(TensorMapObject), sizeof(CUtensorMap));
  EXPECT_GE(alignof(TensorMapObject), alignof(CUtensorMap));
  EXPECT_EQ(sizeof(LaunchConfig), sizeof(CUlaunchConfig));
  EXPECT_EQ(offsetof(LaunchConfig, Grid), offsetof(CUlaunchConfig, gridDimX));
  EXPECT_EQ(offsetof(LaunchConfig, Block), offsetof(CUlaunchConfig, blockDimX));
  EXPECT_EQ(offsetof(LaunchConfig, DynamicSharedBytes), offsetof(CUlaunchConfig, sharedMemBytes));
  EXPECT_EQ(offsetof(LaunchConfig, Queue), offsetof(CUlaunchConfig, hStream));
  EXPECT_EQ(offsetof(LaunchConfig, Attributes), offsetof(CUlaunchConfig, attrs));
  EXPECT_EQ(offsetof(LaunchConfig, NumAttributes), offsetof(CUlaunchConfig, numAttrs));
}

TEST(DriverAbi, ConstantsHaveTheirValues) {
  auto Same = [](auto Ours, int Cuda) { EXPECT_EQ(static_cast<int>(Ours), Cuda); };
  Same(Result::Success, CUDA_SUCCESS);
  Same(Result::InvalidValue, CUDA_ERROR_INVALID_VALUE);
  Same(Result::OutOfMemory, CUDA_ERROR_OUT_OF_MEMORY);
  Same(Result::StubLibrary, CUDA_ERROR_STUB_LIBRARY);
  Same(Result::DeviceUnavailable, CUDA_ERROR_DEVICE_UNAVAILABLE);
  Same(Result::NoDevice, CUDA_ERROR_NO_DEVICE);
  Same(Result::InvalidImage, CUDA_ERROR_INVALID_IMAGE);
  Same(Result::NotFound, CUDA_ERROR_NOT_FOUND);
  Same(Result::NotReady, CUDA_ERROR_NOT_READY);
  Same(Result::IllegalAddress, CUDA_ERROR_ILLEGAL_ADDRESS);
  Same(Result::LaunchOutOfResources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  Same(Result::LaunchTimeout, CUDA_ERROR_LAUNCH_TIMEOUT);
  Same(Result::Assert, CUDA_ERROR_ASSERT);
  Same(Result::HardwareStackError, CUDA_ERROR_HARDWARE_STACK_ERROR);
  Same(Result::IllegalInstruction, CUDA_ERROR_ILLEGAL_INSTRUCTION);
  Same(Result::MisalignedAddress, CUDA_ERROR_MISALIGNED_ADDRESS);
  Same(Result::InvalidAddressSpace, CUDA_ERROR_INVALID_ADDRESS_SPACE);
  Same(Result::InvalidPc, CUDA_ERROR_INVALID_PC);
  Same(Result::LaunchFailed, CUDA_ERROR_LAUNCH_FAILED);
  Same(Result::TensorMemoryLeak, CUDA_ERROR_TENSOR_MEMORY_LEAK);
  Same(Result::InvalidClusterSize, CUDA_ERROR_INVALID_CLUSTER_SIZE);
  Same(DeviceAttribute::ComputeCapabilityMajor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  Same(DeviceAttribute::ComputeCapabilityMinor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  Same(DeviceAttribute::MaxSharedBytesPerBlockOptIn,
       CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  Same(FunctionAttribute::MaxDynamicSharedBytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  Same(FunctionAttribute::ClusterSizeMustBeSet, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET);
  Same(FunctionAttribute::NonPortableClusterSizeAllowed,
       CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
  Same(TensorMapType::Float64, CU_TENSOR_MAP_DATA_TYPE_FLOAT64);
  Same(TensorMapType::BFloat16, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16);
  Same(TensorMapType::Float32Ftz, CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ);
  Same(TensorMapInterleave::None, CU_TENSOR_MAP_INTERLEAVE_NONE);
  Same(TensorMapSwizzle::Bytes128, CU_TENSOR_MAP_SWIZZLE_128B);
  Same(TensorMapPromotion::None, CU_TENSOR_MAP_L2_PROMOTION_NONE);
  Same(TensorMapFill::Nan, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA);
  Same(LaunchAttributeId::ClusterDimension, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
}

#endif

} // namespace
} // namespace lanesmith::cuda
