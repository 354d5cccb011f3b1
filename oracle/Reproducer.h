#pragma once

#include "device/cuda/StandAlone.h"
#include "ir/dialect/MemoryPlan.h"
#include "ir/interpreter/Interpreter.h"

namespace lanesmith {

/// `Run`, with buffers that expect what the oracle does: no more and no less. `Copies` is that of
/// the `Executable`.
Launch withExpectations(Launch Run, lane::ProgramOp Program, const lane::MemoryPlan &Plan,
                        const Interpretation &Wanted, llvm::ArrayRef<uint32_t> Copies = {});

/// What shows the failure with no compiler: the PTX and, unless ptxas rejected it, a launch file
/// and a CUDA program.
std::vector<NamedFile> reproducerFiles(const Launch &Checked, Verdict Seen,
                                       const CarriedCubin &Cubin);

} // namespace lanesmith
