#include "ir/interpreter/Padding.h"

#include "ir/dialect/Ragged.h"
#include "ir/interpreter/Inputs.h"

using namespace mlir;

namespace lanesmith {

Tensor cropped(lane::ProgramOp Program, Type T, const Tensor &Tile) {
  Tensor Result = Tile;
  Result.Elements.clear();
  for (uint32_t Index : lane::trueIndices(Program, T))
    Result.Elements.push_back(Tile.Elements[Index]);
  return Result;
}

Tensor padded(lane::ProgramOp Program, Type T, Tensor Tile, TypedAttr Fill,
              std::optional<unsigned> Axis) {
  const Element Padding = llvm::cantFail(materialize(Fill, Fill.getType())).Elements.front();
  const Shape Whole = lane::shapeOf(T);
  for (auto [Dim, Extent] : llvm::enumerate(lane::trueShape(Program, T)))
    if (Axis.value_or(Dim) == Dim && Extent != Whole.extents()[Dim])
      for (auto [Index, E] : llvm::enumerate(Tile.Elements))
        if (std::cmp_greater_equal(Whole.coordinate(Index, Dim), Extent))
          E = Padding;
  return Tile;
}

std::vector<Tensor> withNeutralPadding(Operation *Op, ArrayRef<const Tensor *> Operands) {
  std::vector<Tensor> Result;
  for (const Tensor *Each : Operands)
    Result.push_back(*Each);
  for (auto [Operand, Tile, Neutral] :
       llvm::zip(Op->getOperands(), Result, lane::neutralPadding(Op)))
    Tile = padded(lane::programOf(Op), Operand.getType(), Tile, Neutral.Fill, Neutral.Axis);
  return Result;
}

} // namespace lanesmith
