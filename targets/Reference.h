#pragma once

#include "targets/Target.h"

namespace lanesmith {

/// The reference compiler with the named faults planted. An error names a fault that it lacks.
llvm::Expected<TargetChoice> referenceTarget(llvm::ArrayRef<std::string> Faults = {},
                                             bool VerifyEach = false);

} // namespace lanesmith
