#include "compiler/memory/ControlFlow.h"

using namespace mlir;

namespace lanesmith::compiler {

LogicalResult verifyControlFlow(lane::ProgramOp Program) {
  WalkResult Walk = Program.walk([](Operation *Op) -> WalkResult {
    if (lane::runsRegions(Op) && !isa<scf::ForOp, scf::IfOp>(Op))
      return Op->emitOpError() << "is control flow that this compiler cannot follow";
    return WalkResult::advance();
  });
  return failure(Walk.wasInterrupted());
}

} // namespace lanesmith::compiler
