#include "ir/dialect/CallGraph.h"
#include "ir/interpreter/Interpreter.h"
#include "reduce/Cause.h"
#include "reduce/Passes.h"
#include "reduce/Traits.h"

using namespace mlir;

namespace lanesmith {

/// Sets the ops apart that shape a program, whatever traits they share with others.
static FeatureSet kindOf(const FeatureSet &Traits) {
  using enum Feature;
  return Traits & FeatureSet{Loops, Branches, Markers, Calls, Temporaries, Slices, Buffers};
}

/// Accesses and views go with their buffer.
static bool standsAlone(Operation *Op) {
  return isActive(Op) && !isa<lane::ReadOp, lane::WriteOp, lane::ViewOp>(Op);
}

static bool isLike(const FeatureSet &Own, const FeatureSet &Part) {
  return Own.includes(Part) && kindOf(Own) == kindOf(Part);
}

/// Inner ops before outer ones, and callees before callers, so a body is copied once it is done.
static SmallVector<Operation *> opsUnlike(ArrayRef<FeatureSet> Parts, lane::ProgramOp Program) {
  llvm::MapVector<Operation *, FeatureSet> Traits = traitsAndTwinsByOp(Program);
  SmallVector<Operation *> Unlike;
  lane::CallGraph Graph(Program);
  for (func::FuncOp Function : Graph.calleesFirst())
    Function.walk([&](Operation *Op) {
      if (Traits.contains(Op) && standsAlone(Op) &&
          llvm::none_of(Parts, [&](const FeatureSet &Part) { return isLike(Traits[Op], Part); }))
        Unlike.push_back(Op);
    });
  return Unlike;
}

lane::OwnedProgram isolate(lane::ProgramOp Program, lane::ProgramOp Reduced) {
  SmallVector<FeatureSet> Parts;
  for (const auto &[Op, Own] : traitsByOp(Reduced))
    if (standsAlone(Op))
      Parts.push_back(Own);
  llvm::MapVector<Operation *, FeatureSet> Traits = traitsAndTwinsByOp(Program);
  for (const FeatureSet &Part : Parts)
    if (llvm::none_of(Traits, [&](const auto &Entry) { return isLike(Entry.second, Part); }))
      return {};

  lane::OwnedProgram Copy = Program.clone();
  auto HoldsOps = llvm::IsaPred<func::CallOp, scf::ForOp, scf::IfOp>;
  for (Operation *Op : llvm::filter_to_vector(opsUnlike(Parts, *Copy), HoldsOps))
    reduce::inlineBody(Op);
  reduce::eraseDeadCode(*Copy);
  if (llvm::errorToBool(lane::verifyCase(*Copy)))
    return {};
  for (Operation *Op : opsUnlike(Parts, *Copy)) {
    if (llvm::any_of(Op->getResultTypes(), llvm::IsaPred<lane::BufferType>))
      reduce::removeBuffer(Op->getResult(0));
    else if (!HoldsOps(Op))
      reduce::bypassOp(Op);
  }
  reduce::eraseDeadCode(*Copy);
  if (llvm::errorToBool(lane::verifyCase(*Copy)) || llvm::errorToBool(interpret(*Copy).takeError()))
    return {};
  return Copy;
}

} // namespace lanesmith
