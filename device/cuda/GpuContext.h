#pragma once

#include "device/cuda/Driver.h"
#include "device/cuda/GpuInfo.h"
#include "device/launch/Launch.h"

#include <chrono>

// The GPU device's other half, which runs in the process that has loaded the driver.

namespace lanesmith {

struct GpuJob {
  Bytes Cubin;
  std::vector<Bytes> Buffers;
  std::vector<Kernel> Kernels;
  /// For the kernels alone, all together.
  std::chrono::milliseconds Time{};
};

struct GpuJobResult {
  enum class Ending {
    Finished,
    ExceedsDevice,
    Faulted,
    Hung,
    /// The driver failed in a way that says nothing about the kernel.
    DriverTrouble,
  };

  Ending How = Ending::Finished;
  std::string Summary, Detail;
  std::vector<Bytes> Buffers;
  uint64_t Nanoseconds = 0;
};

void fields(auto &Visit, StructArgument &S) { Visit(S.Fields); }
void fields(auto &Visit, Kernel &K) {
  Visit(K.Entry, K.Grid, K.Block, K.Cluster, K.DynamicSharedBytes, K.Arguments);
}
void fields(auto &Visit, GpuJob &Job) { Visit(Job.Cubin, Job.Buffers, Job.Kernels, Job.Time); }
void fields(auto &Visit, GpuJobResult &Result) {
  Visit(Result.How, Result.Summary, Result.Detail, Result.Buffers, Result.Nanoseconds);
}

/// The primary context of the first visible GPU. It lasts as long as the process.
class GpuContext {
public:
  static llvm::Expected<GpuContext> open(const std::string &DriverLibrary);

  const GpuInfo &info() const { return Info; }

  /// After `Faulted`, `Hung` or `DriverTrouble`, only a new process can use the GPU again.
  GpuJobResult run(GpuJob Job) const;

private:
  GpuContext(const cuda::Driver &Cuda, GpuInfo Info) : Cuda(Cuda), Info(std::move(Info)) {}

  cuda::Driver Cuda;
  GpuInfo Info;
};

} // namespace lanesmith
