#pragma once

// The terms of the memory model. An agent is anything that has a program order of its own: a
// thread, or an operation in flight. Agents form blocks, and blocks form clusters.

#include <bit>
#include <cstddef>
#include <cstdint>

namespace lanesmith::memory_model {

/// Logical time. One counter serves all agents, and advances whenever any of them publishes.
using Tick = uint32_t;

/// The place in the program that makes an access. It means nothing to the model.
using SiteId = uint32_t;

/// A set of agents is a bit set, and a cohort is the agents of one word of it. They are stored
/// together and nothing orders them, so any agents of one block may share a cohort, and a hardware
/// group of any width may span several.
using AgentId = uint32_t;
using CohortId = uint32_t;
using MemberMask = uint32_t;
inline constexpr unsigned CohortSize = 8 * sizeof(MemberMask);
inline constexpr MemberMask AllMembers = ~MemberMask{0};

constexpr AgentId agentId(CohortId Cohort, unsigned Member = 0) {
  return Cohort * CohortSize + Member;
}
constexpr MemberMask memberBit(unsigned Member) { return MemberMask{1} << Member; }

template <class Visitor>
void forEachMember(MemberMask Members, Visitor Visit) {
  for (; Members; Members &= Members - 1)
    Visit(static_cast<unsigned>(std::countr_zero(Members)));
}

/// The agents with which a strong operation can synchronize.
enum class Scope : uint8_t { Block, Cluster, Device };
inline constexpr unsigned NumScopes = 3;

/// Calls `Visit` with `Widest` and each narrower scope.
template <class Visitor>
void forEachScopeUpTo(Scope Widest, Visitor Visit) {
  for (unsigned Level = 0; Level <= static_cast<unsigned>(Widest); ++Level)
    Visit(static_cast<Scope>(Level));
}

/// The cohorts of a block are consecutive, and so are the blocks of a cluster.
struct Topology {
  uint32_t CohortsPerBlock = 1, BlocksPerCluster = 1;

  /// The number of the block, cluster or device that holds `Cohort`.
  uint32_t instanceOf(Scope Level, CohortId Cohort) const {
    if (Level == Scope::Device)
      return 0;
    return Cohort / CohortsPerBlock / (Level == Scope::Block ? 1 : BlocksPerCluster);
  }
};

/// An atomic, relaxed, acquiring or releasing access.
struct StrongAccess {
  Scope Reach = Scope::Device;
  uint8_t Bytes = 4;
  bool Reads = false, Writes = false;
  /// The agent gets to see what it read. A reduction's read starts no acquire pattern.
  bool Observes = false;
  bool Acquires = false, Releases = false;
};

struct Fence {
  Scope Reach = Scope::Device;
  bool Acquires = true, Releases = true;
  bool SequentiallyConsistent = false;
  /// It releases only accesses to the memory of the agent's block, and acquires only those to the
  /// memories of the blocks of its cluster.
  bool OnlyBlockMemory = false;
};

/// How an access reaches memory.
enum class Proxy : uint8_t {
  Generic,
  /// Through a cache that writes do not update. Nothing orders it with a write until the memory
  /// settles, not even program order.
  NonCoherent,
  /// These two see what the generic proxy did only through a proxy fence.
  Async,
  Descriptor,
};

/// What a proxy fence orders: accesses to the memories of blocks, or to the device's.
struct ProxyFence {
  Proxy To = Proxy::Async;
  bool InBlockMemory = false;
  /// If it is for one object only, a tag that the operations on that object have too.
  uint8_t Object = 0;
};

/// Each agent has these queues of operations in flight, which the caller gives their meanings. The
/// operations of one queue become known to be complete in the order in which they were started.
using Queue = uint8_t;
inline constexpr Queue NoQueue = 0, NumQueues = 32;

/// Some members of a cohort touched memory.
struct alignas(16) Access {
  Tick When = 0;
  /// The cohort, with the queue and the proxy in the top bits: an agent's accesses through either
  /// are those of a stranger.
  uint32_t Source = 0;
  MemberMask Members = 0;
  SiteId Site = 0;

  static constexpr unsigned QueueShift = 25, ProxyShift = 30;
  static constexpr uint32_t sourceOf(CohortId Cohort, Proxy Through, Queue In = NoQueue) {
    return Cohort | uint32_t{In} << QueueShift | static_cast<uint32_t>(Through) << ProxyShift;
  }

  CohortId cohort() const { return Source & ((1U << QueueShift) - 1); }
  Queue queue() const { return (Source >> QueueShift) % NumQueues; }
  Proxy proxy() const { return static_cast<Proxy>(Source >> ProxyShift); }

  bool sameAgents(const Access &Other) const {
    return Source == Other.Source && Members == Other.Members;
  }
  bool sameStep(const Access &Other) const {
    return When == Other.When && Source == Other.Source && Site == Other.Site;
  }
};

struct Shadow;

/// Two accesses have no order, or have one that no proxy fence is part of.
enum class Conflict : bool { Unordered, Unfenced };

class RaceListener {
public:
  virtual ~RaceListener() = default;

  /// Each access is by one agent, and both touch the byte at `Offset`.
  virtual void race(Conflict Why, const Shadow &In, uint32_t Offset, const Access &Earlier,
                    const Access &Later) = 0;
};

/// What all the agents of one run share. The caller runs them one access at a time, in an order in
/// which each read sees the latest write.
struct Execution {
  RaceListener &Listener;
  Topology Shape;
  /// A proxy fence is needed after reads and after operations in flight too, not only after stores.
  bool FencesEveryAccess = false;
  /// The caller must stop before it wraps around.
  Tick Now = 1;
  /// The host's memory that histories take, for the caller to limit.
  size_t Bytes = 0;

  /// Returns the tick that covers every access so far, and none to come.
  Tick publish() { return Now++; }
};

} // namespace lanesmith::memory_model
