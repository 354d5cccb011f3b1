#pragma once

#include "device/cuda/StandAlone.h"
#include "ir/dialect/MemoryPlan.h"
#include "ir/interpreter/Interpreter.h"
#include "targets/Target.h"

namespace lanesmith {

/// `Run`, with buffers that expect what the oracle does: no more and no less.
Launch withExpectations(Launch Run, lane::ProgramOp Program, const lane::MemoryPlan &Plan,
                        const Interpretation &Wanted, const OutputForm &Form = {});

/// What shows the failure with no compiler: the PTX and, unless ptxas rejected it, a launch file
/// and a CUDA program.
std::vector<NamedFile> reproducerFiles(const Launch &Checked, Verdict Seen,
                                       const CarriedCubin &Cubin);

} // namespace lanesmith
