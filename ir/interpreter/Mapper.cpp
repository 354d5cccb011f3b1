#include "ir/interpreter/Mapper.h"

using namespace mlir;

namespace lanesmith {

/// Whether the op adds to or multiplies a value that a loop carries, beside a reduction. A compiler
/// may move that reduction out of the loop, which changes where the values round.
static bool mayBeRegrouped(Operation *Op) {
  auto IsCarriedPastReduction = [](Value V) {
    while (auto Convert = V.getDefiningOp<lane::ConvertOp>())
      V = Convert.getInputs()[cast<OpResult>(V).getResultNumber()];
    auto Loop = dyn_cast<scf::ForOp>(V.getParentBlock()->getParentOp());
    return isa<BlockArgument>(V) && Loop &&
           Loop.walk([](lane::ReduceOp) { return WalkResult::interrupt(); }).wasInterrupted();
  };
  return isa<arith::AddFOp, arith::MulFOp>(Op) &&
         llvm::any_of(Op->getOperands(), IsCarriedPastReduction);
}

static bool mayRound(Operation *Op) {
  lane::ProgramOp Program = lane::programOf(Op);
  return Program && Program.getInexact() && !mayBeRegrouped(Op);
}

Mapper::Mapper(Operation *Op, ArrayRef<const Tensor *> Operands)
    : Op(Op), Operands(Operands), Result(Op->getResult(0).getType()), MayRound(mayRound(Op)) {}

llvm::Expected<Tensor> Mapper::map(StringRef Otherwise, OnMembers Apply) const {
  Tensor Mapped(Op->getResult(0).getType());
  Members Own;
  for (auto [I, E] : llvm::enumerate(Mapped.Elements)) {
    for (auto [Member, Operand] : llvm::zip(Own, Operands))
      Member = Operand->Elements[I];
    const Maybe Value = Apply(Own);
    if (Value)
      E = *Value;
    else if (llvm::any_of(Own, std::mem_fn(&Element::IsRange)))
      return undefined("has an inexact operand whose bounds do not settle element " + Twine(I));
    else
      return undefined(Otherwise + " at element " + Twine(I));
  }
  return Mapped;
}

Maybe Mapper::hull(Element A, Element B) const {
  if (!Result.isFloat())
    return A.Value == B.Value ? Maybe(A) : std::nullopt;
  if (Result.isNan(A.Value) || Result.isNan(B.Value))
    return std::nullopt;
  auto Less = [&](uint64_t X, uint64_t Y) { return Result.asDouble(X) < Result.asDouble(Y); };
  return between(Result, std::min(A.Value, B.Value, Less),
                 std::max(A.most().Value, B.most().Value, Less));
}

Maybe Mapper::overRanges(Members Own, OnMembers Apply) const {
  auto *Wide = llvm::find_if(Own, std::mem_fn(&Element::IsRange));
  if (Wide == Own.end())
    return Apply(Own);
  if (!MayRound)
    return std::nullopt;
  SmallVector<Element, 3> Points = {Wide->least(), Wide->most()};
  if ((Wide->Value ^ Wide->Most) & Operands[Wide - Own.begin()]->Type.signBit())
    Points.push_back({0, /*EitherZero=*/true});
  Maybe All;
  for (Element Point : Points) {
    *Wide = Point;
    const Maybe Here = overRanges(Own, Apply);
    All = Here && All ? hull(*All, *Here) : Here;
    if (!All)
      break;
  }
  return All;
}

} // namespace lanesmith
