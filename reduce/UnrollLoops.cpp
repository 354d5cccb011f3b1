#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static Value numberBefore(Operation *Op, int64_t Number) {
  ImplicitLocOpBuilder B(Op->getLoc(), Op);
  return arith::ConstantOp::create(B, B.getI32IntegerAttr(Number));
}

static void setTrips(scf::ForOp Loop, int64_t Trips) {
  if (!lane::constantTripCount(Loop)) {
    Loop.setLowerBound(numberBefore(Loop, 0));
    Loop.setStep(numberBefore(Loop, 1));
  }
  Loop.setUpperBound(numberBefore(Loop, Trips));
}

/// Makes it a plain count, or else one bound at a time a constant.
static void listRange(scf::ForOp Loop, Edits &All) {
  for (int64_t Trips : {2, 3, 1, 0})
    All.emplace_back([Loop, Trips] { setTrips(Loop, Trips); });
  constexpr std::array<std::pair<unsigned, int32_t>, 4> Bounds = {{{0, 0}, {2, 1}, {1, 2}, {1, 3}}};
  for (auto [Operand, Number] : Bounds)
    All.emplace_back([=] { Loop->setOperand(Operand, numberBefore(Loop, Number)); });
}

Pass unrollLoops() {
  auto List = [](lane::ProgramOp Program) {
    constexpr int64_t MostUnrolled = 8;
    Edits All;
    for (Operation *Op : opsBackwards(Program)) {
      auto Loop = dyn_cast<scf::ForOp>(Op);
      if (!Loop)
        continue;
      const std::optional<int64_t> Count = lane::constantTripCount(Loop);
      if (!Count)
        listRange(Loop, All);
      const int64_t Trips = Count.value_or(0);
      if (Trips > 1)
        All.emplace_back([Op] { inlineBody(Op, 0, 2); });
      if (Trips > 2 && Trips <= MostUnrolled)
        All.emplace_back([Op, Trips] { inlineBody(Op, 0, Trips); });
      for (int64_t Fewer : {int64_t{2}, Trips / 2})
        if (Fewer > 1 && Fewer < Trips)
          All.emplace_back([Loop, Fewer] { setTrips(Loop, Fewer); });
    }
    return All;
  };
  return {"unroll loops", List};
}

} // namespace lanesmith::reduce
