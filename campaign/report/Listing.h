#pragma once

#include "campaign/report/Markup.h"

namespace lanesmith::report {

/// A case in colour, with its lines numbered from 1 and those in `Marked` picked out.
Markup listing(llvm::StringRef Case, llvm::ArrayRef<unsigned> Marked);

} // namespace lanesmith::report
