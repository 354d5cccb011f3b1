#pragma once

#include "device/memory-model/Shadow.h"
#include "device/simulator/ptx/Instruction.h"
#include "device/simulator/state/Queues.h"

namespace lanesmith::sim {

using memory_model::Queue;
using memory_model::Tick;

struct Cta;

/// The asynchronous work that a warp has started. All of it is carried out at once, and the memory
/// model reports whoever uses it before its wait.
struct Flight {
  struct Group {
    LaneMask Lanes;
    Tick Upto;
  };

  /// The committed groups that have not been waited for, by queue.
  std::array<llvm::SmallVector<Group, 4>, queue::Products + 1> Groups;
  memory_model::AccessList BulkStores;
  /// A register that a `wgmma` took after `ProductsDone` is in flight.
  Tick ProductsDone = 0, FirstProduct = 0;
  /// The latest `wgmma.commit_group` or `wgmma.wait_group`.
  Tick LastBoundary = 0;
  /// There has been a `wgmma.fence` since the last `wgmma.commit_group`.
  bool IsFenced = false;
};

Flight &flightOf(Warp &W);

void commitGroup(Warp &W, Queue In, LaneMask Lanes);
/// Completes all groups but each lane's latest `Left`.
void waitForGroups(Warp &W, Queue In, LaneMask Lanes, unsigned Left);

/// Gives registers to the `wgmma` that is running.
void lendToProduct(Warp &W, llvm::ArrayRef<Operand> Results, llvm::ArrayRef<Operand> Sources);
/// Comes before every other instruction of a warp that has run a `wgmma`.
void checkLentRegisters(Warp &W, const Instruction &I, LaneMask Lanes);

/// Reports the bulk stores that a CTA's exit leaves in flight.
void checkBulkStoresAtExit(Cta &Block);

} // namespace lanesmith::sim
