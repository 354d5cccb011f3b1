#pragma once

#include "device/memory-model/Cohort.h"

namespace lanesmith::memory_model {

/// A barrier that goes through phases. One completes when all its arrivals have come, and all the
/// bytes that were announced. Waiters name a phase only by its parity.
///
/// Operations in flight signal at once, and only waiters learn that they are complete. One run then
/// stands for all others, if no arrival or wait could belong to another phase in those. So that is
/// checked too.
class PhaseBarrier {
public:
  /// Members of a cohort at a place in the program.
  struct Party {
    Cohort &Agents;
    MemberMask Members;
    SiteId Site;
  };

  struct Signal {
    uint32_t Arrivals = 0;
    /// Bytes that are announced, or if negative delivered.
    int64_t Bytes = 0;
    /// Arrivals that this phase needs besides, and that no later phase needs.
    uint32_t AddedArrivals = 0, DroppedArrivals = 0;
    bool Releases = true;
    /// It comes when an operation completes, and publishes that this queue of the party has too.
    bool IsDeferred = false;
    Queue Completes = NoQueue;
  };

  struct Misuse {
    enum Kind : uint8_t {
      TooManyArrivals,
      /// The signal may count towards the phase before.
      EarlySignal,
      /// The wait may return for the phase two before.
      EarlyWait,
      /// The next phase may complete before a wait for this one has returned.
      MissedPhase,
    };
    Kind Is;
    /// The arrival or wait that nothing orders before the party's.
    std::optional<Access> Other;
  };

  /// Operations that deliver bytes are in the queue `Deliveries` of the agent `Identity`.
  PhaseBarrier(uint32_t Arrivals, AgentId Identity, Queue Deliveries)
      : Identity(Identity), Deliveries(Deliveries), Expected(Arrivals), Pending(Arrivals) {}

  std::optional<Misuse> signal(const Party &From, const Signal &What);

  bool hasCompleted(unsigned Parity) const { return Number % 2 != Parity; }
  /// A wait returns for the last phase that completed. One that does not acquire still learns which
  /// operations are complete.
  std::optional<Misuse> pass(const Party &Waiter, bool Acquires);

  uint32_t phase() const { return Number; }
  int64_t pendingArrivals() const { return Pending; }
  int64_t pendingBytes() const { return Bytes; }
  /// All that came before the last phase's end in time, whether it was released or not.
  const View &preceding() const { return Last.Preceding; }
  /// A delivery of bytes that no waiter has seen complete.
  std::optional<Access> unawaitedDelivery() const { return Unawaited; }

  const AgentId Identity;
  const Queue Deliveries;

private:
  struct Phase {
    View Published, Preceding;
    llvm::SmallVector<Access, 4> Signals, Waits;
    bool HasDeferredArrival = false, HasDelivery = false;
    /// Zero until it is complete.
    Tick End = 0;
  };

  /// The first of `Events` that is not ordered before the party.
  static std::optional<Access> firstUnknown(llvm::ArrayRef<Access> Events, const Party &To,
                                            const View &Known);
  bool knowsEnd(const Phase &Of, const View &Known) const;
  std::optional<Misuse> checkSignal(const Party &From, const Signal &What, const View &Known) const;
  std::optional<Misuse> complete(Execution &Run);

  uint32_t Number = 0;
  int64_t Expected, Pending, Bytes = 0;
  Phase BeforeLast, Last, Current;
  std::optional<Access> Unawaited;
};

} // namespace lanesmith::memory_model
