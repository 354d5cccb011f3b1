#pragma once

#include "device/launch/Outcome.h"
#include "ir/dialect/MemoryPlan.h"
#include "ir/interpreter/Interpreter.h"

namespace lanesmith {

/// What one warp recorded in one kernel.
struct WarpProfile {
  struct Record {
    uint32_t Tag = 0;
    /// It goes on counting where the hardware's 32 bits wrap.
    uint64_t Clock = 0;
  };

  unsigned Kernel = 0, Cta = 0, Warp = 0;
  /// How many records newer ones overwrote.
  uint32_t Lost = 0;
  /// Oldest first.
  std::vector<Record> Records;
};

std::vector<WarpProfile> decodeProfile(lane::ProgramOp Program, const Bytes &Profile);

/// Each warp must have made the records that the interpreter predicts, in that order.
std::vector<Problem> judgeProfile(llvm::ArrayRef<WarpProfile> Warps, const lane::MemoryPlan &Plan,
                                  const Interpretation &Wanted);

/// Chrome's trace format, with a complete event for each region whose two ends were kept. The
/// profile must have been judged right.
std::string chromeTrace(lane::ProgramOp Program, llvm::ArrayRef<WarpProfile> Warps);

} // namespace lanesmith
