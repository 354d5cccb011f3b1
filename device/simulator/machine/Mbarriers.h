#pragma once

#include "device/simulator/machine/Ranges.h"

namespace lanesmith::sim {

using Signal = memory_model::PhaseBarrier::Signal;

void initializeMbarrier(Warp &W, LaneMask Lanes, Span At, uint32_t Arrivals);
void invalidateMbarrier(Warp &W, LaneMask Lanes, Span At);

/// The bytes of an mbarrier object at an address.
std::optional<Span> findMbarrierSpan(Warp &W, unsigned Lane, Space In, uint64_t Address);
/// The same place in the shared memory of the CTA with that rank.
std::optional<Span> inCta(Warp &W, unsigned Lane, Span At, unsigned Rank);

/// The object that the lanes are about to use. Null, once the lack of one has stopped the run.
Mbarrier *useMbarrier(Warp &W, LaneMask Lanes, Span At);

void signalMbarrier(Warp &W, LaneMask Lanes, Mbarrier &Barrier, const Signal &What);

/// Whether the phase has completed. If not, the lanes sleep until it has, or nothing else can run.
bool waitAtMbarrier(Warp &W, LaneMask Lanes, Mbarrier &Barrier, unsigned Parity, bool Acquires);

/// The work of a lane that is complete with the current phase. `deliverBytes` must follow it.
Operation deliveryTo(Warp &W, unsigned Lane, const Mbarrier &Barrier, Proxy Through);
void deliverBytes(Warp &W, unsigned Lane, Mbarrier &Barrier, uint64_t Size);

/// What its current phase waits for, in words.
std::string describePending(const Mbarrier &Barrier);

void checkMbarriersAtExit(Machine &M, Cta &Block);

} // namespace lanesmith::sim
