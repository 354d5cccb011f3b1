// The grid, and what else is said of the whole program.

#include "ir/dialect/Hints.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

/// The scalar becomes what the first or the last program of the grid sees.
static void fix(Operation *Scalar, bool AsLast) {
  const int64_t Axis = Scalar->getAttrOfType<IntegerAttr>("axis").getInt(),
                Extent = lane::programOf(Scalar).getGridExtents()[Axis];
  replaceByConstant(Scalar, isa<lane::NumProgramsOp>(Scalar) ? Extent : AsLast ? Extent - 1 : 0);
}

static void listGrid(lane::ProgramOp Program, Edits &All) {
  const SmallVector<Operation *> Scalars = llvm::filter_to_vector(
      opsBackwards(Program), llvm::IsaPred<lane::ProgramIdOp, lane::NumProgramsOp>);
  for (bool AsLast : {false, true})
    All.emplace_back([=]() mutable {
      for (Operation *Scalar : Scalars)
        fix(Scalar, AsLast);
      Program.removeGridAttr();
    });
  for (Operation *Scalar : Scalars)
    for (bool AsLast : {false, true})
      All.emplace_back([=] { fix(Scalar, AsLast); });
  for (unsigned Axis : llvm::seq(lane::MaxGridRank))
    for (int32_t Extent : {1, 2})
      All.emplace_back([=]() mutable {
        SmallVector<int32_t> Extents(llvm::ArrayRef<unsigned>(Program.getGridExtents()));
        Extents[Axis] = Extent;
        while (Extents.size() > 1 && Extents.back() == 1)
          Extents.pop_back();
        Program.setGrid(Extents);
      });
}

Pass plainLaunch() {
  auto List = [](lane::ProgramOp Program) {
    Edits All = {[Program]() mutable { Program.setInexact(false); }};
    for (const lane::Hint *H : lane::hintsOn(Program))
      All.emplace_back([=] { Program->removeAttr(H->Name); });
    if (Program.getGrid())
      listGrid(Program, All);
    return All;
  };
  return {"plain launch", List};
}

} // namespace lanesmith::reduce
