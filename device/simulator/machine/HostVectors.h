#pragma once

#include "device/simulator/ptx/Instruction.h"

// Code that loops over the lanes is compiled twice: for the oldest processor that the build allows,
// and for one with AVX2. The decoder picks one of the two for each instruction.
#if defined(__x86_64__)
#define LANESMITH_HOST_VECTORS gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten
#else
#define LANESMITH_HOST_VECTORS gnu::flatten
#endif

namespace lanesmith::sim {

inline bool hostHasVectors() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

/// `Body` must be marked `always_inline`, or it keeps the portable instruction set.
template <Handler Body>
[[LANESMITH_HOST_VECTORS]] void withHostVectors(Warp &W, const Instruction &I, LaneMask Lanes) {
  Body(W, I, Lanes);
}

} // namespace lanesmith::sim
