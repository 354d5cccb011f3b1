#pragma once

#include "ir/dialect/Lane.h"

#include "llvm/Support/JSON.h"

namespace lanesmith {

/// A verified case, for compilers outside this process. docs/protocol.md has the form.
/// `Alignment` is that of its route.
llvm::json::Value programAsJson(lane::ProgramOp Program, unsigned Alignment);

/// The values of its inputs, and those that its outputs must have. Null if the interpreter cannot
/// show that it has one result.
llvm::json::Value dataAsJson(lane::ProgramOp Program);

} // namespace lanesmith
