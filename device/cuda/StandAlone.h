#pragma once

#include "device/launch/Launch.h"
#include "device/launch/Verdict.h"

namespace lanesmith {

/// A CUDA program, to be called repro.cu, that runs the launch and judges its buffers as
/// `compareWithExpected` does. Its opening comment says what a GPU can show of `Seen`.
std::string standAloneProgram(const Launch &L, Verdict Seen);

} // namespace lanesmith
