#include "compiler/Passes.h"
#include "compiler/reduce/Partial.h"

namespace lanesmith::compiler {

mlir::LogicalResult lowerReduce(lane::ProgramOp Program, const FaultSet &Faults) {
  rewriteEach<lane::ReduceOp>(Program, [&](Emitter &E, lane::ReduceOp Reduce) {
    Partial State(E, Reduce, Faults);
    if (Reduce.getAllreduce())
      reduceByThreads(State);
    else
      reduceByLayout(State);
    State.finish();
  });
  return mlir::success();
}

} // namespace lanesmith::compiler
