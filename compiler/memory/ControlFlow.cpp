#include "compiler/memory/ControlFlow.h"

using namespace mlir;

namespace lanesmith::compiler {

static bool isFollowed(Operation *Op) {
  if (auto Loop = dyn_cast<scf::ForOp>(Op))
    return lane::constantTripCount(Loop).has_value();
  return isa<scf::IfOp>(Op) || !lane::runsRegions(Op);
}

LogicalResult verifyControlFlow(lane::ProgramOp Program) {
  WalkResult Walk = Program.walk([](Operation *Op) -> WalkResult {
    if (!isFollowed(Op))
      return Op->emitOpError() << "is control flow that this compiler cannot follow";
    return WalkResult::advance();
  });
  return failure(Walk.wasInterrupted());
}

} // namespace lanesmith::compiler
