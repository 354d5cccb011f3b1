// An op that a pass puts in may fail by itself, through another bug. That shows when a case that
// needed several users of memory comes to need only one.

#include "ir/features/Detect.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static SmallVector<Operation *> usersOfMemory(lane::ProgramOp Program) {
  return llvm::filter_to_vector(opsBackwards(Program), [](Operation *Op) {
    return isa<lane::AllocOp, lane::SliceOp, lane::ConvertOp, lane::ReduceOp>(Op);
  });
}

std::vector<lane::OwnedProgram> controlsFor(lane::ProgramOp Before, lane::ProgramOp After) {
  std::vector<lane::OwnedProgram> Controls;
  if (usersOfMemory(Before).size() + featuresOf(Before).has(Feature::Markers) < 2)
    return Controls;
  for (size_t Kept : llvm::seq(usersOfMemory(After).size())) {
    lane::ProgramOp Alone = *Controls.emplace_back(After.clone());
    for (auto [I, Op] : llvm::enumerate(usersOfMemory(Alone)))
      if (I != Kept)
        isa<lane::AllocOp, lane::SliceOp>(Op) ? removeBuffer(Op->getResult(0)) : removeOp(Op);
    Alone.walk([](lane::RecordOp Marker) { Marker.erase(); });
    eraseDeadCode(Alone);
  }
  return Controls;
}

} // namespace lanesmith::reduce
