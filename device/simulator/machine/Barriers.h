#pragma once

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

struct CtaArrival {
  uint32_t Barrier = 0;
  /// Zero for the whole CTA.
  uint32_t ThreadCount = 0;
  bool Waits = true;
  /// For `bar.red`, how many lanes vote, and how many of them say true.
  uint32_t Voters = 0;
  Datum Votes;
};

/// All the live lanes of `W` arrive at one of the CTA's barriers.
void arriveAtCtaBarrier(Warp &W, const CtaArrival &Arrival);

/// The lanes release unless they are among `W.ClusterRelaxed`.
void arriveAtClusterBarrier(Warp &W, LaneMask Lanes);
void waitAtClusterBarrier(Warp &W, LaneMask Lanes);

/// Ends the threads, and completes the barriers that were waiting only for them.
void exitLanes(Warp &W, LaneMask Lanes);

/// For a cluster that is stuck: lets exited warps make up the thread count of a barrier. Whether
/// that completed one.
bool releaseBarriersOfExited(Cluster &C);

} // namespace lanesmith::sim
