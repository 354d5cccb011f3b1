#pragma once

#include "device/memory-model/Execution.h"

/// The queues of the memory model in which a thread's asynchronous work is in flight.
namespace lanesmith::sim::queue {

using memory_model::Queue;

/// `cp.async`.
inline constexpr Queue Copies = 1;
/// A bulk store has read its source before it has written its destination.
inline constexpr Queue BulkReads = 2, BulkWrites = 3;
/// `wgmma`.
inline constexpr Queue Products = 4;
/// `tcgen05.ld`, `tcgen05.st`, and the operations that `tcgen05.commit` tracks.
inline constexpr Queue TensorLoads = 5, TensorStores = 6, TensorPipeline = 7;
/// `tcgen05.alloc` writes its result as an operation that completes at once.
inline constexpr Queue Allocations = 8;
/// A copy that signals an mbarrier is in a queue of that mbarrier's. The lanes of a CTA's first
/// warp lend them their names: these queues and all later ones.
inline constexpr Queue FirstDeliveries = 9;

} // namespace lanesmith::sim::queue
