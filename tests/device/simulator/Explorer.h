#pragma once

// A second opinion on races that shares nothing with the simulator: small random programs, as data
// and as PTX, and a slow interpreter that runs their threads in a random order.

#include "device/launch/Launch.h"

#include <random>

namespace lanesmith::test {

/// Of the threads of each of the two CTAs, only these do anything but wait at barriers.
inline constexpr unsigned ActorThreads[] = {0, 1, 2, 32, 33};
inline constexpr unsigned ActorsPerCta = std::size(ActorThreads), NumActors = 2 * ActorsPerCta;

/// Global memory, and the shared memory of each CTA, start as this many zeros.
inline constexpr unsigned DataBytes = 16;

struct Step {
  enum Kind : uint8_t {
    Load,
    Store,
    AtomicAdd,
    Shuffle,
    WarpBarrier,
    CtaBarrier,
    NamedSync,
    NamedArrive,
    ClusterArrive,
    ClusterWait,
    Fence,
    Raise,
    Await,
  };
  enum Place : uint8_t { Global, OwnShared, PeerShared };

  Kind Does = Load;
  /// A bit for each actor that takes the step.
  unsigned Actors = 0;
  Place In = Global;
  unsigned Size = 4, Offset = 0;
  /// The byte to store, or zero for one of what the actor has loaded; or a flag's or barrier's
  /// number.
  unsigned Value = 0;
  /// Whether it releases or acquires.
  bool Orders = true;
  /// Whether its scope is the whole GPU, not the CTA.
  bool Wide = true;
};

using Program = std::vector<Step>;

Program drawProgram(std::mt19937 &Random);

/// Its output is laid out as `Exploration::Output` is.
Launch toLaunch(const Program &P);

struct Exploration {
  /// Global memory, each CTA's shared memory, and a word for each actor that sums up its loads.
  Bytes Output;
  /// By comparing every pair of accesses, with a whole vector clock for each.
  bool SawRace = false;
};

Exploration explore(const Program &P, std::mt19937 &Random);

} // namespace lanesmith::test
