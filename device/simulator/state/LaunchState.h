#pragma once

#include "device/simulator/state/Memory.h"
#include "device/simulator/state/Origins.h"

namespace lanesmith::sim {

/// The kernel that is running.
struct Grid {
  Geometry Shape;
  const Context *Entry = nullptr;
  uint32_t DynamicSharedBytes = 0, SharedBytes = 0;
  /// Empty unless the kernel has several.
  std::vector<Allocation> SharedVariables;
};

/// The program and the memory of a launch: all that a report needs to name things.
struct LaunchState {
  const Module *Code = nullptr;
  Grid Current;
  /// The launch's buffers, then the global variables that its kernels use.
  std::deque<Region> Globals;
  Region ConstantMemory, Parameters;
  CallTree Calls;
  Origins Unknowns;
  /// The thread that started the copy in an mbarrier's queue at each tick.
  llvm::DenseMap<memory_model::Tick, ThreadId> Deliverers;
};

} // namespace lanesmith::sim
