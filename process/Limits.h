#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace lanesmith {

struct Limits {
  /// Wall time for one request, or for one run of a tool.
  std::chrono::milliseconds Time;
  /// What the child may allocate beyond the memory that it starts with; 0 for no limit. Reserved
  /// address space does not count, since CUDA and the sanitizers reserve terabytes.
  uint64_t MemoryBytes = 0;
};

using Deadline = std::chrono::steady_clock::time_point;

/// Saturates, so that `milliseconds::max()` means never.
inline Deadline deadlineAfter(std::chrono::milliseconds Time) {
  return Deadline::clock::now() + std::min<std::chrono::milliseconds>(Time, std::chrono::years(10));
}

inline bool hasPassed(Deadline When) { return Deadline::clock::now() >= When; }

} // namespace lanesmith
