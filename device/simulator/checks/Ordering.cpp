// A release synchronizes with an acquire if the scope of each holds the other's thread. So a
// release is filed under the releaser's CTA, cluster and grid, as far as its scope goes, and an
// acquire looks under its own, as far as its scope goes.

#include "device/simulator/checks/Ordering.h"

namespace lanesmith::sim {
namespace {

/// A release costs as much as its clock is long, and a chain of them makes the clock ever longer.
constexpr uint64_t MaxReleasedBytes = uint64_t{4} << 30;

FenceState &fencesOf(Warp &W, unsigned Lane) {
  W.Fences.resize(WarpSize);
  return W.Fences[Lane];
}

unsigned numLevels(const MemoryEffect &Effect) { return static_cast<unsigned>(Effect.Reach) + 1; }

std::pair<unsigned, uint32_t> filedUnder(const Warp &W, unsigned Level) {
  return {Level, W.M->Current.Shape.instanceOf(static_cast<Scope>(Level), W.Id)};
}

/// All that happens before what the lane does next.
Clock pastOf(const Warp &W, unsigned Lane, Tick Upto) {
  Clock Past = Clock::ofLanes(W.Id, laneBit(Lane), Upto);
  Past.join(W.Known.of(Lane));
  return Past;
}

} // namespace

void fence(Warp &W, LaneMask Lanes, const MemoryEffect &Effect) {
  Tick Upto = W.M->publish();
  for (unsigned Lane : LanesOf(Lanes)) {
    FenceState &State = fencesOf(W, Lane);
    for (unsigned Level = 0; Effect.Acquires && Level < numLevels(Effect); ++Level)
      W.Known.learn(laneBit(Lane), std::exchange(State.Observed[Level], {}));
    if (Effect.Releases)
      std::fill_n(State.Released.begin(), numLevels(Effect), pastOf(W, Lane, Upto));
  }
}

void observe(Warp &W, unsigned Lane, const MemoryEffect &Effect, const Signals &Flag) {
  for (unsigned Level = 0; Level < numLevels(Effect) && !Flag.Released.empty(); ++Level) {
    auto Found = Flag.Released.find(filedUnder(W, Level));
    if (Found == Flag.Released.end())
      continue;
    if (Effect.Acquires)
      W.Known.learn(laneBit(Lane), Found->second);
    else
      fencesOf(W, Lane).Observed[Level].join(Found->second);
  }
}

void signal(Warp &W, unsigned Lane, const MemoryEffect &Effect, Tick Before, Signals &Flag) {
  // Atomics pass earlier releases on, and so do further stores by the thread that made them.
  if (!Effect.Reads && Flag.LastWriter != W.thread(Lane))
    Flag.Released.clear();
  Flag.LastWriter = W.thread(Lane);
  if (!Effect.Releases && W.Fences.empty())
    return;

  Clock Past = Effect.Releases ? pastOf(W, Lane, Before) : Clock();
  for (unsigned Level = 0; Level < numLevels(Effect); ++Level) {
    Clock &Filed = Flag.Released[filedUnder(W, Level)];
    size_t OldBytes = Filed.bytes();
    Filed.join(Effect.Releases ? Past : W.Fences[Lane].Released[Level]);
    W.M->charge(std::max(Filed.bytes(), OldBytes) - OldBytes);
    W.M->Current.ReleasedBytes += Filed.bytes();
    if (W.M->Current.ReleasedBytes > MaxReleasedBytes)
      W.M->giveUp("more threads release through one location than the simulator can follow");
  }
}

} // namespace lanesmith::sim
