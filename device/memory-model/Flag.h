#pragma once

#include "device/memory-model/Cohort.h"

namespace lanesmith::memory_model {

/// One agent's strong access to one location.
struct FlagAccess {
  Cohort &By;
  unsigned Member;
  const Shadow &In;
  uint32_t Offset;
  StrongAccess Kind;
};

/// What a location passes between the agents that access it strongly.
///
/// Two operations synchronize only if the scope of each holds the other's agent. So an access files
/// what it passes on under its block, cluster and device, as far as its scope goes, and looks under
/// the same.
class Flag {
public:
  /// Comes before the access is checked for races.
  void receive(const FlagAccess &A);
  /// Comes after. `Before` covers the agent's earlier instructions.
  void send(const FlagAccess &A, Tick Before);
  /// A weak store replaces the value that the releases so far were attached to.
  void overwrite() { Released.clear(); }

private:
  using ViewsByScope = llvm::DenseMap<std::pair<unsigned, uint32_t>, View>;

  void acquire(const FlagAccess &A);
  void release(const FlagAccess &A, Tick Before);

  /// Of the latest strong access. Accesses of different sizes do not synchronize.
  uint8_t Bytes = 0;
  /// What a read of the present value observes: the release sequence.
  ViewsByScope Released;
  /// The sequentially consistent fences that precede the writes, and the reads, so far.
  ViewsByScope FencedBeforeWrites, FencedBeforeReads;
};

} // namespace lanesmith::memory_model
