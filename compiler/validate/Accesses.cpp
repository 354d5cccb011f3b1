#include "compiler/validate/Accesses.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace lanesmith::compiler {

/// Guards have the form `(thread & Mask) < Bound`. Returns those two.
static std::pair<uint64_t, uint64_t> readGuard(Value Guard) {
  if (!Guard)
    return {0, 1};
  APInt Mask, Bound;
  auto Compare = Guard.getDefiningOp<arith::CmpIOp>();
  auto Masked = Compare ? Compare.getLhs().getDefiningOp<arith::AndIOp>() : nullptr;
  if (!Masked || !matchPattern(Compare.getRhs(), m_ConstantInt(&Bound)) ||
      !matchPattern(Masked.getRhs(), m_ConstantInt(&Mask)))
    llvm::reportFatalInternalError("an access has a guard of an unknown form");
  return {Mask.getZExtValue(), Bound.getZExtValue()};
}

template <typename AccessOp>
static void listElements(AccessOp Op, function_ref<void(const ElementAccess &)> Visit) {
  constexpr unsigned ElementBits = 24;
  lane::ProgramOp Program = lane::programOf(Op);
  const unsigned Bytes = lane::bytesOf(Op.getBuffer().getType().getElementType());
  const Layout Map = Op.getMap().over(Shape({lane::MaxCtas, 1 << ElementBits}));
  const LinearMap Whole = Map.map();
  const auto [Mask, Bound] = readGuard(Op.getGuard());
  for (unsigned Thread = 0; Thread < Program.getThreadsPerCta() * Program.getCtas(); ++Thread) {
    if (Thread & Op.getIdle() || (Thread & Mask) >= Bound)
      continue;
    for (auto [Number, Register] : llvm::enumerate(Op.getRegisters())) {
      const Bits Location = Thread * Map.numRegisters() + Number;
      // The barriers must serve any indices, so scattered ones stand for those of the run.
      constexpr Bits Scatters = 0x9e3779b1;
      const Bits At =
          Whole.apply(Location) ^ Op.getFlip() ^ (Location * Scatters >> 7 & Op.getSpread());
      if (!Register.use_empty())
        Visit({Thread, Register, static_cast<unsigned>(At >> ElementBits),
               (At & lowBits(ElementBits)) * Bytes, Bytes});
    }
  }
}

void forEachElement(Operation *Access, function_ref<void(const ElementAccess &)> Visit) {
  llvm::TypeSwitch<Operation *>(Access).Case<simt::ScatterOp, simt::GatherOp>(
      [&](auto Op) { listElements(Op, Visit); });
}

TypedValue<lane::BufferType> accessedBuffer(Operation *Op) {
  return llvm::TypeSwitch<Operation *, TypedValue<lane::BufferType>>(Op)
      .Case<simt::ScatterOp, simt::GatherOp>([](auto Access) { return Access.getBuffer(); })
      .Default([](Operation *) { return nullptr; });
}

std::string lineOf(Operation *Op) {
  auto Place = Op->getLoc()->findInstanceOf<FileLineColLoc>();
  return Place ? "line " + std::to_string(Place.getLine()) : "";
}

} // namespace lanesmith::compiler
