// `tcgen05.mma` and `tcgen05.cp`, which one thread starts for its CTA or for a pair of them.

#include "device/simulator/machine/Transfer.h"
#include "device/simulator/ops/tensor/SharedMatrix.h"
#include "device/simulator/ops/tensor/Tcgen05.h"

#include <cmath>

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr unsigned DepthBytes = 32;

/// One thread's operation in the tensor pipeline.
class Issue {
protected:
  Issue(Warp &W, unsigned Lane, bool InPairs) : W(W), Lane(Lane) {
    checkTensorFence(W, laneBit(Lane));
    ArrayRef<Cta *> Peers = W.Block->Group->Ctas;
    const unsigned First = InPairs ? W.Block->Rank & ~1U : W.Block->Rank;
    if (First + InPairs >= Peers.size())
      stop(Verdict::BadAccess, "an operation for a pair of CTAs runs in a CTA that has no peer");
    else
      Ctas = Peers.slice(First, 1 + InPairs);
    for (Cta *Each : Ctas)
      if (Each != W.Block)
        visit(W, *Each, laneBit(Lane));
  }

  bool stop(Verdict Kind, const Twine &Why) {
    W.M->stop(Kind, Why, {{W.site(), W.Id, laneBit(Lane)}});
    return false;
  }

  Operation work(Proxy Through) const {
    return {laneBit(Lane),         W.site(),     Through,
            queue::TensorPipeline, std::nullopt, /*IsPipelined=*/true};
  }

  bool readShared(Cta &Host, uint64_t Descriptor, unsigned First, unsigned Count,
                  PackedFactor &Into, unsigned At = 0) {
    const std::optional<MatrixDescriptor> Layout = MatrixDescriptor::ofTcgen05(Descriptor);
    return Layout ? readSharedMatrix(W, Host, work(Proxy::Async), *Layout, First, Count, Into, At)
                  : stop(Verdict::Unsupported,
                         "the simulator does not know the mode of this matrix descriptor");
  }

  /// Checks an access to a block of tensor memory.
  bool touch(TensorMemory &Memory, TensorAddress Corner, unsigned Lanes, unsigned Columns,
             bool Writes) {
    if (Corner.Lane + Lanes > TensorMemory::Lanes)
      return stop(Verdict::BadAccess,
                  "a tcgen05 operation runs past the last lane of tensor memory");
    if (!Memory.requireColumns(W, Lane, Corner.Column, Columns))
      return false;
    RangeChecker Checker(W, Memory.Cells, work(Proxy::Generic));
    const unsigned AtOnce = Lanes == TensorMemory::Lanes ? Columns : 1;
    for (unsigned Column = 0; Column < Columns; Column += AtOnce) {
      const uint32_t Offset = TensorMemory::offsetOf(Corner.Lane, Corner.Column + Column),
                     Size = 4 * Lanes * AtOnce;
      Writes ? Checker.write(Offset, Size, laneBit(Lane))
             : Checker.read(Offset, Size, laneBit(Lane));
      WasApproximate |= W.M->Approximations.isMarked(Memory.Cells, Offset, Size);
    }
    return true;
  }

  Datum wordAt(TensorMemory &Memory, unsigned TensorLane, unsigned Column) {
    return readDatum(W, {.Start = address::TensorWindow, .In = &Memory.Cells}, Lane,
                     TensorMemory::offsetOf(TensorLane, Column), 4);
  }

  Warp &W;
  const unsigned Lane;
  ArrayRef<Cta *> Ctas;
  /// Of any block that was touched.
  bool WasApproximate = false;
};

TensorAddress operator+(TensorAddress At, unsigned Lanes) {
  At.Lane += Lanes;
  return At;
}

enum class Kind : uint8_t { F16, TF32, F8F6F4, I8, ScaledF8F6F4, ScaledF4, ScaledNvF4 };

/// An instruction's `Immediate`. The sources are D, A's address or descriptor, B's descriptor, the
/// instruction descriptor, then the addresses of the scales or the masks of lanes, and whether to
/// add.
struct alignas(8) Form {
  Kind Is;
  bool InPairs, HasTensorA;
  uint8_t NumScales, NumMasks, InputShift;
  std::array<uint8_t, 2> Unused{};
};

