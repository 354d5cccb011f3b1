#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::lane {

inline constexpr unsigned MaxOps = 16384;
inline constexpr unsigned MaxFunctions = 1024;
inline constexpr unsigned MaxMembers = 64;
inline constexpr unsigned MaxLoopDepth = 8;
inline constexpr unsigned MaxTripCount = 1024;
inline constexpr uint64_t MaxGlobalBytes = 256 << 20;

/// The attribute of a program that names its way into a compiler; see ir/features/Route.h.
inline constexpr llvm::StringRef RouteAttribute = "route";

/// The part of `verifyCaseRules` that needs no valid program: which ops it holds, and how many. It
/// keeps foreign ops and oversized programs away from the verifiers.
mlir::LogicalResult verifyCaseVocabulary(ProgramOp Program);

/// Checks that a program which the dialect's verifier accepts holds only what a case may.
mlir::LogicalResult verifyCaseRules(ProgramOp Program);

} // namespace lanesmith::lane
