#pragma once

#include "device/simulator/machine/Warp.h"

namespace lanesmith::sim {

struct Region;
struct LaneAccesses;

/// Puts lanes that spin to sleep until what they poll changes. Sleep only steers the schedule:
/// lanes may be woken at any time, and are once nothing else can run.
class Sleepers {
public:
  /// Notes a strong read that changed nothing. Whether the warp made the very same one before, with
  /// no progress in between.
  bool repeatsPoll(Warp &W, const Instruction &I, const LaneAccesses &T);
  /// Ends the turn of the running lanes until something that they polled changes.
  void sleep(Warp &W);
  /// Notes a strong write that changed memory.
  void notify(const Region &R, uint32_t Offset);
  static void wake(Warp &W);
  void clear();

  /// Warps that a change has woken, for the scheduler to take. Those that fell asleep last come
  /// last, and a few of them should run at once, to see memory just as the change left it. The rest
  /// are deferred, or a counter that many wait on would wake them all at every step.
  std::vector<Warp *> Urgent, Deferred;

private:
  llvm::DenseMap<PolledWord, std::vector<Warp *>> Watchers;
};

/// A hash of all that decides what the cluster does next, apart from global memory.
uint64_t fingerprint(const Cluster &C);

} // namespace lanesmith::sim