/// The instruction descriptor, as in the ISA's 9.7.16.4.2.
struct Description {
  Description(Kind Is, uint32_t Bits) : Is(Is), Bits(Bits) {}

  unsigned field(unsigned Shift, unsigned Width) const {
    return Bits >> Shift & maskTrailingOnes<uint32_t>(Width);
  }
  bool isScaled() const { return Is >= Kind::ScaledF8F6F4; }
  unsigned rows() const { return isScaled() ? field(27, 2) << 7 : field(24, 5) << 4; }
  unsigned columns() const { return field(17, 6) << 3; }
  bool isPlain() const { return !field(2, 1) && !(Is >= Kind::ScaledF4 && field(31, 1)); }

  std::optional<Accumulator> accumulator() const {
    const unsigned Code = isScaled() ? 1 : field(4, 2);
    if (Code == 3 || (Code == 2) != (Is == Kind::I8))
      return std::nullopt;
    return std::array{Accumulator::F16, Accumulator::F32, Accumulator::S32}[Code];
  }

  std::optional<Element> element(unsigned Shift) const {
    using enum Element;
    using Codes = std::array<std::optional<Element>, 8>;
    constexpr Codes Narrow{E4M3, E5M2, {}, E2M3, E3M2, E2M1}, Four{{{}, E2M1}};
    constexpr std::array<Codes, 7> ByKind{
        Codes{F16, BF16}, Codes{{{}, {}, TF32}}, Narrow, Codes{U8, S8}, Narrow, Four, Four};
    return ByKind[static_cast<unsigned>(Is)][field(Shift, 3)];
  }

  Kind Is;
  uint32_t Bits;
};

/// A block of D, and where it lies from D's address on. See the ISA's 9.7.16.10.5.
struct Block {
  unsigned FirstRow, Rows, FirstColumn, Columns, Lane;
};

SmallVector<Block, 4> blocksOf(unsigned Rows, unsigned Columns, bool InPairs) {
  if (Rows == TensorMemory::Lanes)
    return {{0, Rows, 0, Columns, 0}};
  if (InPairs)
    return {{0, Rows, 0, Columns / 2, 0}, {0, Rows, Columns / 2, Columns / 2, Rows}};
  return {{0, 16, 0, Columns, 0},
          {16, 16, 0, Columns, 32},
          {32, 16, 0, Columns, 64},
          {48, 16, 0, Columns, 96}};
}

class TensorProduct : Issue {
public:
  TensorProduct(Warp &W, const Instruction &I, unsigned Lane, Form How)
      : Issue(W, Lane, How.InPairs), How(How), Operands(W, I, Lane), D(Operands.address()),
        A(How.HasTensorA ? Operands.address() : Operands.value()), B(Operands.value()),
        Shape(How.Is, Operands.value()), ScalesOfA(How.NumScales ? Operands.address() : 0),
        ScalesOfB(How.NumScales ? Operands.address() : 0) {}

