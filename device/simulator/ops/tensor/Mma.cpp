// `mma.sync`: a warp's product of matrices in registers.

#include "device/simulator/ops/Families.h"
#include "device/simulator/ops/FloatFormat.h"
#include "device/simulator/ops/tensor/Fragments.h"
#include "device/simulator/ops/tensor/Terms.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr unsigned Columns = 8;

/// An instruction's `Immediate`. The sources are A, B and C, and then for each factor its scales
/// with the byte and the thread that hold them.
struct alignas(8) Form {
  uint8_t Rows, Depth;
  Element A, B;
  Packing Packed;
  Accumulator Sum;
  uint8_t NumScales;
  bool ScalesAreUe4m3;

  unsigned registersOf(Element Type, unsigned Extent) const {
    return Extent * Depth * Encoding{Type, Packed}.bits() / (32 * WarpSize);
  }
};

/// The scales of row or column N are in the quad of lanes N % 8.
void takeScales(Warp &W, ArrayRef<Operand> Operands, const Form &How, Factor &Into) {
  const unsigned Byte = W.read(Operands[1], 0).Value % 4, Thread = W.read(Operands[2], 0).Value;
  Into.NumScales = How.NumScales;
  Into.IsApproximate |= W.at(Operands[0])->Approximate != 0;
  for (unsigned Index = 0; Index < Into.Extent; ++Index) {
    const Datum Word =
        W.read(Operands[0], 4 * (Index % 8) + (Thread * (Into.Extent / 8) + Index / 8) % 4);
    Into.setScales(Index, {Word.Value >> 8 * Byte, Word.Unknown >> 8 * Byte, Word.Origin},
                   How.ScalesAreUe4m3);
  }
}

void multiply(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!requireWholeWarp(W, I, Lanes))
    return;
  const auto How = std::bit_cast<Form>(I.Immediate);
  ArrayRef<Operand> Sources = I.listedSources();
  auto Take = [&](size_t Count) {
    return std::exchange(Sources, Sources.drop_front(Count)).take_front(Count);
  };
  PackedFactor PackedA({How.A, How.Packed}, How.Rows, How.Depth),
      PackedB({How.B, How.Packed}, Columns, How.Depth);
  gatherFactor(W, Take(How.registersOf(How.A, How.Rows)), PackedA);
  gatherFactor(W, Take(How.registersOf(How.B, Columns)), PackedB);
  Factor A(*W.M, PackedA, /*MustBeTransposed=*/false), B(*W.M, PackedB, /*MustBeTransposed=*/true);
  RegisterSums Total(
      W, Take(I.NumListedResults), How.Rows, Columns,
      {.Type = How.Sum, .Saturates = I.Mods.SaturateFinite, .Precision = I.Mods.Variant});
  if (How.NumScales) {
    takeScales(W, Take(3), How, A);
    takeScales(W, Take(3), How, B);
  }
  Total.add(A, B);
  Total.scatter(I.listedResults());
}

/// PTX fixes the precision as that of `fma`, and not the order.
void multiplyDoubles(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!requireWholeWarp(W, I, Lanes))
    return;
  const auto How = std::bit_cast<Form>(I.Immediate);
  const unsigned Halves = How.Rows / 8, Quads = How.Depth / 4;
  const ArrayRef<Operand> A = I.listedSources(), B = A.drop_front(size_t{Halves} * Quads),
                          C = B.drop_front(Quads);
  std::array<std::array<Datum, WarpSize>, 4> Results;
  bool IsExact = none_of(A, [&](Operand Op) { return W.at(Op)->Approximate; });
  for (unsigned Index = 0; Index < I.NumListedResults; ++Index)
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
      Datum &Sum = Results[Index][Lane] = W.read(C[Index], Lane);
      Terms All;
      All.add(Double.decode(Sum.Value));
      for (unsigned Step = 0; Step < How.Depth; ++Step) {
        const Datum Left = W.read(A[Step / 4 * Halves + Index / 2], Lane / 4 * 4 + Step % 4),
                    Right = W.read(B[Step / 4], 4 * (2 * (Lane % 4) + Index % 2) + Step % 4);
        Sum = {calculate(FloatOperation::MultiplyAdd, Double, I.Mods.Round, Left.Value, Right.Value,
                         Sum.Value),
               Sum.Unknown | Left.Unknown | Right.Unknown ? ~uint64_t{0} : 0,
               Origins::prefer(Sum.Origin, Origins::prefer(Left.Origin, Right.Origin))};
        if (W.M->TracksApproximations)
          All.addProduct(Double.decode(Left.Value), Double.decode(Right.Value));
      }
      IsExact &= All.fitIn(Double, Double.FractionBits + 1);
    }
  for (auto [Result, Values] : zip_first(I.listedResults(), Results)) {
    for (auto [Lane, Value] : enumerate(Values))
      W.write(Result, Lane, Value);
    W.at(Result)[0].Approximate = W.at(Result)[1].Approximate =
        W.M->TracksApproximations && !IsExact ? AllLanes : 0;
  }
}

