#pragma once

#include "generator/Draft.h"

// Each step adds a few ops at the draft's insertion point, or returns false.

namespace lanesmith {

bool addReduction(Draft &D);
bool addBroadcast(Draft &D);
bool addConversion(Draft &D);

bool addElementwise(Draft &D);
bool addCast(Draft &D);
/// Null if no such op is defined on these values.
mlir::Value combineElementwise(Draft &D, mlir::Value Left, mlir::Value Right);

bool addBuffer(Draft &D);
bool addSlice(Draft &D);
bool addTemporary(Draft &D);
/// Reads some of what earlier kernels left in temporaries.
void readTemporaries(Draft &D);
/// Reads or overwrites a visible buffer, or a view of it.
bool addBufferAccess(Draft &D);
/// Reads the buffers, from the `First` visible one on, that were last written and not read.
void readUnreadBuffers(Draft &D, size_t First);

bool addCall(Draft &D);
bool addLoop(Draft &D);
bool addBranch(Draft &D);
bool addMarkers(Draft &D);

/// Takes up to `Count` steps, drawn by the program's mix.
void addSteps(Draft &D, unsigned Count);
/// Takes the steps of a block, and then reads the buffers that they made.
void fillBlock(Draft &D, unsigned Count);

} // namespace lanesmith
