#include "ir/interpreter/Interpreter.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

/// Replaces a computed tensor by an input that lists its last value.
static void freeze(Value Computed) {
  ImplicitLocOpBuilder B(Computed.getLoc(), Computed.getContext());
  B.setInsertionPointAfterValue(Computed);
  auto Probe = lane::StoreOp::create(B, Computed);
  std::optional<Interpretation> Seen = llvm::expectedToOptional(interpret(lane::programOf(Probe)));
  TensorRef Values = Seen ? Seen->Outputs.back().lookup(Probe) : nullptr;
  Probe.erase();
  if (!Values)
    return;
  auto Tensor = cast<RankedTensorType>(Computed.getType());
  SmallVector<APInt> Integers;
  for (Element E : Values->Elements)
    Integers.emplace_back(Values->Type.width(), E.Value);
  DenseElementsAttr Listed = DenseElementsAttr::get(
      Tensor.dropEncoding().clone(B.getIntegerType(Values->Type.width())), Integers);
  Computed.replaceAllUsesWith(
      lane::LoadOp::create(B, Tensor, Listed.bitcast(Tensor.getElementType())));
}

// For a failure that needs particular values, which other ops happened to make.
Pass freezeValues() {
  auto List = [](lane::ProgramOp Program) {
    constexpr int64_t MostListed = 1 << 14;
    Edits All;
    for (Operation *Op : opsBackwards(Program))
      for (Value Result : Op->getResults())
        if (auto Tensor = dyn_cast<RankedTensorType>(Result.getType());
            Tensor && !isa<lane::LoadOp>(Op) && Tensor.getNumElements() <= MostListed &&
            !llvm::all_of(Result.getUsers(), llvm::IsaPred<lane::StoreOp>))
          All.emplace_back([Result] { freeze(Result); });
    return All;
  };
  return {"freeze values", List, Pass::Search::EachAlone, {Feature::SpecialFloats}};
}

} // namespace lanesmith::reduce
