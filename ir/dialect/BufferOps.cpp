// The ops on buffers.

#include "ir/dialect/BufferPart.h"
#include "ir/dialect/OpFeatures.h"
#include "ir/dialect/Verifiers.h"

using namespace mlir;

namespace lanesmith::lane {

static LogicalResult verifySpace(Operation *Op, BufferType Buffer, Space Wanted) {
  if (Buffer.getSpace() != Wanted)
    return Op->emitOpError() << "needs a " << stringifySpace(Wanted) << " buffer, found a "
                             << stringifySpace(Buffer.getSpace()) << " one";
  return success();
}

static LogicalResult verifyWindow(Operation *Op, BufferType Window, int64_t Offset, int64_t Bytes) {
  if (unsigned Alignment = bytesOf(Window.getElementType()); Offset % Alignment)
    return Op->emitOpError() << "needs an offset aligned to " << Alignment << " bytes, found "
                             << Offset;
  if (Offset + Window.getBytes() > Bytes)
    return Op->emitOpError() << "must lie within " << Bytes << " bytes, but ends at "
                             << Offset + Window.getBytes();
  return success();
}

/// For an op that gives a buffer of its own, which every CTA of a cluster uses.
static void addBufferFeatures(Operation *Op, Feature Kind, FeatureSet &Found) {
  Found.set(Kind);
  Found.set(Feature::Volatile, cast<BufferType>(Op->getResult(0).getType()).getIsVolatile());
  Found.set(Feature::SharedMemory, Kind != Feature::Temporaries);
  Found.set(Feature::CtaExchange, programOf(Op).getCtas() > 1);
}

LogicalResult AllocOp::verify() {
  if (getType().getSpace() == Space::Global)
    return emitOpError() << "cannot allocate global memory inside a kernel; use lane.temporary";
  if (getType().getSpace() == Space::Local && getType().getNumElements() != 1)
    return emitOpError() << "needs a local buffer of one element, which every thread holds, found "
                         << getType().getNumElements();
  return success();
}

void AllocOp::tieTypes(TypeTies &) {}

void AllocOp::addFeatures(FeatureSet &Found) { addBufferFeatures(*this, Feature::Buffers, Found); }

LogicalResult SliceOp::verify() {
  ProgramOp Program = programOf(*this);
  if (!Program)
    return emitOpError() << "must stand in a lane.program";
  if (failed(verifySpace(*this, getType(), Space::Shared)))
    return failure();
  return verifyWindow(*this, getType(), getOffset(), Program.getArena());
}

void SliceOp::tieTypes(TypeTies &) {}

void SliceOp::addFeatures(FeatureSet &Found) { addBufferFeatures(*this, Feature::Slices, Found); }

LogicalResult ViewOp::verify() {
  BufferType Source = getSource().getType();
  if (failed(verifySpace(*this, Source, Space::Shared)) ||
      failed(verifySpace(*this, getType(), Space::Shared)))
    return failure();
  if (Source.getIsVolatile() && !getType().getIsVolatile())
    return emitOpError() << "of a volatile buffer must be volatile";
  // Only an allocation is known to be aligned beyond its element type.
  if (!getSource().getDefiningOp<AllocOp>() &&
      bytesOf(getType().getElementType()) > bytesOf(Source.getElementType()))
    return emitOpError() << "needs elements no wider than " << Source.getElementType()
                         << " unless it views an allocation, found " << getType().getElementType();
  return verifyWindow(*this, getType(), getOffset(), Source.getBytes());
}

void ViewOp::tieTypes(TypeTies &) {}

void ViewOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Views);
  Found.set(Feature::Volatile, getType().getIsVolatile());
}

LogicalResult TemporaryOp::verify() { return verifySpace(*this, getType(), Space::Global); }

void TemporaryOp::tieTypes(TypeTies &Ties) { Ties.named(getNameAttr(), getResult()); }

void TemporaryOp::addFeatures(FeatureSet &Found) {
  addBufferFeatures(*this, Feature::Temporaries, Found);
}

static LogicalResult verifyPart(Operation *Op, const BufferPart &Part) {
  const BufferType Buffer = Part.Buffer.getType();
  RankedTensorType Tensor = Part.Tensor.getType();
  const size_t Rank = Buffer.getShape().size();
  if (Op->hasAttr("order") && !isOrderOf(Part.Order, Rank))
    return Op->emitOpError() << "needs an order that names each dimension once";
  const bool IsTiled = Op->hasAttr("tile");
  if (Buffer.getElementType() != Tensor.getElementType() || Rank != Tensor.getShape().size() ||
      (!IsTiled && Buffer.getShape() != ArrayRef(Part.extents())))
    return Op->emitOpError() << "needs a buffer of the shape and type of " << Tensor.dropEncoding()
                             << ", found " << Buffer;
  if (!IsTiled)
    return success();
  if (Part.Tile.size() != Rank || Buffer.getSpace() == Space::Local ||
      !llvm::all_of(Buffer.getShape(), llvm::isPowerOf2_64))
    return Op->emitOpError() << "needs a coordinate of its tile for each dimension, and a buffer "
                             << "whose extents are powers of two";
  for (auto [At, Extent, Whole] : llvm::zip_equal(Part.Tile, Part.extents(), Buffer.getShape()))
    if (At < 0 || At >= Whole / Extent)
      return Op->emitOpError() << "needs a tile that lies within " << Buffer;
  return success();
}

static void tiePart(Operation *Op, const BufferPart &Part, TypeTies &Ties) {
  Ties.sameElements(Part.Buffer, Part.Tensor);
  if (!Op->hasAttr("tile"))
    for (auto [Dim, Source] : llvm::enumerate(Part.Order))
      Ties.sameExtent(Part.Tensor, Dim, Part.Buffer, Source);
}

LogicalResult WriteOp::verify() { return verifyPart(*this, BufferPart(*this)); }

void WriteOp::tieTypes(TypeTies &Ties) { tiePart(*this, BufferPart(*this), Ties); }

void WriteOp::addFeatures(FeatureSet &Found) { Found.set(Feature::Tiles, getTile() || getOrder()); }

LogicalResult ReadOp::verify() { return verifyPart(*this, BufferPart(*this)); }

void ReadOp::tieTypes(TypeTies &Ties) { tiePart(*this, BufferPart(*this), Ties); }

void ReadOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Tiles, getTile() || getOrder());
  addLayoutFeatures(getType(), Found);
}

} // namespace lanesmith::lane
