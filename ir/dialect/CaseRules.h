#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::lane {

inline constexpr unsigned MaxLoopDepth = 8;
inline constexpr unsigned MaxTripCount = 1024;
inline constexpr uint64_t MaxGlobalBytes = 256 << 20;

/// Checks that a program which the dialect's verifier accepts holds only what a case may.
mlir::LogicalResult verifyCaseRules(ProgramOp Program);

} // namespace lanesmith::lane
