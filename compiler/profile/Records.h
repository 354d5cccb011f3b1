#pragma once

#include "compiler/emit/Emitter.h"

// The code of the profiling ops. `Buffer` points to the CTA's segments in shared memory. Only lane
// 0 of each warp writes its segment, so recording needs no barrier.

namespace lanesmith::compiler {

void emitInit(Emitter &E, mlir::Value Buffer);
void emitRecord(Emitter &E, mlir::Value Buffer, uint32_t Tag);
void emitFinalize(Emitter &E, mlir::Value Buffer, mlir::Value Profile, unsigned Kernel);

} // namespace lanesmith::compiler
