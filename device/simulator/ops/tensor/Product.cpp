#include "device/simulator/ops/tensor/Product.h"

#include "device/simulator/ops/HostFloat.h"
#include "device/simulator/ops/tensor/Terms.h"

#include <cmath>

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr unsigned Side = 8;
using Floats [[gnu::vector_size(32), gnu::may_alias, gnu::aligned(4)]] = float;
using Halves [[gnu::vector_size(16), gnu::may_alias, gnu::aligned(2)]] = _Float16;
using Shorts [[gnu::vector_size(16), gnu::may_alias, gnu::aligned(2)]] = uint16_t;

template <auto Body, class... Parameters>
void onVectors(const Machine &M, Parameters... Arguments) {
  M.HostVectors ? withHostVectors<Body, Parameters...>(Arguments...) : Body(Arguments...);
}

[[gnu::always_inline]] inline void decode(const PackedFactor *From, float *Values) {
  const size_t Count = size_t{From->Extent} * From->Depth;
  const uint8_t *Data = From->Data.data();
  auto *Vectors = reinterpret_cast<Floats *>(Values);
  auto *Words = reinterpret_cast<Quarter *>(Values);
  const Encoding Format = From->Format;
  if (Format.Type == Element::F16) {
    for (size_t Index = 0; Index < Count / Side; ++Index)
      Vectors[Index] =
          __builtin_convertvector(reinterpret_cast<const Halves *>(Data)[Index], Floats);
  } else if (Format.Type == Element::BF16) {
    for (size_t Index = 0; Index < Count / Side; ++Index)
      Words[Index] = __builtin_convertvector(reinterpret_cast<const Shorts *>(Data)[Index], Quarter)
                     << 16;
  } else if (Format.Type == Element::TF32) {
    for (size_t Index = 0; Index < Count / Side; ++Index)
      Words[Index] = reinterpret_cast<const Quarter *>(Data)[Index] & ~0x1FFFU;
  } else {
    const float *Table = valuesOf(Format.Type);
    const bool AreBytes = bitsOf(Format.Type) == 8;
    for (size_t Index = 0; Index < Count; ++Index)
      Values[Index] = Table[AreBytes ? Data[Index] : Format.bitsAt(Data, Index)];
  }
}

