// Verifiers of the ops on buffers.

#include "ir/dialect/Lane.h"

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

LogicalResult AllocOp::verify() {
  if (getType().getSpace() == Space::Global)
    return emitOpError() << "cannot allocate global memory inside a kernel; use lane.temporary";
  if (getType().getSpace() == Space::Local && getType().getNumElements() != 1)
    return emitOpError() << "needs a local buffer of one element, which every thread holds, found "
                         << getType().getNumElements();
  return success();
}

LogicalResult SliceOp::verify() {
  ProgramOp Program = programOf(*this);
  if (!Program)
    return emitOpError() << "must stand in a lane.program";
  if (failed(verifySpace(*this, getType(), Space::Shared)))
    return failure();
  return verifyWindow(*this, getType(), getOffset(), Program.getArena());
}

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

LogicalResult TemporaryOp::verify() { return verifySpace(*this, getType(), Space::Global); }

static LogicalResult verifyHolds(Operation *Op, BufferType Buffer, RankedTensorType Tensor) {
  if (Buffer.getShape() != Tensor.getShape() || Buffer.getElementType() != Tensor.getElementType())
    return Op->emitOpError() << "needs a buffer of the shape and type of " << Tensor.dropEncoding()
                             << ", found " << Buffer;
  return success();
}

LogicalResult WriteOp::verify() {
  return verifyHolds(*this, getBuffer().getType(), getValue().getType());
}

LogicalResult ReadOp::verify() { return verifyHolds(*this, getBuffer().getType(), getType()); }

template <typename AccessOp>
static LogicalResult verifyAccess(AccessOp Op) {
  BufferType Buffer = Op.getBuffer().getType();
  LayoutAttr Map = Op.getMap();
  if (Map.getRank() != 2)
    return Op.emitOpError() << "needs a map to pairs of CTA and element, found rank "
                            << Map.getRank();
  size_t Registers = bit(Map.getCounts().front());
  if (!llvm::equal(Op.getRegisters().getTypes(),
                   SmallVector<Type>(Registers, Buffer.getElementType())))
    return Op.emitOpError() << "needs " << Registers << " registers of " << Buffer.getElementType();
  int64_t Reach = Op.getFlip();
  for (size_t I = 1; I < Map.getCoordinates().size(); I += 2)
    Reach |= Map.getCoordinates()[I];
  if (Reach < 0 || Reach >= Buffer.getNumElements())
    return Op.emitOpError() << "must stay within " << Buffer.getNumElements()
                            << " elements, but reaches " << Reach;
  if (!llvm::isPowerOf2_32(Op.getWidth()) || Op.getWidth() > Registers)
    return Op.emitOpError() << "needs a width that divides " << Registers << ", found "
                            << Op.getWidth();
  return success();
}

LogicalResult ScatterOp::verify() { return verifyAccess(*this); }

LogicalResult GatherOp::verify() { return verifyAccess(*this); }

} // namespace lanesmith::lane
