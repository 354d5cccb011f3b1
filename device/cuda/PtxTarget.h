#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace lanesmith {

/// A target of PTX: sm_90, sm_90a or sm_100f.
struct PtxTarget {
  enum class Reach { AnyLaterGpu, SameFamily, SameGpu };

  unsigned ComputeCapability = 0;
  Reach RunsOn = Reach::AnyLaterGpu;

  static std::optional<PtxTarget> parse(llvm::StringRef Name);
  /// What a module's `.target` directive says.
  static std::optional<PtxTarget> ofModule(llvm::StringRef Ptx);

  std::string name() const;

  /// What to assemble such PTX for, so that it runs on the given GPU; none if it cannot.
  std::optional<PtxTarget> forGpu(unsigned GpuCapability) const;

  bool operator==(const PtxTarget &) const = default;
};

} // namespace lanesmith
