#pragma once

#include "device/simulator/machine/Addressing.h"

namespace lanesmith::sim {

/// A weak load of `Size` bytes for each lane of the target, checked for races. `Words[N]` gets each
/// lane's word N; less than a word is zero-extended.
void loadWords(Warp &W, const LaneAccesses &T, unsigned Size, Register *const *Words);

/// The same for a weak store.
void storeWords(Warp &W, const LaneAccesses &T, unsigned Size, const Register *const *Words);

/// Up to eight bytes for one lane, with no check for races.
Datum readDatum(Warp &W, const Window &From, unsigned Lane, uint32_t Offset, unsigned Size);
void writeDatum(Warp &W, const Window &To, unsigned Lane, uint32_t Offset, unsigned Size, Datum D);

/// Whether storing `D` would change anything. Unknown bits equal each other, and nothing else.
bool wouldChange(const Region &R, uint32_t Offset, unsigned Size, const Datum &D);

} // namespace lanesmith::sim