  bool run() {
    uint64_t Disabled = 0;
    for (unsigned Each = 0; Each < How.NumMasks; ++Each)
      Disabled |= Operands.value();
    Weight = Operands.value() ? std::ldexp(1.0F, -How.InputShift) : 0;
    if (Ctas.empty())
      return false;
    if (Disabled || !Shape.isPlain())
      return stop(
          Verdict::Unsupported,
          "the simulator has no tcgen05.mma that is sparse, masks lanes or has a depth of 96");
    const std::optional<Element> TypeOfA = Shape.element(7), TypeOfB = Shape.element(10);
    const unsigned Rows = Shape.rows() / Ctas.size(), Columns = Shape.columns();
    if (!TypeOfA || !TypeOfB || !Shape.accumulator() || (Rows != 64 && Rows != 128) ||
        Columns == 0 || Columns > PackedFactor::MaxExtent || Columns % (8 * Ctas.size()) != 0)
      return stop(Verdict::DeviceFault,
                  "a tcgen05.mma has an instruction descriptor that is not valid");

    const bool IsDense = How.Is >= Kind::ScaledF4;
    const Encoding OfA{*TypeOfA, IsDense          ? Packing::Dense
                                 : How.HasTensorA ? Packing::InBytes
                                                  : Packing::Padded},
        OfB{*TypeOfB, IsDense ? Packing::Dense : Packing::Padded};
    const unsigned Depth = 8 * DepthBytes / OfA.bits(), Share = Columns / Ctas.size();
    PackedFactor PackedB(OfB, Columns, Depth, Shape.field(16, 1));
    for (auto [Index, Host] : enumerate(Ctas))
      if (!readShared(*Host, B, 0, Share, PackedB, Index * Share))
        return false;
    Factor Left(*W.M, PackedB, /*MustBeTransposed=*/false);
    if (Shape.field(13, 1) != Shape.field(14, 1))
      Left.negate();
    return all_of(Ctas, [&](Cta *Host) {
      const SmallVector<Block, 4> Blocks = blocksOf(Rows, Columns, How.InPairs);
      return all_of(Blocks, [&](const Block &Each) { return multiply(*Host, OfA, Each, Left); });
    });
  }

private:
  bool readA(Cta &Host, const Block &Part, PackedFactor &Into) {
    if (!How.HasTensorA)
      return readShared(Host, A, Part.FirstRow, Part.Rows, Into);
    TensorMemory &Memory = TensorMemory::of(*W.M, Host);
    const TensorAddress Corner = TensorAddress(A) + Part.Lane;
    if (!touch(Memory, Corner, Part.Rows, DepthBytes / 4, /*Writes=*/false))
      return false;
    for (size_t Row = 0; Row < Part.Rows; ++Row)
      for (size_t Word = 0; Word < DepthBytes / 4; ++Word) {
        const Datum Bits = wordAt(Memory, Corner.Lane + Row, Corner.Column + Word);
        std::memcpy(&Into.Data[Row * DepthBytes + 4 * Word], &Bits.Value, 4);
        if (Bits.Unknown)
          std::memcpy(Into.unknownBits(Bits.Origin) + Row * DepthBytes + 4 * Word, &Bits.Unknown,
                      4);
      }
    return true;
  }

  /// Each 32 lanes have a copy of all the scales, with a column for each 32 rows or columns.
  bool readScales(TensorMemory &Memory, TensorAddress Start, unsigned FirstByte, const Block &Part,
                  bool OfA, Factor &Into) {
    const unsigned Count = OfA ? Part.Rows : Part.Columns;
    if (!touch(Memory, Start + Part.Lane, Part.Rows, divideCeil(Count, WarpSize), /*Writes=*/false))
      return false;
    Into.NumScales = How.NumScales;
    for (unsigned Index = 0; Index < Count; ++Index) {
      const Datum Word = wordAt(Memory, Start.Lane + Part.Lane + (OfA ? Index : Index % WarpSize),
                                Start.Column + Index / WarpSize);
      Into.setScales((OfA ? 0 : Part.FirstColumn) + Index,
                     {Word.Value >> 8 * FirstByte, Word.Unknown >> 8 * FirstByte, Word.Origin},
                     /*AreUe4m3=*/!Shape.field(23, 1));
    }
    return true;
  }

