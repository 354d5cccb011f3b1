#include "compiler/expand/Product.h"

#include "compiler/emit/Hardware.h"

using namespace mlir;

namespace lanesmith::compiler {
namespace {

/// A bit of the batch, the row, the column or the depth of a product.
struct Basis {
  enum Axis : uint8_t { Batch, Row, Column, Depth, None } Along = None;
  unsigned Bit = 0;
};
using Bases = std::array<SmallVector<Basis>, AllLevels.size()>;
/// Which axis each dimension of an operand is, and the low bits of the depth that it lacks.
struct Role {
  Basis::Axis Height, Width;
  unsigned DepthShift = 0;
};

/// Each `mma.sync` takes 16 rows and 8 columns, and the depth that four words hold.
class DotLowering {
public:
  DotLowering(Emitter &E, lane::DotOp Dot, const FaultSet &Faults);

  Value run();

private:
  /// The bits of a register's number choose the element of a fragment, then a part of the depth,
  /// and then the tile.
  Bases basesOf(Basis::Axis Lacking) const;
  Registers fragments(Value Operand, const Bases &Own, Role Dimensions);
  Registers factor(bool IsRight);
  Value decodeFourBits(Value Byte, bool IsUpper);
  /// Among the tiles of an operand, the one that a tile of the result needs.
  unsigned tileWithout(unsigned Tile, Basis::Axis Lacking) const;

