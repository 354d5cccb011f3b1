#pragma once

#include "device/launch/Outcome.h"

namespace lanesmith {

/// One `wrong-result` for each span, and for the rest of each buffer, that did not end as the
/// launch expects. `Final` holds the bytes of every buffer of the launch.
std::vector<Problem> compareWithExpected(const Launch &L, const std::vector<Bytes> &Final);

/// The same for a run that has its `Buffers`. A difference from an exact expected value is
/// `unsupported` instead where it depends on an approximate instruction. Bounds always decide.
std::vector<Problem> judgeValues(const Launch &L, const Outcome &Run);

} // namespace lanesmith
