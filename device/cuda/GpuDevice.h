#pragma once

#include "device/cuda/GpuInfo.h"
#include "process/Service.h"

#include <memory>

namespace lanesmith {

struct GpuJob;
struct GpuJobResult;

struct GpuOptions {
  /// For the kernels of one launch. Starting the driver, loading and copying do not count.
  std::chrono::milliseconds KernelTime = std::chrono::seconds(5);
  /// For those other things.
  std::chrono::milliseconds DriverTime = std::chrono::minutes(2);
  /// How long a launch waits behind those of other workers. It leaves a worker time to report what
  /// the simulator saw.
  std::chrono::milliseconds QueueTime = std::chrono::seconds(90);
  std::string DriverLibrary = "libcuda.so.1";
};

/// The first visible GPU. One process holds its context and runs the jobs of this process and of
/// all that it forks, one at a time. That suits a GPU in exclusive-process mode, and spares any
/// other a context for each worker.
class GpuDevice : public GpuInfo {
public:
  /// The error says why there is none that works.
  static llvm::Expected<std::shared_ptr<const GpuDevice>> open(const GpuOptions &Options = {});

  GpuDevice(GpuInfo Info, GpuOptions Options, Service Driver)
      : GpuInfo(std::move(Info)), Options(std::move(Options)), Driver(std::move(Driver)) {}

  const GpuOptions &options() const { return Options; }

  /// None if the job's turn has not come by `Due`.
  llvm::Expected<std::optional<GpuJobResult>> run(const GpuJob &Job, Deadline Due) const;

private:
  GpuOptions Options;
  Service Driver;
};

} // namespace lanesmith
