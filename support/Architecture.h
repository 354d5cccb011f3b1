#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>

namespace lanesmith {

/// What the dialect, the generator, the reference compiler and the simulator know of one kind of
/// GPU. These are the only tables of them.
struct Architecture {
  /// The others' code is only compiled, since lanesmith can run nothing but PTX.
  constexpr bool takesPtx() const { return ComputeCapability != 0; }

  llvm::StringRef Name;
  /// 90 for sm_90.
  unsigned ComputeCapability;
  /// The most shared memory that a CTA can have.
  unsigned SharedBytes;
  /// The most CTAs of a cluster: 1 where there are no clusters.
  unsigned ClusterCtas;
  /// The `.target` and the `.version`, times ten, that the reference compiler writes.
  llvm::StringRef PtxTargetName;
  unsigned PtxVersion;
  /// Casts to and from 8-bit floats.
  bool HasFp8 = false;
  /// Arithmetic on pairs of each 16-bit type, and on pairs of f32.
  bool HasPacked16 = false, HasPackedF32 = false;
  /// Integer min and max of three operands.
  bool HasTernaryMinMax = false;
  /// `redux.sync` on f32, which belongs to sm_100a alone.
  bool HasFloatRedux = false;
};

/// NVIDIA's, in order of compute capability.
inline constexpr std::array<Architecture, 6> Architectures = {{
    {"sm_80", 80, 163 << 10, 1, "sm_80", 80},
    {"sm_86", 86, 99 << 10, 1, "sm_86", 80},
    {"sm_89", 89, 99 << 10, 1, "sm_89", 81, true},
    {"sm_90", 90, 227 << 10, 16, "sm_90", 80, true, true, false, true},
    {"sm_100", 100, 227 << 10, 16, "sm_100a", 86, true, true, true, true, true},
    {"sm_120", 120, 99 << 10, 8, "sm_120", 87, true, true, true, true},
}};

inline constexpr std::array<Architecture, 4> AmdArchitectures = {{
    {"gfx942", 0, 64 << 10, 1, "", 0, true},
    {"gfx950", 0, 160 << 10, 1, "", 0, true},
    {"gfx1100", 0, 64 << 10, 1, "", 0, true},
    {"gfx1201", 0, 64 << 10, 1, "", 0, true},
}};

/// The newest that is no newer than this compute capability, or else the oldest.
constexpr const Architecture &architectureUpTo(unsigned ComputeCapability) {
  const Architecture *Found = Architectures.data();
  for (const Architecture &Each : Architectures)
    if (Each.ComputeCapability <= ComputeCapability)
      Found = &Each;
  return *Found;
}

/// Takes the spellings of other tools too: sm_90a, sm90, compute_90, 90 and 9.0. Null if neither
/// table has such an architecture.
const Architecture *findArchitecture(llvm::StringRef Spelling);

} // namespace lanesmith