  /// Tensor memory holds D transposed, so B is on the left.
  bool multiply(Cta &Host, Encoding OfA, const Block &Part, Factor &Left) {
    TensorMemory &Memory = TensorMemory::of(*W.M, Host);
    PackedFactor PackedA(OfA, Part.Rows, Left.Depth, !How.HasTensorA && Shape.field(15, 1));
    if (!readA(Host, Part, PackedA))
      return false;
    Factor Right(*W.M, PackedA, /*MustBeTransposed=*/true);
    if (How.NumScales &&
        !(readScales(Memory, ScalesOfA, Shape.field(29, 2), Part, /*OfA=*/true, Right) &&
          readScales(Memory, ScalesOfB, Shape.field(4, 2), Part, /*OfA=*/false, Left)))
      return false;
    const bool InFactors = WasApproximate;
    const TensorAddress Corner = D + Part.Lane;
    if (!touch(Memory, Corner, Part.Rows, Part.Columns, /*Writes=*/true))
      return false;
    const Sums Total{*Shape.accumulator(),
                     Memory.wordsAt(Corner.Lane, Corner.Column),
                     Memory.unknownAt(Corner.Lane, Corner.Column),
                     TensorMemory::Lanes,
                     Weight,
                     How.Is == Kind::I8 && Shape.field(3, 1),
                     precisionOfSums(OfA.Type)};
    const bool IsExact = accumulate(*W.M, {Left, Part.FirstColumn, Part.Columns}, Right, Total) &&
                         !(Weight == 0 ? InFactors : WasApproximate);
    const OriginId Origin =
        Left.Unknown.any() || Right.Unknown.any() ? Origins::prefer(Left.Origin, Right.Origin) : 0;
    for (unsigned Column = Corner.Column; Column < Corner.Column + Part.Columns; ++Column) {
      if (Origin)
        blameUnknownWords(W, Memory, Corner.Lane, Column, Part.Rows, Origin);
      if (W.M->TracksApproximations)
        W.M->Approximations.markRange(W, Memory.Cells, TensorMemory::offsetOf(Corner.Lane, Column),
                                      size_t{4} * Part.Rows, !IsExact);
    }
    return true;
  }

  const Form How;
  /// The members that follow read it in their order.
  OperandReader Operands;
  const TensorAddress D;
  const uint64_t A, B;
  const Description Shape;
  const TensorAddress ScalesOfA, ScalesOfB;
  float Weight = 0;
};

void multiply(Warp &W, const Instruction &I, LaneMask Lanes) {
  for (unsigned Lane : LanesOf(areKnown(W, I.listedSources(), Lanes) ? Lanes : 0))
    if (!TensorProduct(W, I, Lane, std::bit_cast<Form>(I.Immediate)).run())
      return;
}

/// A `tcgen05.cp`'s `Immediate`. Each 32 lanes get the 32 rows that `Quarters` names.
struct alignas(8) CopyForm {
  bool InPairs;
  uint8_t Rows, RowBytes;
  std::array<uint8_t, 4> Quarters;
  /// The elements to spread out to a byte each, unless they are bytes.
  Element Packed;
};

class TensorMemoryCopy : Issue {
public:
  TensorMemoryCopy(Warp &W, unsigned Lane, CopyForm How) : Issue(W, Lane, How.InPairs), How(How) {}

  bool run(TensorAddress To, uint64_t Descriptor) {
    return !Ctas.empty() && all_of(Ctas, [&](Cta *Host) { return copy(*Host, To, Descriptor); });
  }

private:
  bool copy(Cta &Host, TensorAddress To, uint64_t Descriptor) {
    TensorMemory &Memory = TensorMemory::of(*W.M, Host);
    PackedFactor Rows({How.Packed, Packing::Padded}, How.Rows, How.RowBytes);
    if (!readShared(Host, Descriptor, 0, How.Rows, Rows) ||
        !touch(Memory, To, TensorMemory::Lanes, How.RowBytes / 4, /*Writes=*/true))
      return false;
    auto WordOf = [&](const uint8_t *Bytes, size_t First) {
      uint32_t Word = 0;
      for (unsigned Byte = 0; Byte < 4; ++Byte)
        Word |= Rows.Format.bitsAt(Bytes, First + Byte)
                << (8 * Byte + (How.Packed == Element::E2M1 ? 2 : 0));
      return Word;
    };
    for (unsigned Column = 0; Column < How.RowBytes / 4U; ++Column) {
      for (unsigned Each = 0; Each < TensorMemory::Lanes; ++Each) {
        const size_t First =
            (How.Quarters[Each / WarpSize] * WarpSize + Each % WarpSize) * How.RowBytes +
            4 * Column;
        writeDatum(W, {.In = &Memory.Cells}, Lane, TensorMemory::offsetOf(Each, To.Column + Column),
                   4,
                   {WordOf(Rows.Data.data(), First),
                    Rows.Origin ? WordOf(Rows.Unknown.data(), First) : 0, Rows.Origin});
      }
      W.M->Approximations.markRange(W, Memory.Cells, TensorMemory::offsetOf(0, To.Column + Column),
                                    TensorMemory::ColumnBytes, Rows.IsApproximate);
    }
    return true;
  }

