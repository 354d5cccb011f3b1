#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

static void setTrips(scf::ForOp Loop, int64_t Trips) {
  ImplicitLocOpBuilder B(Loop.getLoc(), Loop);
  Loop.setUpperBound(arith::ConstantOp::create(B, B.getI32IntegerAttr(Trips)));
}

Pass unrollLoops() {
  auto List = [](lane::ProgramOp Program) {
    constexpr int64_t MostUnrolled = 8;
    Edits All;
    for (Operation *Op : opsBackwards(Program)) {
      auto Loop = dyn_cast<scf::ForOp>(Op);
      int64_t Trips = Loop ? lane::tripCount(Loop) : 0;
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
