// Ragged extents.

#include "ir/dialect/Ragged.h"
#include "ir/rewrite/Reshape.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

/// A power of two in its place leaves it out.
static void replaceExtent(lane::ProgramOp Program, int32_t Old, int32_t New) {
  SmallVector<int32_t> Extents(Program.getRagged().value_or(ArrayRef<int32_t>()));
  llvm::erase_if(Extents, [=](int32_t Each) {
    return Each == Old || llvm::PowerOf2Ceil(Each) == llvm::PowerOf2Ceil(New);
  });
  if (!llvm::isPowerOf2_32(New))
    Extents.insert(llvm::lower_bound(Extents, New), New);
  lane::setRaggedExtents(Program, Extents);
}

/// Halving one dimension alone would leave it whole.
static void halveTiles(lane::ProgramOp Program, int32_t Old, int32_t New) {
  const lane::Ties Tied(Program);
  const uint64_t Tile = llvm::PowerOf2Ceil(Old);
  for (const lane::TiedDimensions &Set : Tied.Dimensions)
    if (std::cmp_equal(lane::extentOf(Set), Tile))
      lane::halveExtent(Tied, Set, llvm::Log2_64(Tile) - 1);
  replaceExtent(Program, Old, New);
}

Pass plainExtents() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    if (!Program.getRagged())
      return All;
    All.emplace_back([=]() mutable { Program.removeRaggedAttr(); });
    for (int32_t Extent : Program.getRagged().value_or(ArrayRef<int32_t>())) {
      const auto Tile = static_cast<int32_t>(llvm::PowerOf2Ceil(Extent));
      for (int32_t Plainer : {Tile, Tile / 4 * 3, (Tile / 2) + 1})
        All.emplace_back([=] { replaceExtent(Program, Extent, Plainer); });
      for (int32_t Half : {Extent / 2, (Extent / 2) | 1})
        if (Half > Tile / 4 && Half > 2)
          All.emplace_back([=] { halveTiles(Program, Extent, Half); });
    }
    return All;
  };
  return {"plain extents", List};
}

} // namespace lanesmith::reduce
