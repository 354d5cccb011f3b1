#pragma once

#include "device/cuda/GpuInfo.h"
#include "device/cuda/Ptxas.h"
#include "device/launch/Executor.h"
#include "process/Worker.h"

namespace lanesmith {

struct GpuJob;
struct GpuJobResult;

struct GpuOptions {
  /// For the kernels of one launch. Starting the driver, loading and copying do not count.
  std::chrono::milliseconds KernelTime = std::chrono::seconds(5);
  /// For those other things, which are slow when many processes start on one GPU together.
  std::chrono::milliseconds DriverTime = std::chrono::minutes(2);
  std::string DriverLibrary = "libcuda.so.1";
};

/// Describes the first visible GPU, from a child process. The error says why there is none.
llvm::Expected<GpuInfo> probeGpu(const GpuOptions &Options = {});

/// The error for a launch that names a kernel or gives arguments that its PTX does not have. Any
/// other error of a `GpuExecutor` means that ptxas or the GPU is unusable.
class LaunchMismatch : public llvm::ErrorInfo<LaunchMismatch, llvm::StringError> {
public:
  explicit LaunchMismatch(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}

  static inline char ID;
};

/// Assembles a launch and runs it on the first visible GPU, in a child process that is replaced
/// after a fault or a hang; see docs/gpu.md. Create it in the process that will use it.
class GpuExecutor final : public Executor {
public:
  explicit GpuExecutor(Ptxas Assembler, GpuOptions Options = {});

  llvm::Expected<Outcome> run(const Launch &L) override { return runAt(/*OptLevel=*/3, L); }
  /// The same with another of ptxas's optimisation levels.
  llvm::Expected<Outcome> runAt(unsigned OptLevel, const Launch &L);

  /// Starts the driver if need be.
  llvm::Expected<GpuInfo> info();

  /// Runs an empty kernel, and returns whether that took under a tenth of the time limit. An error
  /// means that not even this runs.
  llvm::Expected<bool> respondsPromptly();

private:
  llvm::Expected<GpuJobResult> attempt(const GpuJob &Job);
  llvm::Expected<Outcome> execute(const GpuJob &Job);
  llvm::Expected<Outcome> explainRejection(const Launch &L, const Assembly &Rejected,
                                           const PtxTarget &Target) const;

  Ptxas Assembler;
  GpuOptions Options;
  Worker Process;
  std::optional<GpuInfo> Known;
};

} // namespace lanesmith
