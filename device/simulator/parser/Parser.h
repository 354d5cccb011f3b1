#pragma once

#include "device/simulator/ptx/Builder.h"

namespace lanesmith::sim {

/// Parses and decodes `M.Text` into the rest of `M`, which is of no use after an error.
///
/// An instruction that cannot be decoded is no error: it becomes one that ends the run as
/// `unsupported` if a thread reaches it.
std::optional<SyntaxError> parseModule(Module &M, DecodeOptions Options);

} // namespace lanesmith::sim
