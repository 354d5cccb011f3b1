#pragma once

#include "campaign/Tally.h"

namespace lanesmith {

/// Whether programs with a finding's traits meet it often, and much more often than the others.
/// Otherwise, avoiding the traits would hide more than it saves. `Strays` are those of its `Hits`
/// that lacked some of them.
bool isWorthAvoiding(const FeatureSet &Traits, uint64_t Hits, uint64_t Strays, const Tally &Counts);

} // namespace lanesmith
