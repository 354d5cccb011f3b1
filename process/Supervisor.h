#pragma once

#include "process/ChildProcess.h"

namespace lanesmith {

/// The body of a process that stands between lanesmith and a foreign program. The kernel hands it
/// every orphan of the program, so none escapes by starting a process group or a session.
///
/// Runs `Body` in a child with the descriptors below `Lifeline`. When that child ends, or the other
/// end of `Lifeline` closes, it kills all its descendants and then ends as the child did. The
/// caller has blocked every signal.
[[noreturn]] void supervise(int Lifeline, uint64_t MemoryBytes, llvm::function_ref<void()> Body);

} // namespace lanesmith
