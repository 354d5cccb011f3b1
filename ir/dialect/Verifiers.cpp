#include "ir/dialect/Verifiers.h"

using namespace mlir;

namespace lanesmith::lane {

LogicalResult verifyAxis(Operation *Op, uint32_t Axis, RankedTensorType Tensor) {
  if (Axis >= Tensor.getRank())
    return Op->emitOpError() << "needs an axis below the rank " << Tensor.getRank() << ", found "
                             << Axis;
  return success();
}

LogicalResult verifyOneLayout(Operation *Op, TypeRange Types) {
  if (Types.empty())
    return Op->emitOpError() << "needs at least one tensor";
  auto First = cast<RankedTensorType>(Types.front());
  for (Type Other : Types)
    if (Other != First.clone(getElementTypeOrSelf(Other)))
      return Op->emitOpError() << "needs tensors of one shape and layout, found " << First
                               << " and " << Other;
  return success();
}

LogicalResult verifyType(Operation *Op, StringRef Role, Type Wanted, Type Found) {
  if (Wanted != Found)
    return Op->emitOpError() << "needs " << Role << " of type " << Wanted << ", found " << Found;
  return success();
}

LogicalResult verifyResultPerInput(Operation *Op) {
  if (Op->getNumResults() != Op->getNumOperands())
    return Op->emitOpError() << "needs " << Op->getNumOperands() << " results, found "
                             << Op->getNumResults();
  return success();
}

bool isOrderOf(ArrayRef<int32_t> Order, unsigned Rank) {
  return std::ranges::is_permutation(Order, llvm::to_vector(llvm::seq<int32_t>(Rank)));
}

} // namespace lanesmith::lane