void decodeDoubles(Decoder &D, Form How) {
  D.require(D.take("f64") && D.take("f64") && D.take("f64") && How.Depth % 4 == 0 &&
            How.Depth <= 16);
  D.I.Mods.Round = static_cast<Rounding>(D.takeOneOf({"rn", "rz", "rm", "rp"}).value_or(0));
  D.results(Type::F64, How.Rows / 4);
  D.sources(Type::F64, How.Rows * How.Depth / WarpSize);
  D.sources(Type::F64, How.Depth / 4);
  D.sources(Type::F64, How.Rows / 4);
  D.I.Immediate = std::bit_cast<int64_t>(How);
  D.meetAsWarp(multiplyDoubles, /*Aligned=*/true);
}

void takeKind(Decoder &D, Form &How) {
  const std::optional<unsigned> Kind =
      D.takeOneOf({"kind::f8f6f4", "kind::mxf8f6f4", "kind::mxf4", "kind::mxf4nvf4"});
  How.Packed = Kind && *Kind < 2 ? Packing::InBytes : Packing::Dense;
  if (!D.take("block_scale"))
    return;
  How.NumScales = 1 << D.takeOneOf({"scale_vec::1X", "scale_vec::2X", "scale_vec::4X"})
                           .value_or(Kind == 1 ? 0 : 1);
  How.ScalesAreUe4m3 = D.requireOneOf({"ue8m0", "ue4m3"});
}

void decodeMma(Decoder &D) {
  D.listOperands();
  D.Parent.M.UsesTensorCores = true;
  const ProductShape Shape = D.takeParsed(parseShape).value_or(ProductShape{});
  D.require(D.take("sync") && D.take("aligned") && D.requireOneOf({"row", "col"}) == 0 &&
            D.take("col") && (Shape.M == 8 || Shape.M == 16) && Shape.N == Columns && Shape.K > 0 &&
            Shape.K <= PackedFactor::MaxDepth);
  if (D.Lex.error())
    return;
  Form How{static_cast<uint8_t>(Shape.M), static_cast<uint8_t>(Shape.K)};
  if (D.take("f64"))
    return decodeDoubles(D, How);
  takeKind(D, How);
  D.I.Mods.SaturateFinite = D.take("satfinite");
  How.Sum = takeAccumulator(D);
  How.A = takeElement(D);
  How.B = takeElement(D);
  const unsigned RowBits = How.Depth * Encoding{How.A, How.Packed}.bits();
  D.require(takeAccumulator(D) == How.Sum && (RowBits == 128 || RowBits == 256) &&
            How.registersOf(How.A, Columns) == How.registersOf(How.B, Columns) &&
            isInteger(How.A) == (How.Sum == Accumulator::S32) &&
            isInteger(How.A) == isInteger(How.B));
  D.I.Mods.Variant = precisionOfSums(How.A);

  const unsigned SumRegisters = How.Rows / (How.Sum == Accumulator::F16 ? 8 : 4);
  D.results(Type::B32, SumRegisters);
  D.sources(Type::B32, How.registersOf(How.A, How.Rows));
  D.sources(Type::B32, How.registersOf(How.B, Columns));
  D.sources(How.Sum == Accumulator::F32 ? Type::F32 : Type::B32, SumRegisters);
  for (unsigned Each = 0; Each < (How.NumScales ? 2 : 0); ++Each) {
    D.sources(Type::B32, 1);
    D.sources(Type::B16, 2, Decoder::OrWider);
  }
  D.I.Immediate = std::bit_cast<int64_t>(How);
  D.meetAsWarp(multiply, /*Aligned=*/true);
}

constexpr Opcode Opcodes[] = {{"mma", decodeMma}};

} // namespace

ArrayRef<Opcode> mmaOpcodes() { return Opcodes; }

} // namespace lanesmith::sim
