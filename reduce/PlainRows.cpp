#include "ir/rewrite/Retype.h"
#include "reduce/Passes.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith::reduce {

/// Leaves a scan by `C` alone of the operands from `Start` on, with new inputs if `IsRedrawn`.
static void keepOnly(lane::ScanOp Scan, unsigned Start, Combiner C, bool IsRedrawn) {
  ImplicitLocOpBuilder B(Scan.getLoc(), Scan);
  const SmallVector<Value> Inputs = Scan.getInputs().slice(Start, lane::numOperandsOf(C));
  auto Sole = lane::ScanOp::create(B, Inputs, Scan.getAxis(), C, Scan.getReverse());
  for (OpResult Result : Sole.getResults())
    Scan.getResult(Start + Result.getResultNumber()).replaceAllUsesWith(Result);
  if (Sole->use_empty())
    lane::StoreOp::create(B, Sole.getResults().back());
  removeOp(Scan);
  if (IsRedrawn)
    setInputs(Inputs, 0);
}

static void listScan(lane::ScanOp Scan, Edits &All) {
  All.emplace_back([Scan]() mutable { Scan.setReverse(false); });
  unsigned Start = 0;
  for (Combiner C : Scan.getNamed()) {
    const Type Element = lane::elementOf(Scan.getInputs()[Start].getType());
    All.emplace_back(
        [=] { keepOnly(Scan, Start, lane::combinerFor(Combiner::AddI, Element), true); });
    All.emplace_back([=] { keepOnly(Scan, Start, C, false); });
    Start += lane::numOperandsOf(C);
  }
}

Pass plainRows() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    for (Operation *Op : opsBackwards(Program))
      if (auto Scan = dyn_cast<lane::ScanOp>(Op))
        listScan(Scan, All);
      else if (auto Sort = dyn_cast<lane::SortOp>(Op))
        All.emplace_back([Sort]() mutable { Sort.setDescending(false); });
    return All;
  };
  return {"plain rows", List, Pass::Search::EachAlone, FeatureSet::of(FeatureGroup::Combiner)};
}

} // namespace lanesmith::reduce
