#include "ir/interpreter/Product.h"

#include <cmath>

using namespace mlir;

namespace lanesmith {
namespace {

/// A matrix or a batch of them, with the depth last. Each element is within `Radii` of `Middles`.
struct Factor {
  std::vector<double> Middles, Radii;
  /// Divides every element, unless some are inexact.
  double Unit = INFINITY;
  bool IsExact = true;
};

} // namespace

/// The greatest power of two that divides it.
static double unitOf(double Value) {
  int Exponent = 0;
  const auto Digits = static_cast<uint64_t>(std::ldexp(std::frexp(std::abs(Value), &Exponent), 53));
  return Digits ? std::ldexp(1, Exponent - 53 + std::countr_zero(Digits)) : INFINITY;
}

static double narrowValue(lane::Narrow Format, unsigned Bits) {
  const llvm::fltSemantics &Kind = Format == lane::Narrow::E4M3   ? APFloat::Float8E4M3FN()
                                   : Format == lane::Narrow::E5M2 ? APFloat::Float8E5M2()
                                                                  : APFloat::Float4E2M1FN();
  const APFloat Number(Kind, APInt(APFloat::getSizeInBits(Kind), Bits));
  // The one subnormal of four bits is a number like any other to tensor cores.
  return Number.isFinite() && (!Number.isDenormal() || Format == lane::Narrow::E2M1)
             ? Number.convertToDouble()
             : NAN;
}

/// The middle and the radius of what a tensor core may take an element for.
static std::pair<double, double> intervalOf(ElementType T, Element E) {
  if (!T.isFloat())
    return {static_cast<double>(T.asSigned(E.Value)), 0};
  const double Least = T.asDouble(E.Value), Most = T.asDouble(E.most().Value),
               Magnitude = std::max(std::abs(Least), std::abs(Most));
  double Radius = (Most - Least) / 2;
  // It may cut an f32 to the ten bits of a tf32, and flush a subnormal.
  if (T.width() == 32 && (E.IsRange || Magnitude >= std::ldexp(unitOf(Least), 11)))
    Radius += std::ldexp(Magnitude, -10);
  if (Magnitude != 0 && Least < T.smallestNormal() && Most > -T.smallestNormal())
    Radius += T.smallestNormal();
  return {(Least + Most) / 2, Radius};
}

static llvm::Expected<Factor> factorOf(lane::DotOp Dot, ArrayRef<const Tensor *> Operands,
                                       bool IsRight) {
  const Tensor &Given = *Operands[IsRight];
  const std::optional<lane::Narrow> Format = IsRight ? Dot.getRightFormat() : Dot.getLeftFormat();
  const size_t Depth = Dot.getDepth(), Packed = Format == lane::Narrow::E2M1 ? 2 : 1,
               Columns = IsRight ? Dot.getType().getShape().back() : 1;
  std::array<double, 256> Table{};
  for (unsigned Bits = 0; Bits < (!Format ? 0 : Packed == 2 ? 16 : 256); ++Bits)
    Table[Bits] = narrowValue(*Format, Bits);

  Factor Result;
  for (size_t Index = 0; Index < Given.Elements.size() * Packed; ++Index) {
    const size_t Line = Index / Depth, Step = Index % Depth;
    const Element E =
        Given.Elements[(Line / Columns * Depth + Step) / Packed * Columns + Line % Columns];
    auto [Middle, Radius] =
        Format ? std::pair(Table[Packed == 2 ? E.Value >> 4 * (Step % 2) & 15 : E.Value], 0.0)
               : intervalOf(Given.Type, E);
    if (Dot.getLeftScales()) {
      // A compiler may scale the elements themselves, in a 16-bit float.
      const int Exponent =
          static_cast<int>(Operands[3 + IsRight]->Elements[Index / lane::ScaleBlock].Value) - 127;
      Middle = std::ldexp(Middle, Exponent);
      if (std::abs(Exponent) > 8 || (Middle != 0 && std::abs(std::ilogb(Middle)) > 14))
        return undefined("has a scale or a scaled element beyond the range of an f16");
    }
    if (!std::isfinite(Middle))
      return undefined("has a factor that is not finite, or is a subnormal of 8 bits");
    Result.Middles.push_back(Middle);
    Result.Radii.push_back(Radius);
    Result.Unit = std::min(Result.Unit, unitOf(Middle));
    Result.IsExact &= Radius == 0;
  }
  return Result;
}

/// The bits of a sum that every GPU keeps. Those for 8-bit floats are fewest on sm_89 and sm_90.
static int precisionOf(lane::DotOp Dot, ElementType Sum) {
  const int Own = static_cast<int>(Sum.isFloat() ? Sum.precision() - 1 : Sum.width() - 1);
  return Dot.getLeftFormat() && !Dot.getLeftScales() ? std::min(Own, 13) : Own;
}

llvm::Expected<Tensor> evaluateDot(lane::DotOp Dot, ArrayRef<const Tensor *> Operands) {
  Factor Left, Right;
  if (llvm::Error Why = factorOf(Dot, Operands, /*IsRight=*/false).moveInto(Left))
    return Why;
  if (llvm::Error Why = factorOf(Dot, Operands, /*IsRight=*/true).moveInto(Right))
    return Why;
  Tensor Result(Dot.getType());
  const ElementType T = Result.Type;
  const size_t Depth = Dot.getDepth(), Columns = Dot.getType().getShape().back(),
               Rows = Dot.getType().getShape().end()[-2];
  const int Precision = precisionOf(Dot, T);
  const bool AreExact = Left.IsExact && Right.IsExact;
  Tensor::Terms Terms{Left.Unit * Right.Unit, 0, Precision};
  bool StartsAtZero = true;

  for (auto [Index, Start, Sum] : llvm::enumerate(Operands[2]->Elements, Result.Elements)) {
    const size_t A = Index / Columns * Depth,
                 B = (Index / Columns / Rows * Columns + Index % Columns) * Depth;
    const double Least = T.isFloat() ? T.asDouble(Start.Value)
                                     : static_cast<double>(T.asSigned(Start.Value)),
                 Most = T.isFloat() ? T.asDouble(Start.most().Value) : Least;
    double Middle = (Least + Most) / 2, Radius = (Most - Least) / 2, Magnitude = std::abs(Middle);
    for (size_t Step = 0; Step < Depth; ++Step) {
      Middle += Left.Middles[A + Step] * Right.Middles[B + Step];
      Magnitude += std::abs(Left.Middles[A + Step] * Right.Middles[B + Step]);
    }
    for (size_t Step = 0; Step < (AreExact ? 0 : Depth); ++Step)
      Radius += Left.Radii[A + Step] * (std::abs(Right.Middles[B + Step]) + Right.Radii[B + Step]) +
                std::abs(Left.Middles[A + Step]) * Right.Radii[B + Step];
    Magnitude += Radius;
    StartsAtZero &= Least == 0 && Most == 0;
    Terms.Magnitude = std::max(Terms.Magnitude, Radius == 0 ? Magnitude : INFINITY);

    // Every partial sum is then a multiple of the unit, with few enough digits.
    const double Unit =
        T.isFloat() ? std::min(Terms.Unit, unitOf(std::isfinite(Least) ? Least : 0)) : 1;
    if (T.isFloat() && !(Magnitude <= T.largest() / 2))
      return undefined("may overflow, or has an accumulator that is not finite");
    if (Radius == 0 && Magnitude < std::ldexp(Unit, Precision) &&
        (!T.isFloat() || Unit >= T.smallestNormal())) {
      Sum = T.isFloat() ? Element{T.nearest(Middle), Middle == 0}
                        : Element{T.fromInteger(static_cast<int64_t>(Middle))};
      continue;
    }
    if (!lane::programOf(Dot).getInexact() || Precision != 23)
      return undefined("has a sum that rounds or overflows in some order or precision");
    // Each term may be cut to the last place of the greatest, and be flushed.
    Radius += static_cast<double>(Depth + 2) *
              (std::ldexp(Magnitude, 1 - Precision) + T.smallestNormal());
    Sum = Element::range(T.below(Middle - Radius), T.above(Middle + Radius));
  }
  if (StartsAtZero && T.isFloat())
    Result.Product = Terms;
  return Result;
}

static bool canAccumulateInto(const Tensor::Terms &Product, const Tensor &Start) {
  return llvm::all_of(Start.Elements, [&](Element E) {
    const double Value = Start.Type.asDouble(E.Value);
    if (E.IsRange || !std::isfinite(Value))
      return false;
    const double Unit = std::min(Product.Unit, unitOf(Value));
    return Unit >= Start.Type.smallestNormal() &&
           Product.Magnitude + std::abs(Value) < std::ldexp(Unit, Product.Precision);
  });
}

bool survivesFolding(const Tensor &One, const Tensor &Other) {
  return (!One.Product || canAccumulateInto(*One.Product, Other)) &&
         (!Other.Product || canAccumulateInto(*Other.Product, One));
}

llvm::Expected<std::vector<Tensor>> evaluateWindow(lane::WindowOp Window,
                                                   ArrayRef<const Tensor *> Corner) {
  const Shape Tile = lane::shapeOf(Window.getOffsets().getType());
  const Coordinates Start = llvm::map_to_vector<4>(
      Corner, [](const Tensor *Each) { return Each->Type.asSigned(Each->Elements.front().Value); });
  if (llvm::any_of(Start, [](int64_t Each) {
        return Each < 0 || Each >= int64_t{1} << lane::MaxElementBits;
      }))
    return undefined("has a corner that is negative, or beyond the largest tensor");
  if (Start.back() % std::min<int64_t>(Tile.extents().back(), lane::WindowAlignment) != 0)
    return undefined("starts within a row at " + Twine(Start.back()) + ", which is not aligned");
  const SmallVector<int64_t> Strides = Window.getStrides();
  std::vector<Tensor> Both{Tensor(Window.getOffsets().getType()),
                           Tensor(Window.getMask().getType())};
  for (auto [Index, Offset, IsInside] : llvm::enumerate(Both[0].Elements, Both[1].Elements)) {
    IsInside.Value = 1;
    for (unsigned Dim = 0; Dim < Tile.rank(); ++Dim) {
      const int64_t At = Start[Dim] + static_cast<int64_t>(Tile.coordinate(Index, Dim));
      Offset.Value = Both[0].Type.wrap(Offset.Value + At * Strides[Dim]);
      IsInside.Value &= At < Window.getExtents()[Dim];
    }
  }
  return Both;
}

} // namespace lanesmith
