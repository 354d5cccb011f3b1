// The accesses to global arrays at computed offsets, and the arguments and assumptions that go
// into those.

#include "ir/dialect/Combiner.h"
#include "ir/dialect/OpFeatures.h"
#include "ir/dialect/Verifiers.h"

using namespace mlir;

namespace lanesmith::lane {

static LogicalResult verifyArray(ArrayOp Op) {
  const Type Offset = getElementTypeOrSelf(Op.getOffsets());
  if (!Offset.isInteger(32) && !Offset.isInteger(64))
    return Op.emitOpError() << "needs offsets of i32 or i64, found " << Offset;
  if (getElementTypeOrSelf(Op.getValue()).isInteger(1))
    return Op.emitOpError() << "needs elements of a byte or more";
  if (Op.getLength() < 1 || Op.getLength() > bit(MaxElementBits))
    return Op.emitOpError() << "needs a length from 1 to " << bit(MaxElementBits) << ", found "
                            << static_cast<int32_t>(Op.getLength());
  return verifyOneLayout(Op, {Op.getValue().getType(), Op.getOffsets().getType()});
}

static void tieArray(ArrayOp Op, TypeTies &Ties) {
  for (Value Operand : Op->getOperands())
    Ties.sameLayout(Operand, Op.getValue());
}

static void addArrayFeatures(ArrayOp Op, FeatureSet &Found) {
  Found.set(Feature::Addresses);
  Found.set(Feature::Masks, Op.getMask() != nullptr);
  addInputFeatures(Op.getSource(), Op.getValue().getType(), Found);
}

LogicalResult LoadAtOp::verify() {
  if (getNumOperands() == 2)
    return emitOpError() << "needs both a mask and a fill value, or neither";
  return verifyArray(*this);
}

void LoadAtOp::tieTypes(TypeTies &Ties) {
  tieArray(*this, Ties);
  if (getOther())
    Ties.sameElements(getOther(), getValue());
}

void LoadAtOp::addFeatures(FeatureSet &Found) { addArrayFeatures(*this, Found); }

LogicalResult StoreAtOp::verify() { return verifyArray(*this); }

void StoreAtOp::tieTypes(TypeTies &Ties) { tieArray(*this, Ties); }

void StoreAtOp::addFeatures(FeatureSet &Found) { addArrayFeatures(*this, Found); }

LogicalResult AtomicOp::verify() {
  if (const Type Element = getValue().getType().getElementType();
      !hasAtomic(getCombiner(), Element))
    return emitOpError() << "has no form '" << stringifyCombiner(getCombiner()) << "' for "
                         << Element;
  if (getOld() && failed(verifyType(*this, "a result", getValue().getType(), getOld().getType())))
    return failure();
  return verifyArray(*this);
}

void AtomicOp::tieTypes(TypeTies &Ties) {
  tieArray(*this, Ties);
  if (getOld())
    Ties.sameTypes(getOld(), getValue());
}

void AtomicOp::addFeatures(FeatureSet &Found) {
  addArrayFeatures(*this, Found);
  Found.set(Feature::Atomics);
  Found.set(featureOf(getCombiner()));
  addFlavourFeatures(getCombiner(), Found);
  // One thread gets the old value, and hands it to those that hold copies.
  ProgramOp Program = programOf(*this);
  if (getOld() && copyingThreads(Program.layoutOf(getOld().getType())))
    addScratchFeatures(Program, Found);
}

LogicalResult ArgumentOp::verify() {
  if (getDivisible() && getValue() % ArgumentDivisor)
    return emitOpError() << "needs a multiple of " << ArgumentDivisor << " to be divisible, found "
                         << static_cast<int32_t>(getValue());
  return success();
}

void ArgumentOp::tieTypes(TypeTies &) {}

void ArgumentOp::addFeatures(FeatureSet &Found) { Found.set(Feature::Arguments); }

void AssumeOp::tieTypes(TypeTies &) {}

void AssumeOp::addFeatures(FeatureSet &Found) { Found.set(Feature::Assumptions); }

} // namespace lanesmith::lane
