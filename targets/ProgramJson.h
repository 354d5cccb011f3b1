#pragma once

#include "ir/features/Route.h"

#include "llvm/Support/JSON.h"

namespace lanesmith {

/// A verified case, for compilers outside this process. docs/protocol.md has the form.
llvm::json::Value programAsJson(lane::ProgramOp Program, const Route &Way);

/// The values of its inputs, and those that its outputs must have. Null if the interpreter cannot
/// show that it has one result.
llvm::json::Value dataAsJson(lane::ProgramOp Program, const Route &Way);

} // namespace lanesmith
