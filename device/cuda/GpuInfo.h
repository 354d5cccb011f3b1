#pragma once

#include "device/cuda/PtxTarget.h"
#include "support/Architecture.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"

namespace lanesmith {

/// The error for a machine with no NVIDIA driver or no visible GPU, which is nothing to warn of.
class NoGpu : public llvm::ErrorInfo<NoGpu, llvm::StringError> {
public:
  explicit NoGpu(const llvm::Twine &Message) : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}

  static inline char ID;
};

struct GpuInfo {
  std::string Name;
  /// 90 for an H100.
  unsigned ComputeCapability = 0;
  /// The CUDA release that the driver supports, such as "13.0".
  std::string DriverVersion;
  unsigned MaxSharedBytes = 0;

  /// Whether PTX for a target such as "sm_80" or "sm_90a" can be assembled for this GPU.
  bool canRun(llvm::StringRef Arch) const {
    std::optional<PtxTarget> Target = PtxTarget::parse(Arch);
    return Target && Target->forGpu(ComputeCapability);
  }

  /// The newest whose programs run on this GPU; null if it is older than all.
  const Architecture *architecture() const {
    for (const Architecture &Each : llvm::reverse(Architectures))
      if (canRun(Each.PtxTargetName))
        return &Each;
    return nullptr;
  }
};

void fields(auto &Visit, GpuInfo &Info) {
  Visit(Info.Name, Info.ComputeCapability, Info.DriverVersion, Info.MaxSharedBytes);
}

} // namespace lanesmith
