// The ops on single elements that `arith` and `math` lack.

#include "ir/dialect/OpFeatures.h"
#include "ir/dialect/Verifiers.h"

using namespace mlir;

namespace lanesmith::lane {

void ClampFOp::tieTypes(TypeTies &Ties) {
  for (Value Operand : getOperands())
    Ties.sameTypes(Operand, getResult());
}

void ClampFOp::addFeatures(FeatureSet &Found) { Found = withPrerequisites({Feature::Maths}); }

static LogicalResult verifyCast(Operation *Op, RankedTensorType Floats, RankedTensorType Bits) {
  if (!isa<Float16Type, BFloat16Type, Float32Type>(Floats.getElementType()) ||
      !Bits.getElementType().isInteger(8))
    return Op->emitOpError() << "needs f16, bf16 or f32 for the floats, and i8 for their bits";
  if (ProgramOp Program = programOf(Op); Program && !architectureOf(Program.getArch()).HasFp8)
    return Op->emitOpError() << "needs sm_89 or later";
  return verifyOneLayout(Op, {Floats, Bits});
}

LogicalResult ToFp8Op::verify() { return verifyCast(*this, getInput().getType(), getType()); }

void ToFp8Op::tieTypes(TypeTies &Ties) { Ties.sameLayout(getInput(), getResult()); }

void ToFp8Op::addFeatures(FeatureSet &Found) { Found.set(Feature::Fp8); }

LogicalResult FromFp8Op::verify() { return verifyCast(*this, getType(), getInput().getType()); }

void FromFp8Op::tieTypes(TypeTies &Ties) { Ties.sameLayout(getInput(), getResult()); }

void FromFp8Op::addFeatures(FeatureSet &Found) { Found.set(Feature::Fp8); }

} // namespace lanesmith::lane
