#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::guided {

/// What lowering one program reached.
struct Trace {
  /// The counters that are not zero: the compiler's edges, then the extra ones.
  std::vector<uint32_t> Reached;
  /// The ops that it became, which is about what compiling the rest of the way will cost.
  unsigned Ops = 0;
  /// Whether a pass gave up.
  bool Failed = false;
};

/// Runs a copy of the program through the reference compiler, up to where MLIR and LLVM take over,
/// and leaves in libFuzzer's counters that and nothing else.
Trace trace(lane::ProgramOp Program);

/// Leaves in libFuzzer's counters these signals of another compiler, and nothing else.
void setSignals(llvm::ArrayRef<uint32_t> Signals);

/// For an input that libFuzzer is to learn nothing from.
void clearCounters();

} // namespace lanesmith::guided
