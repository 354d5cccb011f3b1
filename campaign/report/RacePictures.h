#pragma once

#include "campaign/report/Digest.h"
#include "campaign/report/Markup.h"

namespace lanesmith::report {

/// The two accesses of a finding's race on the call graph, and their bytes in memory. Nothing if it
/// has no race. `Program` is its case, or null.
Markup racePictures(const Entry &F, lane::ProgramOp Program);

} // namespace lanesmith::report
