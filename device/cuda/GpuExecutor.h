#pragma once

#include "device/cuda/GpuDevice.h"
#include "device/cuda/Ptxas.h"

namespace lanesmith {

/// Why a GPU gives no opinion of a launch that may well be right.
enum class GpuObstacle { OtherArchitecture, OldPtxas, ExceedsDevice, Busy, DriverTrouble };

struct GpuOutcome : Outcome {
  /// With one, the only problem is an `unsupported` that gives the particulars.
  std::optional<GpuObstacle> Obstacle;
  /// What ran, if ptxas accepted the PTX.
  Bytes Cubin;
};

/// Assembles launches and runs them on a GPU; see docs/gpu.md. An error means that ptxas or the GPU
/// is unusable.
class GpuExecutor {
public:
  GpuExecutor(std::shared_ptr<const GpuDevice> Gpu, Ptxas Assembler)
      : Gpu(std::move(Gpu)), Assembler(std::move(Assembler)) {}

  /// The driver takes arguments on trust, so the launch must have been through `fitToPtx`.
  llvm::Expected<GpuOutcome> run(const Launch &L, unsigned OptLevel = 3) const;

  /// Whether an empty kernel gets its turn by `Due`, and then ends within `Time`. An error means
  /// that not even this runs.
  llvm::Expected<bool> runsEmptyKernel(Deadline Due, std::chrono::milliseconds Time) const;

private:
  llvm::Expected<GpuOutcome> execute(const GpuJob &Job) const;
  llvm::Expected<GpuOutcome> explainRejection(const Launch &L, const Assembly &Rejected,
                                              const PtxTarget &Target) const;

  std::shared_ptr<const GpuDevice> Gpu;
  Ptxas Assembler;
};

/// The first of `Candidates` whose cubin of an empty kernel runs on the GPU. The error says what is
/// wrong with the first of all.
llvm::Expected<Ptxas> assemblerFor(const std::shared_ptr<const GpuDevice> &Gpu,
                                   llvm::ArrayRef<Ptxas> Candidates);

} // namespace lanesmith