  Emitter &E;
  lane::DotOp Dot;
  const FaultSet &Faults;
  /// What the instruction multiplies, and the bits that choose one within a word.
  Type Element;
  unsigned WordBits, DepthBits;
  /// The bits beyond one instruction's.
  Bases Tiles;
};

} // namespace

static SmallVector<Basis> &at(Bases &All, Level L) { return All[static_cast<unsigned>(L)]; }

static Layout layoutOver(const Shape &S, const Bases &Own, Role Dimensions) {
  Layout Result(S);
  for (auto [L, Some] : llvm::zip_equal(AllLevels, Own))
    for (Basis B : Some) {
      const unsigned Dim =
          B.Along == Basis::Batch ? 0 : S.rank() - (B.Along == Dimensions.Height ? 2 : 1);
      const unsigned Bit = B.Bit - (B.Along == Basis::Depth ? Dimensions.DepthShift : 0);
      const bool IsOwn =
          B.Along == Basis::Batch || B.Along == Dimensions.Height || B.Along == Dimensions.Width;
      Result[L].push_back(IsOwn && Bit < S.bits(Dim) ? bit(S.shift(Dim) + Bit) : 0);
    }
  return Result;
}

DotLowering::DotLowering(Emitter &E, lane::DotOp Dot, const FaultSet &Faults)
    : E(E), Dot(Dot), Faults(Faults),
      Element(Dot.getLeftFormat() ? E.getBF16Type() : Dot.getLeft().getType().getElementType()),
      WordBits(llvm::Log2_32(std::max(4 / lane::bytesOf(Element), 1U))),
      DepthBits(llvm::Log2_64(Dot.getDepth())) {
  const Shape Sums = lane::shapeOf(Dot.getType());
  SmallVector<Basis> Left;
  for (unsigned Bit = 0; Bit < Sums.indexBits(); ++Bit) {
    if (Bit + 3 < Sums.bits(Sums.rank() - 1))
      Left.push_back({Basis::Column, Bit + 3});
    if (Bit + 4 < Sums.bits(Sums.rank() - 2))
      Left.push_back({Basis::Row, Bit + 4});
    if (Sums.rank() > 2 && Bit < Sums.bits(0))
      Left.push_back({Basis::Batch, Bit});
  }
  for (auto [L, Count] : {std::pair(Level::Block, E.program().getBlockBits()),
                          {Level::Warp, E.program().getWarpBits()}})
    while (at(Tiles, L).size() < Count)
      at(Tiles, L).push_back(Left.empty() ? Basis() : Left.pop_back_val());
  at(Tiles, Level::Register) = Left;
}

Bases DotLowering::basesOf(Basis::Axis Lacking) const {
  Bases Own = Tiles;
  SmallVector<Basis> &InThread = at(Own, Level::Register), &Lanes = at(Own, Level::Lane);
  SmallVector<Basis> Fragment;
  if (Lacking == Basis::Depth) {
    Fragment = {{Basis::Column, 0}};
    Lanes = {{Basis::Column, 1}, {Basis::Column, 2}};
  } else {
    for (unsigned Bit = 0; Bit < WordBits; ++Bit)
      Fragment.push_back({Basis::Depth, Bit});
    Lanes = {{Basis::Depth, WordBits}, {Basis::Depth, WordBits + 1}};
  }
  if (Lacking != Basis::Row)
    Fragment.push_back({Basis::Row, 3});
  for (unsigned Bit = WordBits + 2; Bit < (Lacking == Basis::Depth ? 0 : DepthBits); ++Bit)
    Fragment.push_back({Basis::Depth, Bit});
  for (unsigned Bit = 0; Bit < 3; ++Bit)
    Lanes.push_back({Lacking == Basis::Row ? Basis::Column : Basis::Row, Bit});
  llvm::erase_if(InThread, [=](Basis B) { return B.Along == Lacking; });
  InThread.insert(InThread.begin(), Fragment.begin(), Fragment.end());
  return Own;
}

unsigned DotLowering::tileWithout(unsigned Tile, Basis::Axis Lacking) const {
  unsigned Result = 0, Next = 0;
  for (auto [Bit, B] : llvm::enumerate(Tiles.front()))
    if (B.Along != Lacking)
      Result |= (Tile >> Bit & 1) << Next++;
  return Result;
}

Registers DotLowering::fragments(Value Operand, const Bases &Own, Role Dimensions) {
  const Layout Wanted = layoutOver(lane::shapeOf(Operand.getType()), Own, Dimensions),
               Distinct = withDistinctRegisters(Wanted);
  return rebase(E.unpack(lane::ConvertOp::create(E, ValueRange(Operand), Distinct).getResult(0)),
                Distinct[Level::Register], Wanted[Level::Register]);
}

/// Its bits, placed in those of an f16, are its value times 2^-14.
Value DotLowering::decodeFourBits(Value Byte, bool IsUpper) {
  Value Bits = arith::ExtUIOp::create(E, E.getI32Type(), Byte);
  auto Part = [&](uint32_t Mask, unsigned Shift) {
    return arith::ShLIOp::create(E, E.masked(Bits, Mask << (IsUpper ? 4 : 0)),
                                 E.i32(Shift - (IsUpper ? 4 : 0)));
  };
  Value Magnitude = Part(7, 9), Sign = Part(8, 12);
  Value Half = arith::TruncIOp::create(E, E.getI16Type(), arith::OrIOp::create(E, Magnitude, Sign));
  Half = arith::BitcastOp::create(E, E.getF16Type(), Half);
  Value Small = arith::ExtFOp::create(E, E.getF32Type(), Half);
  return arith::MulFOp::create(E, Small, E.constant(E.getF32FloatAttr(1 << 14)));
}

Registers DotLowering::factor(bool IsRight) {
  const std::optional<lane::Narrow> Format = IsRight ? Dot.getRightFormat() : Dot.getLeftFormat();
  const bool IsPacked = Format == lane::Narrow::E2M1;
  const Basis::Axis Line = IsRight ? Basis::Column : Basis::Row;
  Bases Own = basesOf(IsRight ? Basis::Row : Basis::Column);
  if (Faults.has(Fault::ProductDepthOrder) && IsRight && WordBits > 0 && !IsPacked)
    std::swap(at(Own, Level::Register).front(), at(Own, Level::Lane).front());
  Value Operand = Dot.getOperand(IsRight);
  if (Format && !IsPacked)
    Operand = lane::FromFp8Op::create(
        E, cast<RankedTensorType>(Operand.getType()).clone(E.getF32Type()),
        Format == lane::Narrow::E4M3 ? lane::Fp8::E4M3 : lane::Fp8::E5M2, Operand);
  Registers Values =
      fragments(Operand, Own,
                IsRight ? Role{Basis::Depth, Line, IsPacked} : Role{Line, Basis::Depth, IsPacked});
  if (!Format)
    return Values;
  const Registers Scales = Dot.getLeftScales()
                               ? fragments(Dot.getOperand(3 + IsRight), Own,
                                           {Line, Basis::Depth, llvm::Log2_32(lane::ScaleBlock)})
                               : Registers();
  for (auto [Index, Each] : llvm::enumerate(Values)) {
    Each = IsPacked ? decodeFourBits(Each, Index % 2) : Each;
    if (!Scales.empty()) {
      Value Exponent = arith::ExtUIOp::create(E, E.getI32Type(), Scales[Index]);
      Value Scale = arith::BitcastOp::create(E, E.getF32Type(),
                                             arith::ShLIOp::create(E, Exponent, E.i32(23)));
      Each = arith::MulFOp::create(E, Each, Scale);
    }
    Each = arith::TruncFOp::create(E, Element, Each);
  }
  return Values;
}

Value DotLowering::run() {
  const Registers Left = factor(/*IsRight=*/false), Right = factor(/*IsRight=*/true);
  const Bases Own = basesOf(Basis::Depth);
  constexpr Role OfSums{Basis::Row, Basis::Column};
  Registers Sums = fragments(Dot.getSums(), Own, OfSums);
  const Type Sum = Dot.getType().getElementType();
  for (Value &Each : MutableArrayRef(Sums).take_front(Sum.isF16() ? Sums.size() : 0))
    Each = arith::ExtFOp::create(E, E.getF32Type(), Each);

  const size_t PerWord = bit(WordBits), Parts = bit(DepthBits - WordBits - 2);
  for (size_t Tile = 0; Tile < Sums.size() / 4; ++Tile)
    for (size_t Part = 0; Part < Parts; ++Part)
      llvm::copy(
          multiplyTiles(
              E,
              ValueRange(Left).slice(
                  (tileWithout(Tile, Basis::Column) * Parts + Part) * 2 * PerWord, 2 * PerWord),
              ValueRange(Right).slice((tileWithout(Tile, Basis::Row) * Parts + Part) * PerWord,
                                      PerWord),
              ValueRange(Sums).slice(4 * Tile, 4)),
          &Sums[4 * Tile]);

  for (Value &Each : MutableArrayRef(Sums).take_front(Sum.isF16() ? Sums.size() : 0))
    Each = arith::TruncFOp::create(E, Sum, Each);
  Value Result = E.pack(layoutOver(lane::shapeOf(Dot.getType()), Own, OfSums), Sums);
  return lane::ConvertOp::create(E, ValueRange(Result), lane::layoutOf(Dot.getType())).getResult(0);
}

Value expandDot(Emitter &E, lane::DotOp Dot, const FaultSet &Faults) {
  return DotLowering(E, Dot, Faults).run();
}

SmallVector<Value> expandWindow(Emitter &E, lane::WindowOp Window) {
  const Layout Held = lane::layoutOf(Window.getOffsets().getType());
  Registers Offsets(Held.numRegisters(), E.i32(0)),
      Mask(Held.numRegisters(), E.constant(E.getBoolAttr(true)));
  for (auto [Dim, Start, Extent, Stride] :
       llvm::enumerate(Window.getCorner(), Window.getExtents(), Window.getStrides())) {
    const Layout Position = positionsAlong(Held, Dim);
    Value OfThread = E.linear(Position.threadBases());
    for (auto [R, Offset, IsInside] : llvm::enumerate(Offsets, Mask)) {
      Value At =
          arith::AddIOp::create(E, Start, E.flip(OfThread, sumOf(Position[Level::Register], R)));
      Offset = arith::AddIOp::create(E, Offset, arith::MulIOp::create(E, At, E.i32(Stride)));
      IsInside = arith::AndIOp::create(E, IsInside, E.isBelow(At, Extent));
    }
  }
  return {E.pack(Held, Offsets), E.pack(Held, Mask)};
}

} // namespace lanesmith::compiler
