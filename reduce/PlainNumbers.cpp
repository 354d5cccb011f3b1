// The constants and the scalars of index arithmetic.

#include "reduce/Passes.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace lanesmith::reduce {

std::optional<int64_t> numberOf(Operation *Op) {
  if (auto Argument = dyn_cast<lane::ArgumentOp>(Op))
    return Argument.getValueAttr().getInt();
  APInt Number;
  return matchPattern(Op, m_ConstantInt(&Number)) ? std::optional(Number.getSExtValue())
                                                  : std::nullopt;
}

void replaceByConstant(Operation *Op, int64_t Number) {
  ImplicitLocOpBuilder B(Op->getLoc(), Op);
  const Type T = Op->getResult(0).getType(), Element = getElementTypeOrSelf(T);
  TypedAttr Value =
      B.getIntegerAttr(Element, APInt(64, Number).trunc(Element.getIntOrFloatBitWidth()));
  if (auto Tensor = dyn_cast<RankedTensorType>(T))
    Value = cast<TypedAttr>(DenseElementsAttr::get(Tensor, Attribute(Value)));
  Op->replaceAllUsesWith(arith::ConstantOp::create(B, Value));
}

static void listNumber(Operation *Op, int64_t Number, Edits &All) {
  auto Argument = dyn_cast<lane::ArgumentOp>(Op);
  if (Argument) {
    All.emplace_back([=] { replaceByConstant(Op, Number); });
    All.emplace_back([Argument]() mutable { Argument.setDivisible(false); });
  }
  // A bound or a stride must shrink with the tensor, and may have to stay aligned.
  for (int64_t Smaller : {int64_t{1}, Number / 2, Number / 32 * 16})
    All.emplace_back([=]() mutable {
      if (Argument)
        Argument.setValue(Smaller);
      else
        replaceByConstant(Op, Smaller);
    });
}

Pass plainNumbers() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    for (Operation *Op : opsBackwards(Program)) {
      if (std::optional<int64_t> Number = numberOf(Op))
        listNumber(Op, *Number, All);
      Operation *Scalar = isa<lane::SplatOp>(Op) ? Op->getOperand(0).getDefiningOp() : nullptr;
      if (std::optional<int64_t> Number = Scalar ? numberOf(Scalar) : std::nullopt)
        All.emplace_back([=] { replaceByConstant(Op, *Number); });
      if (lane::movementOf(Op) == lane::Movement::Elementwise &&
          !isa<TensorType>(Op->getResult(0).getType()))
        for (Value Operand : Op->getOperands())
          if (Operand.getType() == Op->getResult(0).getType())
            All.emplace_back([=] { Op->getResult(0).replaceAllUsesWith(Operand); });
    }
    return All;
  };
  return {"plain numbers", List};
}

} // namespace lanesmith::reduce
