#pragma once

// Code that loops over the lanes is compiled twice: for the oldest processor that the build allows,
// and for one with AVX2. The decoder picks one of the two for each instruction.
#if defined(__x86_64__)
#define LANESMITH_HOST_VECTORS gnu::target("avx2,fma,f16c,bmi,bmi2,popcnt"), gnu::flatten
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

/// `Body` and what it calls in its loops must be inlined, or they keep the portable instructions.
template <auto Body, class... Parameters>
[[LANESMITH_HOST_VECTORS]] void withHostVectors(Parameters... Arguments) {
  Body(Arguments...);
}

template <auto Body, class... Parameters>
void withoutHostVectors(Parameters... Arguments) {
  Body(Arguments...);
}

} // namespace lanesmith::sim
