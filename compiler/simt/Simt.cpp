#include "compiler/simt/Simt.h"

#include "compiler/simt/SimtDialect.cpp.inc"
#include "compiler/simt/SimtEnums.cpp.inc"

using namespace mlir;

namespace lanesmith::simt {

void SimtDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "compiler/simt/SimtOps.cpp.inc"
      >();
}

static ParseResult parseRegisterTypes(OpAsmParser &Parser, Type Tensor,
                                      SmallVectorImpl<Type> &Registers) {
  if (!lane::isLaneTensor(Tensor))
    return Parser.emitError(Parser.getNameLoc())
           << "needs a tensor with a layout, found " << Tensor;
  Registers.assign(lane::numRegistersOf(Tensor), getElementTypeOrSelf(Tensor));
  return success();
}

static void printRegisterTypes(OpAsmPrinter &, Operation *, Type, TypeRange) {}

static ParseResult parseAccessTypes(OpAsmParser &Parser, lane::LayoutAttr Map, Type Buffer,
                                    SmallVectorImpl<Type> &Registers) {
  if (!isa<lane::BufferType>(Buffer))
    return Parser.emitError(Parser.getNameLoc()) << "needs a buffer, found " << Buffer;
  Registers.assign(bit(Map.getCounts().front()), cast<lane::BufferType>(Buffer).getElementType());
  return success();
}

static void printAccessTypes(OpAsmPrinter &, Operation *, lane::LayoutAttr, Type, TypeRange) {}

static LogicalResult verifyRegisters(Operation *Op, RankedTensorType Tensor, TypeRange Registers) {
  if (!llvm::equal(Registers,
                   SmallVector<Type>(lane::numRegistersOf(Tensor), Tensor.getElementType())))
    return Op->emitOpError() << "needs " << lane::numRegistersOf(Tensor) << " registers of "
                             << Tensor.getElementType() << ", found " << Registers;
  return success();
}

LogicalResult UnpackOp::verify() {
  return verifyRegisters(*this, getInput().getType(), getResultTypes());
}

LogicalResult PackOp::verify() { return verifyRegisters(*this, getType(), getOperandTypes()); }

template <typename AccessOp>
static LogicalResult verifyAccess(AccessOp Op) {
  lane::BufferType Buffer = Op.getBuffer().getType();
  lane::LayoutAttr Map = Op.getMap();
  if (Map.getRank() != 2)
    return Op.emitOpError() << "needs a map to pairs of CTA and element, found rank "
                            << Map.getRank();
  size_t Registers = bit(Map.getCounts().front());
  if (!llvm::equal(Op.getRegisters().getTypes(),
                   SmallVector<Type>(Registers, Buffer.getElementType())))
    return Op.emitOpError() << "needs " << Registers << " registers of " << Buffer.getElementType();
  if (!Op.getIndices().empty() && (Op.getIndices().size() != Registers || Op.getWidth() != 1))
    return Op.emitOpError() << "needs an index for each register, and no vectors";
  int64_t Reach = Op.getFlip() | Op.getSpread();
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

} // namespace lanesmith::simt

#define GET_OP_CLASSES
#include "compiler/simt/SimtOps.cpp.inc"
