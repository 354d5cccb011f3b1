#include "ir/dialect/Hints.h"
#include "ir/dialect/OpFeatures.h"
#include "ir/dialect/Ragged.h"

#include "ir/dialect/CaseOp.cpp.inc"

using namespace mlir;

namespace lanesmith::lane {

void TypeTies::sameTypes(ValueRange Some, ValueRange Others) {
  for (auto [A, B] : llvm::zip_equal(Some, Others)) {
    sameElements(A, B);
    sameLayout(A, B);
  }
}

static CaseOp described(Operation *Op) {
  auto Own = dyn_cast<CaseOp>(Op);
  if (!Own)
    llvm::reportFatalInternalError("'" + Op->getName().getStringRef() + "' is no op of a case");
  return Own;
}

Movement movementOf(Operation *Op) { return described(Op).getMovement(); }

static Value conditionOf(Operation *Op) {
  return llvm::TypeSwitch<Operation *, Value>(Op)
      .Case([](arith::SelectOp Select) { return Select.getCondition(); })
      .Case<ArrayOp, HistogramOp>([](auto Masked) { return Masked.getMask(); })
      .Default([](Operation *) { return nullptr; });
}

/// A condition that goes from a comparison to a `select` or a mask is no use of i1, and the scalars
/// of loops and branches are none of i32 or i1.
static void addTypeFeatures(Operation *Op, FeatureSet &Found) {
  auto Add = [&](ValueRange Values) {
    for (Type T : Values.getTypes())
      if (auto Buffer = dyn_cast<BufferType>(T))
        Found.set(featureOf(Buffer.getElementType()));
      else if (!T.isInteger(1) && !T.isInteger(32))
        Found.set(featureOf(getElementTypeOrSelf(T)));
  };
  SmallVector<Value, 4> Operands = Op->getOperands();
  if (auto *Condition = llvm::find(Operands, conditionOf(Op)); Condition != Operands.end())
    Operands.erase(Condition);
  Add(Operands);
  if (!isComparison(Op) && !isa<WindowOp>(Op))
    Add(Op->getResults());
}

FeatureSet featuresOfOp(Operation *Op) {
  using enum Feature;
  FeatureSet Found;
  described(Op).addFeatures(Found);
  addTypeFeatures(Op, Found);
  Found.set(Ragged, isRagged(Op));
  for (const Hint *H : hintsOn(Op))
    Found.set(H->Gives);
  if (movementOf(Op) == Movement::Exchange && !isa<DotOp>(Op))
    Found.set(MixedWidths, !llvm::all_equal(llvm::map_range(Op->getOperandTypes(), [](Type T) {
                return bytesOf(getElementTypeOrSelf(T));
              })));
  return Found;
}

unsigned versionOf(Operation *Op) {
  return hintsOn(Op).empty() ? described(Op).getFormatVersion() : 2;
}

unsigned lowestVersionOf(Operation *Op) {
  unsigned Lowest = 1;
  Op->walk([&](CaseOp Each) { Lowest = std::max(Lowest, versionOf(Each)); });
  return Lowest;
}

} // namespace lanesmith::lane
