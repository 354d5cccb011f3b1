#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace lanesmith {

/// The cores that this process may keep busy, by its affinity and its control group's quota.
unsigned usableCores();

/// The tightest CPU quota on a process, in cores rounded up. `Membership` is the text of its
/// /proc/PID/cgroup, and `Mount` is where control groups of version 1 or 2 are mounted.
std::optional<unsigned> cpuQuota(llvm::StringRef Membership, llvm::StringRef Mount);

} // namespace lanesmith