  const CopyForm How;
};

void copy(Warp &W, const Instruction &I, LaneMask Lanes) {
  for (unsigned Lane : LanesOf(areKnown(W, I.listedSources(), Lanes) ? Lanes : 0)) {
    OperandReader Operands(W, I, Lane);
    const TensorAddress To(Operands.address());
    if (!TensorMemoryCopy(W, Lane, std::bit_cast<CopyForm>(I.Immediate)).run(To, Operands.value()))
      return;
  }
}

} // namespace

void decodeTensorProduct(Decoder &D) {
  D.beginWork(Work::TensorProduct);
  D.Parent.M.UsesTensorCores = true;
  Form How{
      .Is = static_cast<Kind>(D.requireOneOf({"kind::f16", "kind::tf32", "kind::f8f6f4", "kind::i8",
                                              "kind::mxf8f6f4", "kind::mxf4", "kind::mxf4nvf4"})),
      .InPairs = takeCtaGroup(D)};
  // A collector may keep A for the next product, which must then name the same.
  D.dropModifiersIf([](StringRef Modifier) { return Modifier.starts_with("collector::a::"); });
  D.require(D.take("block_scale") == (How.Is >= Kind::ScaledF8F6F4));
  if (How.Is >= Kind::ScaledF8F6F4) {
    const uint8_t PerBlockOf32 = How.Is == Kind::ScaledF8F6F4 ? 1 : 2;
    How.NumScales =
        std::array<uint8_t, 5>{PerBlockOf32, 1, 2, 4,
                               4}[D.takeOneOf({"block32", "scale_vec::1X", "scale_vec::2X",
                                               "scale_vec::4X", "block16"})
                                      .value_or(0)];
  }
  D.listedAddress(Space::Shared);
  How.HasTensorA = D.isAtAddress();
  How.HasTensorA ? D.listedAddress(Space::Shared) : D.source(Type::B64);
  D.source(Type::B64);
  D.source(Type::B32);
  for (unsigned Each = 0; Each < (How.NumScales ? 2 : 0); ++Each)
    D.listedAddress(Space::Shared);
  How.NumMasks = std::min(D.listLength(), 8U);
  if (How.NumMasks)
    D.sources(Type::B32, How.NumMasks);
  D.source(Type::Pred);
  How.InputShift = D.operandsLeft() ? D.integer() : 0;
  D.I.Immediate = std::bit_cast<int64_t>(How);
  D.I.Run = multiply;
}

void decodeCopyToTensorMemory(Decoder &D) {
  D.beginWork(Work::TensorCopy);
  CopyForm How{takeCtaGroup(D), 128, 16, {0, 1, 2, 3}, Element::U8};
  if (D.take("128x256b")) {
    How.RowBytes = 32;
  } else if (D.take("64x128b")) {
    How.Rows = 64;
    How.Quarters = D.requireOneOf({"warpx2::02_13", "warpx2::01_23"})
                       ? std::array<uint8_t, 4>{0, 0, 1, 1}
                       : std::array<uint8_t, 4>{0, 1, 0, 1};
  } else if (!D.take("128x128b")) {
    D.require(D.take("32x128b") && D.take("warpx4"));
    How.Rows = 32;
    How.Quarters = {};
  }
  if (D.take("b8x16"))
    How.Packed = D.requireOneOf({"b4x16_p64", "b6x16_p32"}) ? Element::E2M3 : Element::E2M1;
  D.listedAddress(Space::Shared);
  D.source(Type::B64);
  D.I.Immediate = std::bit_cast<int64_t>(How);
  D.I.Run = copy;
}

} // namespace lanesmith::sim
