#pragma once

#include "llvm/Support/JSON.h"

namespace lanesmith {

/// Parses JSON that comes from outside. It refuses nesting past `MostDepth`, which would exhaust
/// LLVM's recursive parser, and a key that an object has twice, of which LLVM keeps the last. An
/// error gives the line and the cause, and no file.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text, unsigned MostDepth);

} // namespace lanesmith