/// From `Rows` runs of `Columns`. Interleaving the halves of a square three times transposes it.
[[gnu::always_inline]] inline void transpose(const float *From, float *To, unsigned Rows,
                                             unsigned Columns) {
  if (Columns % Side != 0) {
    for (size_t Index = 0; Index < size_t{Rows} * Columns; ++Index)
      To[Index % Columns * Rows + Index / Columns] = From[Index];
    return;
  }
  for (size_t Row = 0; Row < Rows; Row += Side)
    for (size_t Column = 0; Column < Columns; Column += Side) {
      Floats Old[Side], New[Side];
      for (size_t Index = 0; Index < Side; ++Index)
        Old[Index] = *reinterpret_cast<const Floats *>(From + (Row + Index) * Columns + Column);
      for (unsigned Round = 0; Round < 3; ++Round) {
        for (size_t Index = 0; Index < Side / 2; ++Index) {
          New[2 * Index] =
              __builtin_shufflevector(Old[Index], Old[Index + 4], 0, 8, 1, 9, 2, 10, 3, 11);
          New[2 * Index + 1] =
              __builtin_shufflevector(Old[Index], Old[Index + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
        std::memcpy(Old, New, sizeof(Old));
      }
      for (size_t Index = 0; Index < Side; ++Index)
        *reinterpret_cast<Floats *>(To + (Column + Index) * Rows + Row) = Old[Index];
    }
}

/// Some steps of the depth, added to floats.
struct Pass {
  FactorPart Left, Right;
  unsigned FirstStep, Steps;
  uint32_t *Words;
  size_t Stride;
};

[[gnu::always_inline]] inline void multiply(const Pass *Work) {
  const Factor &A = Work->Left.Of, &B = Work->Right.Of;
  const size_t RowStride = A.IsTransposed ? 1 : A.Depth, StepStride = A.IsTransposed ? A.Extent : 1;
  for (size_t Row = 0; Row < Work->Left.Count; Row += Side)
    for (size_t Column = 0; Column < Work->Right.Count; Column += Side) {
      uint32_t *Corner = Work->Words + Row * Work->Stride + Column;
      Floats Square[Side];
      for (size_t Index = 0; Index < Side; ++Index)
        Square[Index] = *reinterpret_cast<const Floats *>(Corner + Index * Work->Stride);
      const float *Left =
          &A.Values[(Work->Left.First + Row) * RowStride + Work->FirstStep * StepStride];
      const float *Right =
          &B.Values[size_t{Work->FirstStep} * B.Extent + Work->Right.First + Column];
      for (size_t Step = 0; Step < Work->Steps; ++Step, Left += StepStride, Right += B.Extent)
        for (size_t Index = 0; Index < Side; ++Index)
          for (size_t Lane = 0; Lane < Side; ++Lane)
            Square[Index][Lane] =
                std::fma(Left[Index * RowStride], Right[Lane], Square[Index][Lane]);
      for (size_t Index = 0; Index < Side; ++Index) {
        // NOLINTNEXTLINE(misc-redundant-expression): only a NaN differs from itself.
        const auto IsNan = reinterpret_cast<Quarter>(Square[Index] != Square[Index]);
        const Quarter Canonical = (reinterpret_cast<Quarter>(Square[Index]) & ~IsNan) | IsNan >> 1;
        std::memcpy(Corner + Index * Work->Stride, &Canonical, sizeof(Canonical));
      }
    }
}

/// The sums of some steps alone.
std::vector<uint32_t> partialSums(const Machine &M, FactorPart Left, FactorPart Right,
                                  unsigned FirstStep, unsigned Steps) {
  std::vector<uint32_t> Words(size_t{Left.Count} * Right.Count);
  const Pass Work{Left, Right, FirstStep, Steps, Words.data(), Right.Count};
  onVectors<multiply>(M, &Work);
  return Words;
}

template <class Visitor>
void forEachSum(FactorPart Left, FactorPart Right, const Sums &Into, Visitor Visit) {
  for (unsigned Row = 0; Row < Left.Count; ++Row)
    for (unsigned Column = 0; Column < Right.Count; ++Column)
      Visit(Into.Words[Row * Into.Stride + Column], Row, Column);
}

SmallVector<Terms> termsOf(FactorPart Part) {
  SmallVector<Terms> All(Part.Count);
  const Factor &F = Part.Of;
  for (auto [Index, Each] : enumerate(All))
    for (unsigned Step = 0; Step < F.Depth; ++Step)
      Each.add(double{F.at(Part.First + Index, Step)} *
               (F.NumScales ? F.Scales[Part.First + Index][Step * F.NumScales / F.Depth] : 1));
  return All;
}

/// The sums are floats here.
bool isExactInEveryOrder(FactorPart Left, FactorPart Right, const Sums &Into) {
  const FloatFormat Format = Into.Type == Accumulator::F16 ? Half : Single;
  const SmallVector<Terms> Rows = termsOf(Left), Columns = termsOf(Right);
  bool IsExact = !Left.Of.IsApproximate && !Right.Of.IsApproximate;
  forEachSum(Left, Right, Into, [&](uint32_t Word, unsigned Row, unsigned Column) {
    Terms Sum{Rows[Row].Unit * Columns[Column].Unit, Rows[Row].Total * Columns[Column].Greatest};
    Sum.add(std::bit_cast<float>(Word));
    IsExact &=
        Sum.fitIn(Format, std::min(Left.Of.NumScales ? Single.FractionBits + 1 : Into.Precision,
                                   Format.FractionBits + 1)) &&
        std::isfinite(Columns[Column].Total);
  });
  return IsExact;
}

void spreadUnknown(FactorPart Left, FactorPart Right, const Sums &Into) {
  const uint32_t Kept = Into.Weight == 0 ? 0 : Into.Type == Accumulator::F16 ? 0xFFFF : ~0U;
  const bool InFactors = Left.Of.Unknown.any() || Right.Of.Unknown.any();
  for (unsigned Row = 0; Row < Left.Count; ++Row) {
    uint32_t *Bits = Into.Unknown + Row * Into.Stride;
    for (unsigned Column = 0; Column < Right.Count; ++Column)
      Bits[Column] = Bits[Column] & Kept ? ~0U : 0;
    for (unsigned Column = 0; Column < (InFactors ? Right.Count : 0); ++Column)
      Bits[Column] |=
          Left.Of.Unknown[Left.First + Row] || Right.Of.Unknown[Right.First + Column] ? ~0U : 0;
  }
}

} // namespace

Factor::Factor(const Machine &M, const PackedFactor &From, bool MustBeTransposed)
    : Extent(From.Extent), Depth(From.Depth), IsTransposed(From.IsTransposed || MustBeTransposed),
      Origin(From.Origin), IsApproximate(From.IsApproximate) {
  if (IsTransposed == From.IsTransposed) {
    onVectors<decode>(M, &From, Values.data());
  } else {
    alignas(32) decltype(Values) Runs;
    onVectors<decode>(M, &From, Runs.data());
    onVectors<transpose>(M, static_cast<const float *>(Runs.data()), Values.data(), Extent, Depth);
  }
  for (unsigned Index = 0; Index < (Origin ? Extent * Depth : 0); ++Index)
    if (From.Format.bitsAt(From.Unknown.data(), Index))
      Unknown.set(From.IsTransposed ? Index % Extent : Index / Depth);
  for (unsigned Index = 0; Index < (M.TracksApproximations ? Extent * Depth : 0); ++Index)
    IsApproximate |= mayBeAltered(From.Format.Type, From.Format.bitsAt(From.Data.data(), Index));
}

void Factor::negate() {
  for (float &Value : MutableArrayRef(Values).take_front(size_t{Extent} * Depth))
    Value = -Value;
}

void Factor::setScales(unsigned Index, const Datum &Bits, bool AreUe4m3) {
  for (unsigned Block = 0; Block < NumScales; ++Block)
    Scales[Index][Block] = scaleOf(Bits.Value >> 8 * Block, AreUe4m3);
  if (Bits.Unknown & maxUIntN(8 * NumScales)) {
    Unknown.set(Index);
    Origin = Origins::prefer(Origin, Bits.Origin);
  }
}

bool accumulate(const Machine &M, FactorPart Left, FactorPart Right, const Sums &Into) {
  const unsigned Depth = Left.Of.Depth;
  auto Update = [&](auto Compute) {
    forEachSum(Left, Right, Into, [&](uint32_t &Word, unsigned Row, unsigned Column) {
      Word = Compute(Word, Row, Column);
    });
  };
  if (Into.Unknown)
    spreadUnknown(Left, Right, Into);
  if (Into.Weight == 0)
    Update([](auto...) { return 0; });

  // One instruction's products of integers add up to less than 2^24, so floats hold them.
  if (Into.Type == Accumulator::S32) {
    const std::vector<uint32_t> Added = partialSums(M, Left, Right, 0, Depth);
    Update([&](int32_t Old, unsigned Row, unsigned Column) {
      const int64_t Sum =
          Old + static_cast<int64_t>(std::bit_cast<float>(Added[Row * Right.Count + Column]));
      return Into.Saturates ? std::clamp<int64_t>(Sum, INT32_MIN, INT32_MAX) : Sum;
    });
    return !Left.Of.IsApproximate && !Right.Of.IsApproximate;
  }

  if (Into.Type == Accumulator::F16)
    Update([](uint16_t Old, auto...) { return std::bit_cast<uint32_t>(HostHalf::decode(Old)); });
  if (Into.Weight != 0 && Into.Weight != 1)
    Update([&](uint32_t Old, auto...) {
      return HostSingle::encode(HostSingle::decode(Old) * Into.Weight);
    });
  const bool IsExact = !M.TracksApproximations || isExactInEveryOrder(Left, Right, Into);
  const unsigned Blocks = Left.Of.NumScales;
  if (const Pass Work{Left, Right, 0, Depth, Into.Words, Into.Stride}; Blocks == 0)
    onVectors<multiply>(M, &Work);
  // The two scales together may be within range where one alone is not.
  for (unsigned Block = 0; Block < Blocks; ++Block) {
    const std::vector<uint32_t> Added =
        partialSums(M, Left, Right, Block * Depth / Blocks, Depth / Blocks);
    Update([&](uint32_t Old, unsigned Row, unsigned Column) {
      const double Scale = double{Left.Of.Scales[Left.First + Row][Block]} *
                           Right.Of.Scales[Right.First + Column][Block];
      return HostSingle::encode(static_cast<float>(
          HostSingle::decode(Old) + Scale * HostSingle::decode(Added[Row * Right.Count + Column])));
    });
  }
  if (Into.Type == Accumulator::F16)
    Update([](uint32_t Sum, auto...) { return HostHalf::encode(HostSingle::decode(Sum)); });
  return IsExact;
}

} // namespace lanesmith::sim
