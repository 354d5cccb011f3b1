#include "compiler/validate/Validate.h"

#include "ir/dialect/Case.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace lanesmith::compiler {

std::string nameOfPass(decltype(PipelinePass::Run) Run) {
  const ArrayRef<PipelinePass> All = pipeline();
  return std::ranges::find(All, Run, &PipelinePass::Run)->Name.str();
}

void addViolation(std::vector<Violation> &Found, Violation New) {
  if (llvm::none_of(Found, [&](const Violation &V) {
        return V.Rule == New.Rule && V.Circumstances == New.Circumstances;
      }))
    Found.push_back(std::move(New));
}

/// A load whose result nothing uses does not reach the PTX.
static void eraseDeadOps(lane::ProgramOp Program) {
  Program.getBodyRegion().walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *Op) {
    if (Op->getNumRegions() == 0 && isOpTriviallyDead(Op))
      Op->erase();
  });
}

std::vector<Violation> validate(lane::ProgramOp Case, const std::vector<bool> &Decisions,
                                PassRunner Run) {
  loadDialects(*Case.getContext());
  OwningOpRef<ModuleOp> Module = ModuleOp::create(Case.getLoc());
  lane::ProgramOp Program = Case.clone();
  Module->push_back(Program);
  std::vector<Violation> Found;
  const PipelinePass *MemoryPass = nullptr;
  for (const PipelinePass &Pass : pipeline().drop_back()) {
    if (Pass.Run == lowerConvert)
      Found = validateConversions(Program,
                                  [&](lane::ProgramOp Copy) { std::ignore = Run(Pass, Copy); });
    // The accesses are replayed as they were before this pass.
    if (Pass.Run == lowerMemory)
      MemoryPass = &Pass;
    else if (failed(Run(Pass, Program)))
      return Found;
  }
  eraseDeadOps(Program);
  validateSharedMemory(Program, Decisions, Found);
  validateLoweredMemory(
      Program, Decisions, [&](lane::ProgramOp Copy) { std::ignore = Run(*MemoryPass, Copy); },
      Found);
  return Found;
}

} // namespace lanesmith::compiler
