#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::guided {

inline constexpr uint32_t NumMarks = 1 << 18;

/// What can be seen of a program without compiling it: each op with its types, its attributes, its
/// neighbours and its place. They are hashes below `NumMarks`, each once.
std::vector<uint32_t> marksOf(lane::ProgramOp Program);

/// In proportion, how many new signals the first program with this mark tends to give.
unsigned promiseOf(uint32_t Mark);

} // namespace lanesmith::guided
