#include "generator/mutate/Mutator.h"

#include "generator/mutate/Admission.h"
#include "generator/mutate/Mutant.h"
#include "ir/rewrite/Reshape.h"

using namespace mlir;

namespace lanesmith {

static constexpr unsigned MostTries = 12;
static constexpr Mutation Growth{"grow", growOps, 50};

ArrayRef<Mutation> mutations() {
  static constexpr Mutation All[] = {
      {"layout", redrawLayout, 14},    {"copies", moveCopies, 8},
      {"extent", changeExtent, 8},     {"rank", changeRank, 3},
      {"threads", changeThreads, 8},   {"element", changeElementType, 8},
      {"combiner", changeCombiner, 6}, {"strategy", changeStrategy, 6},
      {"input", redrawInput, 2},       {"axis", reduceAnotherAxis, 4},
      {"erase", eraseOp, 8},           {"move", moveOp, 5},
      {"repeat", repeatOp, 5},         {"rewire", rewireOperand, 3},
      {"outline", outlineOps, 6},      {"inline", inlineCall, 2},
      {"loop", wrapInLoop, 3},         {"branch", wrapInBranch, 2},
      {"hint", redrawHint, 10},        Growth};
  return All;
}

static bool finish(Mutant &M, const GeneratorOptions &Options) {
  M.sweep();
  M.rename();
  return admit(*M.Program, Options);
}

static lane::OwnedProgram mutateBy(ArrayRef<Mutation> Kinds, lane::ProgramOp Parent, Random &Draw,
                                   const GeneratorOptions &Options) {
  auto Weights = llvm::map_to_vector(Kinds, [](const Mutation &Kind) { return Kind.Weight; });
  for (unsigned Try = 0; Try < MostTries; ++Try) {
    Mutant M(Parent, Draw, Options);
    if (Kinds[Draw.weighted(Weights)].Apply(M) && finish(M, Options))
      return std::move(M.Program);
  }
  return {};
}

lane::OwnedProgram mutate(lane::ProgramOp Parent, Random &Draw, const GeneratorOptions &Options) {
  return mutateBy(mutations(), Parent, Draw, Options);
}

lane::OwnedProgram grow(lane::ProgramOp Parent, Random &Draw, const GeneratorOptions &Options) {
  return keepsBounds(Parent) ? mutateBy(Growth, Parent, Draw, Options) : nullptr;
}

/// Erases up to about two thirds, so that programs do not double with each generation. False if
/// no output is left.
static bool thin(Mutant &M) {
  for (uint64_t Left = M.Draw.below(lane::sizeOf(*M.Program).Ops / 3 + 1); Left; --Left)
    eraseOp(M);
  return M.pickOp(llvm::IsaPred<lane::StoreOp>) != nullptr;
}

static void agreeOnThreads(Mutant &A, Mutant &B, Level At) {
  auto Width = [At](Mutant &M) {
    return At == Level::Warp ? M.Program->getWarpBits() : M.Program->getBlockBits();
  };
  while (Width(A) != Width(B)) {
    Mutant &Fewer = Width(A) < Width(B) ? A : B, &More = &Fewer == &A ? B : A;
    if (A.Draw.chance(70))
      lane::doubleThreads(lane::Ties(*Fewer.Program), At);
    else
      lane::halveThreads(lane::Ties(*More.Program), At, A.Draw.below(Width(More)));
  }
}

/// Moves the donor's functions to the host. Only its first kernel is sure to need no earlier one.
static void graft(Mutant &Host, Mutant &Donor) {
  Donor.rename("donor.");
  SmallVector<func::FuncOp> Kernels = Donor.Program->getKernels();
  Operation *Site = Host.pickOp([](Operation *) { return true; });
  auto &Functions = Host.Program->getBody()->getOperations();
  Functions.splice(Functions.end(), Donor.Program->getBody()->getOperations());
  if (Host.Draw.chance(15))
    return;

  func::FuncOp First = Kernels.front();
  for (func::FuncOp Kernel : Kernels)
    Kernel.setPrivate();
  if (Host.Draw.chance(50)) {
    Host.setInsertionPoint(Site);
    func::CallOp::create(Host, First);
  } else {
    for (Operation &Op : llvm::make_early_inc_range(First.front().without_terminator()))
      Op.moveBefore(Site);
  }
}

lane::OwnedProgram crossOver(lane::ProgramOp Host, lane::ProgramOp Donor, Random &Draw,
                             const GeneratorOptions &Options) {
  for (unsigned Try = 0; Try < MostTries; ++Try) {
    Mutant Into(Host, Draw, Options), From(Donor, Draw, Options);
    if (!thin(Into) || !thin(From))
      continue;
    // Some op of the donor may not take the host's ragged extents.
    if (Try >= MostTries / 4)
      Into.Program->removeRaggedAttr();
    agreeOnThreads(Into, From, Level::Warp);
    agreeOnThreads(Into, From, Level::Block);
    graft(Into, From);
    if (finish(Into, Options))
      return std::move(Into.Program);
  }
  return {};
}

} // namespace lanesmith
