#pragma once

#include "device/launch/Outcome.h"

namespace lanesmith {

/// One `wrong-result` for each buffer that did not end as `Buffer::Expected` says. `Final` holds
/// the bytes of every buffer of the launch.
std::vector<Problem> compareWithExpected(const Launch &L, const std::vector<Bytes> &Final);

} // namespace lanesmith
