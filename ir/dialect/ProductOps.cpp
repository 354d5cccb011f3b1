// Matrix products, and the windows through which kernels load their tiles.

#include "ir/dialect/OpFeatures.h"
#include "ir/dialect/Verifiers.h"

using namespace mlir;

namespace lanesmith::lane {

int64_t DotOp::getDepth() {
  return getLeft().getType().getShape().back() * (getLeftFormat() == Narrow::E2M1 ? 2 : 1);
}

static bool hasTypesOfATensorCore(DotOp Dot) {
  const Type Factor = Dot.getLeft().getType().getElementType(),
             Sum = Dot.getType().getElementType();
  if (Factor != Dot.getRight().getType().getElementType() ||
      Dot.getLeftFormat().has_value() != Dot.getRightFormat().has_value())
    return false;
  if (Dot.getLeftScales())
    return Dot.getLeftFormat() && Factor.isInteger(8) && Sum.isF32();
  if (Dot.getLeftFormat())
    return Dot.getLeftFormat() != Narrow::E2M1 && Dot.getRightFormat() != Narrow::E2M1 &&
           Factor.isInteger(8) && (Sum.isF32() || Sum.isF16());
  if (Factor.isInteger())
    return Factor.isInteger(8) && Sum.isInteger(32);
  return Factor.isF64() ? Sum.isF64() : Sum.isF32() || (Factor.isF16() && Sum.isF16());
}

LogicalResult DotOp::verify() {
  const ArrayRef<int64_t> Sums = getType().getShape();
  if (getNumOperands() == 4 || llvm::any_of(getOperandTypes(), [&](Type T) {
        return shapeOf(T).rank() != Sums.size() || Sums.size() < 2 || Sums.size() > 3;
      }))
    return emitOpError() << "needs operands of one rank, 2 or 3, and scales for both or neither";
  if (!hasTypesOfATensorCore(*this))
    return emitOpError() << "has no form for these element types and formats";
  const int64_t Depth = getDepth(), Rows = Sums.end()[-2], Columns = Sums.back();
  if (const int64_t Least = getLeftScales() ? ScaleBlock : LeastDepth; Depth < Least)
    return emitOpError() << "needs a depth of at least " << Least << ", found " << Depth;
  auto Verify = [&](StringRef Role, Value Operand, int64_t Height, int64_t Width, Type Element) {
    SmallVector<int64_t> Wanted(Sums.drop_back(2));
    Wanted.append({Height, Width});
    return failed(verifyType(*this, Role, RankedTensorType::get(Wanted, Element),
                             cast<RankedTensorType>(Operand.getType()).dropEncoding()));
  };
  const Type Factor = getLeft().getType().getElementType();
  return failure(
      Verify("a left factor", getLeft(), Rows, getLeft().getType().getShape().back(), Factor) ||
      Verify("a right factor", getRight(), Depth / (getRightFormat() == Narrow::E2M1 ? 2 : 1),
             Columns, Factor) ||
      (getLeftScales() &&
       (Verify("left scales", getLeftScales(), Rows, Depth / ScaleBlock, Factor) ||
        Verify("right scales", getRightScales(), Columns, Depth / ScaleBlock, Factor))));
}

void DotOp::tieTypes(TypeTies &Ties) {
  Ties.sameTypes(getSums(), getResult());
  Ties.sameElements(getLeft(), getRight());
  const unsigned Rank = getType().getRank(), Row = Rank - 2, Column = Rank - 1;
  for (Value Operand : Rank > 2 ? getOperands() : getOperands().take_front(0))
    Ties.sameExtent(Operand, 0, getResult(), 0);
  Ties.sameExtent(getLeft(), Row, getResult(), Row);
  Ties.sameExtent(getRight(), Column, getResult(), Column);
  if ((getLeftFormat() == Narrow::E2M1) == (getRightFormat() == Narrow::E2M1))
    Ties.sameExtent(getLeft(), Column, getRight(), Row);
  if (getLeftScales()) {
    Ties.sameExtent(getLeftScales(), Row, getResult(), Row);
    Ties.sameExtent(getRightScales(), Row, getResult(), Column);
    Ties.sameExtent(getLeftScales(), Column, getRightScales(), Column);
  }
}

void DotOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Products);
  Found.set(Feature::Batches, getType().getRank() > 2);
  Found.set(Feature::BlockScales, getLeftScales() != nullptr);
  for (std::optional<Narrow> Format : {getLeftFormat(), getRightFormat()})
    Found.addIf(Feature::Fp8, Format && Format != Narrow::E2M1);
  addScratchFeatures(programOf(*this), Found);
}

SmallVector<int64_t> WindowOp::getStrides() {
  SmallVector<int64_t> Strides(getExtents().size(), 1);
  for (size_t Dim = Strides.size() - 1; Dim > 0; --Dim)
    Strides[Dim - 1] = llvm::alignTo(Strides[Dim] * getExtents()[Dim], WindowAlignment);
  return Strides;
}

LogicalResult WindowOp::verify() {
  const RankedTensorType Tile = getOffsets().getType();
  if (!Tile.getElementType().isInteger(32) || Tile.getRank() == 0 ||
      getCorner().size() != shapeOf(Tile).rank() || getExtents().size() != getCorner().size())
    return emitOpError()
           << "needs offsets of i32, and a coordinate and an extent for each dimension";
  uint64_t Size = 1;
  for (int32_t Extent : getExtents())
    Size = llvm::SaturatingMultiply<uint64_t>(Size, Extent > 0 ? Extent : 0);
  if (Size == 0 || Size > bit(MaxElementBits))
    return emitOpError() << "needs a tensor of 1 to " << bit(MaxElementBits) << " elements";
  return success();
}

void WindowOp::tieTypes(TypeTies &Ties) { Ties.sameLayout(getOffsets(), getMask()); }

void WindowOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Descriptors);
  addLayoutFeatures(getOffsets().getType(), Found);
}

} // namespace lanesmith::lane
