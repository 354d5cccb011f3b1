// Reads back the barriers and the frames that the lowering of memory has really made, and replays
// the accesses with those.

#include "compiler/emit/Hardware.h"
#include "compiler/memory/Frames.h"
#include "compiler/validate/Validate.h"

using namespace mlir;

namespace lanesmith::compiler {

namespace {
/// By the op that each was made from.
struct Lowered {
  llvm::DenseMap<Operation *, simt::Scope> Barriers;
  llvm::DenseMap<Operation *, uint64_t> FrameOffsets;
};
} // namespace

static Lowered readBack(lane::ProgramOp Program, function_ref<void(lane::ProgramOp)> Lower) {
  OwningOpRef<ModuleOp> Module = ModuleOp::create(Program.getLoc());
  IRMapping Copies;
  auto Copy = cast<lane::ProgramOp>(Program->clone(Copies));
  Module->push_back(Copy);
  Program.walk([&](Operation *Op) {
    if (isa<simt::BarrierOp, func::CallOp>(Op))
      Copies.lookup(Op)->setLoc(OpaqueLoc::get(Op, Op->getLoc()));
  });
  Lower(Copy);

  Lowered Made;
  Copy.walk([&](Operation *Op) {
    Operation *Source = OpaqueLoc::getUnderlyingLocationOrNull<Operation *>(Op->getLoc());
    if (std::optional<simt::Scope> Among = scopeOfBarrier(Op); Source && Among)
      Made.Barriers[Source] = *Among;
    // A callee that has a frame takes it last.
    if (auto Call = dyn_cast<func::CallOp>(Op);
        Call && frameBytes(Program.lookupSymbol<func::FuncOp>(Call.getCallee())))
      Made.FrameOffsets[Source] = constantAdvance(Call.getOperands().back());
  });
  return Made;
}

void validateLoweredMemory(lane::ProgramOp Program, const std::vector<bool> &Decisions,
                           function_ref<void(lane::ProgramOp)> Lower,
                           std::vector<Violation> &Found) {
  const Lowered Made = readBack(Program, Lower);
  std::vector<Violation> Earlier = Found;
  auto ReportWhatIsNew = [&](const char *Rule) {
    const size_t Known = Earlier.size();
    validateSharedMemory(Program, Decisions, Earlier);
    if (Earlier.size() > Known)
      Found.push_back({nameOfPass(lowerMemory), Rule, {}, Earlier[Known].Where});
  };

  bool Differs = false;
  Program.walk([&](simt::BarrierOp Barrier) {
    const simt::Scope Among = Made.Barriers.lookup_or(Barrier, simt::Scope::Thread);
    Differs |= Among != Barrier.getScope();
    Barrier.setScope(Among);
  });
  if (std::exchange(Differs, false))
    ReportWhatIsNew("narrows a barrier that is needed");

  for (auto [Call, Offset] : Made.FrameOffsets) {
    Differs |= Offset != frameOffset(cast<func::CallOp>(Call));
    Call->setAttr(OffsetAttribute, Builder(Call).getI64IntegerAttr(static_cast<int64_t>(Offset)));
  }
  if (Differs)
    ReportWhatIsNew("gives a callee another frame than was allocated");
}

} // namespace lanesmith::compiler
