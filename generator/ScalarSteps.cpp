// The scalars that steer a kernel, and what it assumes of them.

#include "generator/Steps.h"

using namespace mlir;

namespace lanesmith {

/// Perhaps tells the compiler of a bound on a scalar that lies from `Least` to `Most`.
static Value withAssumption(Draft &D, Value Scalar, int64_t Least, int64_t Most) {
  if (!Scalar || !D.Mix.uses(Feature::Assumptions) || D.Draw.chance(50))
    return Scalar;
  using enum arith::CmpIPredicate;
  const auto [Relation, Bound] =
      D.Draw.pick<std::pair<arith::CmpIPredicate, int64_t>>({{sge, std::min<int64_t>(Least, 0)},
                                                             {sgt, std::min<int64_t>(Least - 1, 0)},
                                                             {sge, Least},
                                                             {slt, Most + 1},
                                                             {ne, Most + 1}});
  if (Value Holds = D.add<arith::CmpIOp>(Relation, Scalar, addNumber(D, Bound)))
    D.commit(lane::AssumeOp::create(D, Holds));
  return Scalar;
}

Value addNumber(Draft &D, int64_t Number) {
  return D.add<arith::ConstantOp>(cast<TypedAttr>(D.getI32IntegerAttr(Number)));
}

Value addArgument(Draft &D, int64_t Number) {
  const bool IsDivisible = Number % lane::ArgumentDivisor == 0 && D.Draw.chance(80);
  return withAssumption(
      D, D.add<lane::ArgumentOp>(D.getI32Type(), static_cast<uint32_t>(Number), IsDivisible),
      Number, Number);
}

Value addProgramId(Draft &D, unsigned Axis) {
  return withAssumption(D, D.add<lane::ProgramIdOp>(D.getI32Type(), Axis), 0, D.Mix.Grid[Axis] - 1);
}

Value addScalar(Draft &D) {
  if (!D.Scope.Counters.empty() && D.Draw.chance(65))
    return D.Draw.pick(D.Scope.Counters);
  if (!D.Mix.Grid.empty() && D.Draw.chance(60))
    return addProgramId(D, D.Draw.below(D.Mix.Grid.size()));
  if (D.Mix.uses(Feature::Arguments) && D.Draw.chance(35))
    return addArgument(D, D.Draw.pick({-16, -3, 0, 1, 2, 5, 16, 32}));
  Value Sole = D.pickTensor([](RankedTensorType T) { return T.getRank() == 0; });
  Sole = Sole ? Sole : D.load(RankedTensorType::get({}, D.pickElementType()));
  return Sole ? D.add<lane::ScalarOp>(getElementTypeOrSelf(Sole), Sole) : Sole;
}

} // namespace lanesmith
