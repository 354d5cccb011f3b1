#include "compiler/backend/Scalars.h"

#include "compiler/emit/Hardware.h"

#include <numbers>

using namespace mlir;

namespace lanesmith::compiler {

static Value castFloat(Emitter &E, Value V, Type To) {
  const unsigned Width = V.getType().getIntOrFloatBitWidth();
  if (V.getType() == To)
    return V;
  if (Width == To.getIntOrFloatBitWidth())
    return castFloat(E, castFloat(E, V, E.getF32Type()), To);
  return Width < To.getIntOrFloatBitWidth() ? Value(arith::ExtFOp::create(E, To, V))
                                            : arith::TruncFOp::create(E, To, V);
}

static Value scaled(Emitter &E, Value V, float Factor) {
  return arith::MulFOp::create(E, V, E.constant(E.getF32FloatAttr(Factor)));
}

static Value approximate(Emitter &E, StringRef Name, Value V) {
  return instruction(E, Name + ".approx.f32 $0, $1;", "=f,f", V.getType(), V);
}

static Value exponential(Emitter &E, Value V, const FaultSet &Faults) {
  constexpr float InHalfPrecision = 1.4423828125F;
  return approximate(
      E, "ex2",
      scaled(E, V,
             Faults.has(Fault::ExpScaleRounded) ? InHalfPrecision : std::numbers::log2e_v<float>));
}

/// The instructions convert pairs, of which these use the lower half.
static Value toFp8(Emitter &E, lane::Fp8 Format, Value V, const FaultSet &Faults) {
  std::array<Value, 2> Halves = {E.zero(E.getF32Type()), castFloat(E, V, E.getF32Type())};
  if (Faults.has(Fault::Fp8HalvesSwapped))
    std::swap(Halves[0], Halves[1]);
  Value Pair = instruction(E, "cvt.rn.satfinite." + stringifyFp8(Format) + "x2.f32 $0, $1, $2;",
                           "=h,f,f", E.getI16Type(), ArrayRef(Halves));
  return arith::TruncIOp::create(E, E.getI8Type(), Pair);
}

static Value fromFp8(Emitter &E, lane::Fp8 Format, Value V) {
  Value Bits = arith::ExtUIOp::create(E, E.getI16Type(), V);
  Value Pair = instruction(E, "cvt.rn.f16x2." + stringifyFp8(Format) + "x2 $0, $1;", "=r,h",
                           E.getI32Type(), Bits);
  return arith::BitcastOp::create(E, E.getF16Type(),
                                  arith::TruncIOp::create(E, E.getI16Type(), Pair));
}

Value scalarOp(Emitter &E, Operation *Op, ValueRange Operands, const FaultSet &Faults) {
  const Type Result = getElementTypeOrSelf(Op->getResult(0));
  Value First = Operands.front();
  // LLVM 22's NVPTX back end gets conversions between floats and i1 wrong: from sm_90 on a true
  // becomes the bf16 +1 instead of -1, and any float becomes whether its bits are zero.
  if (isa<arith::SIToFPOp>(Op) && First.getType().isInteger(1))
    return E.select(First, E.constant(E.getFloatAttr(Result, -1)), E.zero(Result));
  if (isa<arith::FPToSIOp, arith::FPToUIOp>(Op) && Result.isInteger(1))
    return arith::TruncIOp::create(E, Result, arith::FPToSIOp::create(E, E.getI32Type(), First));
  // It also takes `x < 0 ? x : 0` for a minimum, which gives the other zero for -0.
  if (isa<arith::SelectOp>(Op) && isa<FloatType>(Result)) {
    auto BitsOf = [&](Value V) -> Value {
      return arith::BitcastOp::create(E, E.getIntegerType(Result.getIntOrFloatBitWidth()), V);
    };
    Value Chosen = BitsOf(Operands[1]), Other = BitsOf(Operands[2]);
    return arith::BitcastOp::create(E, Result, E.select(First, Chosen, Other));
  }

  if (auto Cast = dyn_cast<lane::ToFp8Op>(Op))
    return toFp8(E, Cast.getFormat(), First, Faults);
  if (auto Cast = dyn_cast<lane::FromFp8Op>(Op))
    return castFloat(E, fromFp8(E, Cast.getFormat(), First), Result);
  if (isa<lane::ClampFOp>(Op))
    return arith::MinNumFOp::create(E, arith::MaxNumFOp::create(E, First, Operands[1]),
                                    Operands[2]);
  if (isa<math::ExpOp, math::LogOp, math::RsqrtOp>(Op) && !Result.isF64()) {
    Value Wide = castFloat(E, First, E.getF32Type());
    Wide = isa<math::ExpOp>(Op) ? exponential(E, Wide, Faults)
           : isa<math::LogOp>(Op)
               ? scaled(E, approximate(E, "lg2", Wide), std::numbers::ln2_v<float>)
               : approximate(E, "rsqrt", Wide);
    return castFloat(E, Wide, Result);
  }
  if (isa<arith::RemSIOp>(Op) && Faults.has(Fault::RemainderUnsigned))
    return arith::RemUIOp::create(E, First, Operands[1]);
  return E
      .insert(Operation::create(Op->getLoc(), Op->getName(), Result, Operands,
                                Op->getRawDictionaryAttrs(), Op->getPropertiesStorage(), {}, 0))
      ->getResult(0);
}

} // namespace lanesmith::compiler
