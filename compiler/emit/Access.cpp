#include "compiler/emit/Access.h"

using namespace mlir;

namespace lanesmith::compiler {

AccessPattern AccessPattern::inFirstCta(const Layout &Elements, unsigned Ctas) {
  Shape Pairs({Ctas, static_cast<int64_t>(Elements.shape().size())});
  return {Elements.transformed(Pairs, [](Bits Basis) { return Basis; })};
}

AccessPattern AccessPattern::inOwnCta(const Layout &Elements) {
  AccessPattern Pattern = inFirstCta(Elements, bit(Elements[Level::Block].size()));
  for (auto [I, Basis] : llvm::enumerate(Pattern.Map[Level::Block]))
    Basis |= bit(Elements.shape().indexBits() + I);
  return Pattern;
}

unsigned allocationAlignment(uint64_t Bytes) {
  return std::min<uint64_t>(std::bit_ceil(Bytes), MaxVectorBytes);
}

static uint64_t alignmentOf(Value Buffer) {
  auto Whole = cast<lane::BufferType>(Buffer.getType());
  return llvm::TypeSwitch<Operation *, uint64_t>(Buffer.getDefiningOp())
      .Case([&](lane::AllocOp) { return allocationAlignment(Whole.getBytes()); })
      .Case<lane::SliceOp, simt::GlobalOp>(
          [](auto Op) { return llvm::MinAlign(MaxVectorBytes, Op.getOffset()); })
      .Case([](lane::ViewOp View) {
        return llvm::MinAlign(isa<BlockArgument>(View.getSource()) ? 1
                                                                   : alignmentOf(View.getSource()),
                              View.getOffset());
      });
}

namespace {
/// A map with distinct registers, of which the first `Width` are consecutive in memory.
struct Vectorized {
  Vectorized(Value Buffer, const AccessPattern &Pattern) : Map(withDistinctRegisters(Pattern.Map)) {
    // A caller may pass any buffer whose elements are aligned.
    if (isa<BlockArgument>(Buffer))
      return;
    unsigned Bytes = lane::bytesOf(cast<lane::BufferType>(Buffer.getType()).getElementType());
    // The bits above the buffer's elements choose the CTA.
    uint64_t Widest = std::min<uint64_t>(alignmentOf(Buffer) / Bytes, Map.shape().extents().back());
    BitsList &Bases = Map[Level::Register];
    for (auto *Next = Bases.begin(); Width < Widest; ++Next, Width *= 2) {
      auto *Found = llvm::find(Bases, Width);
      auto Touches = [&](Bits Basis) { return (Basis & Width) != 0; };
      if (Found == Bases.end() || Touches(Pattern.Flip) ||
          llvm::count_if(Map.map().columns(), Touches) > 1)
        return;
      std::rotate(Next, Found, Found + 1);
    }
  }

  Layout Map;
  unsigned Width = 1;
};
} // namespace

void scatter(Emitter &E, const Registers &Values, Value Buffer, const AccessPattern &Pattern) {
  Vectorized Access(Buffer, Pattern);
  simt::ScatterOp::create(
      E, rebase(Values, Pattern.Map[Level::Register], Access.Map[Level::Register]), Buffer,
      Pattern.Guard, /*indices=*/{}, lane::LayoutAttr::get(E.getContext(), Access.Map),
      Pattern.Flip, Pattern.Idle, Access.Width);
}

Registers gather(Emitter &E, Value Buffer, const AccessPattern &Pattern) {
  Vectorized Access(Buffer, Pattern);
  SmallVector<Type> Types(Access.Map.numRegisters(),
                          cast<lane::BufferType>(Buffer.getType()).getElementType());
  auto Gather = simt::GatherOp::create(E, Types, Buffer, Pattern.Guard, /*indices=*/{},
                                       lane::LayoutAttr::get(E.getContext(), Access.Map),
                                       Pattern.Flip, Pattern.Idle, Access.Width);
  return rebase(Registers(Gather.getRegisters()), Access.Map[Level::Register],
                Pattern.Map[Level::Register]);
}

Registers gatherAt(Emitter &E, Value Buffer, const AccessPattern &Pattern, const Registers &Indices,
                   Bits Spread) {
  SmallVector<Type> Types(Indices.size(),
                          cast<lane::BufferType>(Buffer.getType()).getElementType());
  return simt::GatherOp::create(E, Types, Buffer, Pattern.Guard, Indices,
                                lane::LayoutAttr::get(E.getContext(), Pattern.Map), Pattern.Flip,
                                Pattern.Idle, /*width=*/1, Spread)
      .getRegisters();
}

void addAt(Emitter &E, const Registers &Values, Value Buffer, const AccessPattern &Pattern,
           const Registers &Indices, Bits Spread) {
  simt::ScatterOp::create(E, Values, Buffer, Pattern.Guard, Indices,
                          lane::LayoutAttr::get(E.getContext(), Pattern.Map), Pattern.Flip,
                          Pattern.Idle, /*width=*/1, Spread, /*adds=*/true);
}

Layout accessMap(lane::ProgramOp Program, lane::LayoutAttr Map, lane::BufferType Buffer) {
  auto Elements = static_cast<int64_t>(llvm::PowerOf2Ceil(Buffer.getNumElements()));
  return Map.over(Shape({Program.getCtas(), Elements}));
}

bool leavesCta(const Layout &Map, Bits Idle) {
  LinearMap Whole = Map.map();
  for (auto [I, Column] : llvm::enumerate(Whole.columns()))
    if (!(bit(I) >> Map.offset(Level::Lane) & Idle) &&
        Map.shape().coordinate(Column, 0) != Map.field(bit(I), Level::Block))
      return true;
  return false;
}

} // namespace lanesmith::compiler
