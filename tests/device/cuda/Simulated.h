#pragma once

#include "device/cuda/Driver.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <string_view>

// With STAND_IN_SIMULATOR set to the program that is built from SimulateLaunch.cpp, the stand-in
// driver takes PTX for a cubin and really runs it. As on a GPU, no hazard is reported.

namespace lanesmith::cuda {

struct SimulatedEntry {
  std::string Name;
  /// Each must be 8 bytes wide, or a tensor map.
  size_t Parameters = 0;
  /// The first extent of its `.reqnctapercluster`, or 0.
  int ClusterWidth = 0;
};

std::vector<SimulatedEntry> entriesOf(std::string_view Ptx);

struct TensorDescription {
  TensorMapType Type;
  void *Start;
  llvm::ArrayRef<uint64_t> Extents;
  const uint64_t *Strides;
  llvm::ArrayRef<uint32_t> Box;
  const uint32_t *Steps;
  TensorMapSwizzle Swizzle;
  TensorMapFill Fill;
  /// Null unless it is for im2col.
  const int *LowerCorner = nullptr, *UpperCorner = nullptr;
};

TensorMapObject encodeTensorMap(const TensorDescription &Tensor);

/// `Allocations` has the size at each address.
Result simulateKernel(const std::string &Ptx, const std::string &Entry, const LaunchConfig &Config,
                      std::array<unsigned, 3> Cluster, llvm::ArrayRef<void *> Parameters,
                      const std::map<Address, size_t> &Allocations);

} // namespace lanesmith::cuda
