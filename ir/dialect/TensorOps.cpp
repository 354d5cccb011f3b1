// Builders and verifiers of the ops on tensors.

#include "ir/dialect/Combiner.h"

using namespace mlir;

namespace lanesmith::lane {

static LogicalResult verifyAxis(Operation *Op, uint32_t Axis, RankedTensorType Tensor) {
  if (Axis >= Tensor.getRank())
    return Op->emitOpError() << "needs an axis below the rank " << Tensor.getRank() << ", found "
                             << Axis;
  return success();
}

static LogicalResult verifyOneLayout(Operation *Op, TypeRange Types) {
  if (Types.empty())
    return Op->emitOpError() << "needs at least one tensor";
  auto First = cast<RankedTensorType>(Types.front());
  for (Type Other : Types)
    if (Other != First.clone(getElementTypeOrSelf(Other)))
      return Op->emitOpError() << "needs tensors of one shape and layout, found " << First
                               << " and " << Other;
  return success();
}

static LogicalResult verifyType(Operation *Op, StringRef Role, Type Wanted, Type Found) {
  if (Wanted != Found)
    return Op->emitOpError() << "needs " << Role << " of type " << Wanted << ", found " << Found;
  return success();
}

static LogicalResult verifyResultPerInput(Operation *Op) {
  if (Op->getNumResults() != Op->getNumOperands())
    return Op->emitOpError() << "needs " << Op->getNumOperands() << " results, found "
                             << Op->getNumResults();
  return success();
}

LogicalResult LoadOp::verify() {
  if (isa<RecipeAttr>(getSource()))
    return success();
  auto Values = dyn_cast<DenseIntOrFPElementsAttr>(getSource());
  if (!Values)
    return emitOpError() << "needs dense values";
  return verifyType(*this, "values", getType().dropEncoding(), Values.getType());
}

LogicalResult IotaOp::verify() {
  if (!getType().getElementType().isInteger())
    return emitOpError() << "needs an integer type, found " << getType().getElementType();
  return verifyAxis(*this, getAxis(), getType());
}

void ReduceOp::build(OpBuilder &B, OperationState &State, ValueRange Inputs, unsigned Axis,
                     ArrayRef<Combiner> Named) {
  SmallVector<Type> Results, Elements;
  for (Type Input : Inputs.getTypes()) {
    Results.push_back(sliceOf(Input, Axis));
    Elements.push_back(getElementTypeOrSelf(Input));
  }
  build(B, State, Results, Inputs, Axis, /*first=*/nullptr, /*allreduce=*/false);
  buildCombiner(*State.regions.front(), Named, Elements, State.location);
}

LogicalResult ReduceOp::verify() {
  if (failed(verifyOneLayout(*this, getInputs().getTypes())) ||
      failed(verifyAxis(*this, getAxis(), getInputType())) || failed(verifyResultPerInput(*this)))
    return failure();
  for (auto [Input, Result] : llvm::zip_equal(getInputs().getTypes(), getResultTypes()))
    if (failed(verifyType(*this, "a result", sliceOf(Input, getAxis()), Result)))
      return failure();
  if (int64_t Whole = getInputType().getDimSize(getAxis()); getExtent() < 1 || getExtent() > Whole)
    return emitOpError() << "needs 'first' from 1 to " << Whole << ", found " << getExtent();
  return success();
}

LogicalResult ReduceOp::verifyRegions() {
  SmallVector<Type> Elements;
  for (Type Input : getInputs().getTypes())
    Elements.push_back(getElementTypeOrSelf(Input));
  SmallVector<Type> Twice = Elements;
  Twice.append(Elements);
  if (!llvm::equal(getBody()->getArgumentTypes(), Twice))
    return emitOpError() << "needs a combiner that takes " << Twice;
  auto Yield = dyn_cast<YieldOp>(getBody()->getTerminator());
  if (!Yield || !llvm::equal(Yield.getValues().getTypes(), Elements))
    return emitOpError() << "needs a combiner that yields " << Elements;
  for (Operation &Op : getBody()->without_terminator())
    if (!isa<arith::ArithDialect>(Op.getDialect()) ||
        !llvm::all_of(Op.getResultTypes(), isElementType))
      return Op.emitOpError() << "cannot stand in a combiner, which holds scalar arith ops";
  if ((getFirst() || getAllreduce()) && !matchCombiner(getCombiner()))
    return emitOpError() << "needs named combiners, whose identities are known, for 'first' and "
                         << "'allreduce'";
  return success();
}

LogicalResult BroadcastOp::verify() {
  if (failed(verifyAxis(*this, getAxis(), getType())))
    return failure();
  return verifyType(*this, "an operand", sliceOf(getType(), getAxis()), getInput().getType());
}

void ConvertOp::build(OpBuilder &B, OperationState &State, ValueRange Inputs, const Layout &To) {
  SmallVector<Type> Results;
  for (Type Input : Inputs.getTypes())
    Results.push_back(tensorOf(To, getElementTypeOrSelf(Input)));
  build(B, State, Results, Inputs);
}

LogicalResult ConvertOp::verify() {
  if (failed(verifyOneLayout(*this, getInputs().getTypes())) || failed(verifyResultPerInput(*this)))
    return failure();
  Attribute Encoding = cast<RankedTensorType>(getResultTypes().front()).getEncoding();
  if (!Encoding)
    return emitOpError() << "needs tensors of rank 1 or more";
  for (auto [Input, Result] : llvm::zip_equal(getInputs().getTypes(), getResultTypes())) {
    auto From = cast<RankedTensorType>(Input), To = cast<RankedTensorType>(Result);
    if (From.dropEncoding() != To.dropEncoding() || To.getEncoding() != Encoding)
      return emitOpError() << "may only change " << From << " to one new layout, found " << To;
  }
  return success();
}

static LogicalResult verifyRegisters(Operation *Op, RankedTensorType Tensor, TypeRange Registers) {
  if (!llvm::equal(Registers, SmallVector<Type>(numRegistersOf(Tensor), Tensor.getElementType())))
    return Op->emitOpError() << "needs " << numRegistersOf(Tensor) << " registers of "
                             << Tensor.getElementType() << ", found " << Registers;
  return success();
}

LogicalResult UnpackOp::verify() {
  return verifyRegisters(*this, getInput().getType(), getResultTypes());
}

LogicalResult PackOp::verify() { return verifyRegisters(*this, getType(), getOperandTypes()); }

} // namespace lanesmith::lane
