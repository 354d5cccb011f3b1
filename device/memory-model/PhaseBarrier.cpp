#include "device/memory-model/PhaseBarrier.h"

using namespace llvm;

namespace lanesmith::memory_model {

/// An agent's latest event stands for its earlier ones.
static void note(SmallVectorImpl<Access> &Events, const Access &New) {
  auto *Same = find_if(Events, [&](const Access &Old) { return Old.sameAgents(New); });
  if (Same == Events.end())
    Events.push_back(New);
  else
    *Same = New;
}

std::optional<Access> PhaseBarrier::firstUnknown(ArrayRef<Access> Events, const Party &To,
                                                 const View &Known) {
  for (Access Event : Events) {
    Event.Members &= ~Known.ordered().covered(Event.cohort(), Event.When);
    if (Event.Members && Event.cohort() != To.Agents.id())
      return Event;
  }
  return std::nullopt;
}

bool PhaseBarrier::knowsEnd(const Phase &Of, const View &Known) const {
  return Of.End == 0 ||
         Known.facet(Facet::ofQueue(Deliveries)).covered(Identity / CohortSize, Of.End) &
             memberBit(Identity % CohortSize);
}

std::optional<PhaseBarrier::Misuse> PhaseBarrier::checkSignal(const Party &From, const Signal &What,
                                                              const View &Known) const {
  if (What.Arrivals > Pending + What.AddedArrivals)
    return Misuse{Misuse::TooManyArrivals};
  if (knowsEnd(Last, Known) || (What.Arrivals == 0 && What.Bytes >= 0))
    return std::nullopt;
  if (std::optional<Access> Other = firstUnknown(Last.Signals, From, Known))
    return Misuse{Misuse::EarlySignal, Other};
  // Deferred arrivals keep their order, but nothing else waits for them.
  bool KeepsOrder =
      !Last.HasDelivery && (!Last.HasDeferredArrival || (What.IsDeferred && What.Bytes == 0));
  return KeepsOrder ? std::nullopt
                    : std::optional(Misuse{Misuse::EarlySignal, Last.Signals.back()});
}

std::optional<PhaseBarrier::Misuse> PhaseBarrier::signal(const Party &From, const Signal &What) {
  Execution &Run = From.Agents.execution();
  View Past = From.Agents.joined(From.Members);
  std::optional<Misuse> Found = checkSignal(From, What, Past);

  const Access Event{Run.publish(), From.Agents.id(), From.Members, From.Site};
  const Clock Own = Clock::ofMembers(Event.cohort(), Event.Members, Event.When);
  Past.join(Own);
  if (What.Completes != NoQueue)
    Past.join(Facet::ofQueue(What.Completes), Own);
  Current.Preceding.join(Past);
  Current.Published.join(What.Releases ? Past : Past.completions());
  if (!What.Releases)
    forEachMember(From.Agents.hasFenced() ? From.Members : 0, [&](unsigned Member) {
      Current.Published.join(From.Agents.releasedByFences(Member, Scope::Block));
    });
  note(Current.Signals, Event);
  if (What.IsDeferred && What.Bytes < 0)
    Unawaited = Event;
  Current.HasDelivery |= What.IsDeferred && What.Bytes < 0;
  Current.HasDeferredArrival |= What.IsDeferred && What.Arrivals > 0;

  Bytes += What.Bytes;
  Expected -= What.DroppedArrivals;
  Pending += int64_t{What.AddedArrivals} - What.Arrivals;
  if (Pending != 0 || Bytes != 0)
    return Found;
  std::optional<Misuse> Missed = complete(Run);
  return Found ? Found : Missed;
}

std::optional<PhaseBarrier::Misuse> PhaseBarrier::complete(Execution &Run) {
  std::optional<Misuse> Missed;
  // The lanes of a warp wait as one, so whatever follows one of them follows the wait.
  for (const Access &Wait : Last.Waits)
    if (!Missed && !Current.Preceding.ordered().covered(Wait.cohort(), Wait.When))
      Missed = Misuse{Misuse::MissedPhase, Wait};
  Current.End = Run.publish();
  Current.Published.join(Facet::ofQueue(Deliveries),
                         Clock::ofRange(Identity, Identity + 1, Current.End));
  BeforeLast = std::exchange(Last, std::exchange(Current, {}));
  Pending = Expected;
  ++Number;
  return Missed;
}

std::optional<PhaseBarrier::Misuse> PhaseBarrier::pass(const Party &Waiter, bool Acquires) {
  Execution &Run = Waiter.Agents.execution();
  std::optional<Misuse> Found;
  if (const View Known = Waiter.Agents.joined(Waiter.Members);
      !knowsEnd(BeforeLast, Known) && !knowsEnd(Last, Known)) {
    std::optional<Access> Other = firstUnknown(BeforeLast.Signals, Waiter, Known);
    if (Other || BeforeLast.HasDelivery || BeforeLast.HasDeferredArrival)
      Found = Misuse{Misuse::EarlyWait, Other.value_or(BeforeLast.Signals.back())};
  }
  note(Last.Waits, {Run.publish(), Waiter.Agents.id(), Waiter.Members, Waiter.Site});
  if (Unawaited && Unawaited->When < Last.End)
    Unawaited.reset();
  Waiter.Agents.learn(Waiter.Members, Acquires ? Last.Published : Last.Published.completions());
  if (!Acquires)
    forEachMember(Waiter.Members, [&](unsigned Member) {
      Waiter.Agents.observe(Member, Scope::Block, Last.Published);
    });
  return Found;
}

} // namespace lanesmith::memory_model
