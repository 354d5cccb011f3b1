// Moving matrices between registers and rows of 16 bytes. Each access is charged to the lane that
// holds the element, except that in a kernel with products the whole warp loads each row.

#include "device/simulator/machine/Banks.h"
#include "device/simulator/machine/Ranges.h"
#include "device/simulator/machine/Transfer.h"
#include "device/simulator/ops/Lanewise.h"
#include "device/simulator/ops/tensor/Fragments.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// Each register of an instruction stands for this many rows.
constexpr unsigned Rows = 8, RowBytes = 16;

/// The rows that are in the CTA's shared memory, by the lanes that give their addresses.
LaneAccesses findRows(Warp &W, const Instruction &I, unsigned NumWords) {
  LaneAccesses Found{};
  forEachWindow(W, I, maskTrailingOnes<LaneMask>(Rows * NumWords), RowBytes,
                [&](const LaneAccesses &T) {
                  if (T.In != &W.Block->Shared)
                    return W.M->Reports.badAccess(
                        "of a matrix outside the CTA's shared memory", {W.site(), W.Id, T.Lanes},
                        toGeneric(T.Start + T.Offsets[firstLane(T.Lanes)], I.Memory.In));
                  static_cast<Window &>(Found) = T;
                  Found.Lanes |= T.Lanes;
                  assign(Found.Offsets, T.Offsets, T.Lanes);
                });
  if (Found.Lanes)
    countWavefronts(W.M->Counts, Found, RowBytes);
  return Found;
}

struct Place {
  unsigned Row, Byte;
};

/// A register's word moves whole or, if the matrix is transposed, as one part for each element.
Place placeOf(const Instruction &I, unsigned Word, unsigned Part, unsigned Lane) {
  unsigned Group = Lane / 4, Member = Lane % 4;
  if (I.Memory.Bytes == 4)
    return {Rows * Word + Group, 4 * Member};
  if (I.Memory.Bytes == 2)
    return {Rows * Word + 2 * Member + Part, 2 * Group};
  if (I.Memory.Writes) // m16n8
    return {Rows * Word + 2 * Member + Part % 2, Group + 8 * (Part / 2)};
  return {2 * Rows * (Word / 2) + 4 * Member + Part, Group + 8 * (Word % 2)}; // m16n16
}

LaneAccesses elementsOf(const LaneAccesses &AllRows, const Instruction &I, unsigned Word,
                        unsigned Part) {
  LaneAccesses T = AllRows;
  T.Lanes = lanesWhere(
      [&](unsigned Lane) { return AllRows.Lanes >> placeOf(I, Word, Part, Lane).Row & 1; });
  T.Offsets = planeOf([&](unsigned Lane) {
    Place At = placeOf(I, Word, Part, Lane);
    return AllRows.Offsets[At.Row] + At.Byte;
  });
  return T;
}

Datum partOf(const Register &R, unsigned Lane, unsigned Shift, unsigned Width) {
  auto Mask = maskTrailingOnes<uint32_t>(Width);
  uint32_t Unknown = R.unknown(Lane) >> Shift & Mask;
  return {R.Value[Lane] >> Shift & Mask, Unknown, Unknown ? R.Origin[Lane] : 0};
}

Datum join(const Datum &Low, const Datum &High, unsigned Shift) {
  return {Low.Value | High.Value << Shift, Low.Unknown | High.Unknown << Shift,
          Origins::prefer(Low.Origin, High.Origin)};
}

/// Checks the rows of 16-bit elements as wholes. False if they have to be loaded by element.
bool loadByRow(Warp &W, const Instruction &I, const LaneAccesses &AllRows) {
  const ArrayRef<uint32_t> Offsets =
      ArrayRef<uint32_t>(AllRows.Offsets).take_front(size_t{Rows} * I.NumResults);
  const Region &R = W.Block->Shared;
  if (!W.M->Code->UsesTensorCores || I.Memory.Bytes == 1 ||
      AllRows.Lanes != maskTrailingOnes<LaneMask>(Offsets.size()) ||
      any_of(Offsets, [&](uint32_t Offset) {
        return readAt<uint64_t>(&R.Unknown[Offset]) | readAt<uint64_t>(&R.Unknown[Offset + 8]);
      }))
    return false;
  RangeChecker(W, W.Block->Shared, {AllLanes, W.site()}).readPieces(Offsets, RowBytes, AllLanes);
  using Halves [[gnu::vector_size(RowBytes)]] = uint16_t;
  for (auto [Word, Result] : enumerate(I.results())) {
    std::array<Halves, Rows> Square, Next;
    for (unsigned Row = 0; Row < Rows; ++Row)
      Square[Row] = readAt<Halves>(&R.Data[Offsets[Rows * Word + Row]]);
    // Interleaving its halves three times transposes it.
    for (unsigned Round = 0; Round < (I.Memory.Bytes == 2 ? 3 : 0); ++Round, Square = Next)
      for (size_t Row = 0; Row < Rows / 2; ++Row) {
        Next[2 * Row] =
            __builtin_shufflevector(Square[Row], Square[Row + 4], 0, 8, 1, 9, 2, 10, 3, 11);
        Next[2 * Row + 1] =
            __builtin_shufflevector(Square[Row], Square[Row + 4], 4, 12, 5, 13, 6, 14, 7, 15);
      }
    W.at(Result)->setKnown(std::bit_cast<Plane>(Square), AllLanes);
  }
  return true;
}

void loadMatrices(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!requireWholeWarp(W, I, Lanes))
    return;
  LaneAccesses AllRows = findRows(W, I, I.NumResults);
  if (loadByRow(W, I, AllRows))
    return;
  const unsigned NumParts = 4 / I.Memory.Bytes, Width = 8 * I.Memory.Bytes;
  for (auto [Word, Result] : enumerate(I.results())) {
    Register *Parts = NumParts > 1 ? W.M->Staging.data() : W.at(Result);
    for (unsigned Index = 0; Index < NumParts; ++Index) {
      Register *Part = &Parts[Index];
      Part->setKnown({}, AllLanes);
      if (LaneAccesses T = elementsOf(AllRows, I, Word, Index); T.Lanes)
        loadWords(W, T, I.Memory.Bytes, &Part);
    }
    for (unsigned Lane : LanesOf(NumParts > 1 ? AllLanes : 0)) {
      Datum Whole = partOf(Parts[0], Lane, 0, Width);
      for (unsigned Index = 1; Index < NumParts; ++Index)
        Whole = join(Whole, partOf(Parts[Index], Lane, 0, Width), Index * Width);
      W.write(Result, Lane, Whole);
    }
  }
}

void storeMatrices(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!requireWholeWarp(W, I, Lanes))
    return;
  ArrayRef<Operand> Words = I.sources().drop_front().drop_back();
  LaneAccesses AllRows = findRows(W, I, Words.size());
  for (auto [Word, Source] : enumerate(Words)) {
    Register Rest = *W.at(Source);
    const Register *Part = &Rest;
    for (unsigned Index = 0; Index < 4U / I.Memory.Bytes; ++Index) {
      if (LaneAccesses T = elementsOf(AllRows, I, Word, Index); T.Lanes)
        storeWords(W, T, I.Memory.Bytes, &Part);
      for (Plane *Bits : {&Rest.Value, &Rest.Unknown})
        *Bits = planeOf([&](unsigned Lane) {
          return static_cast<uint32_t>(uint64_t{(*Bits)[Lane]} >> 8 * I.Memory.Bytes);
        });
    }
  }
}

void transpose(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!requireWholeWarp(W, I, Lanes))
    return;
  Register From = *W.at(I.source(0));
  auto At = [&](unsigned Row, unsigned Column) {
    return partOf(From, 4 * Row + Column / 2, Column % 2 * 16, 16);
  };
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    W.write(I.result(), Lane, join(At(Lane % 4 * 2, Lane / 4), At(Lane % 4 * 2 + 1, Lane / 4), 16));
}

template <bool IsStore>
void decodeTransfer(Decoder &D) {
  D.require(D.take("sync") && D.take("aligned"));
  const bool Transposed = D.take("trans"), OfBytes = D.take(IsStore ? "m16n8" : "m16n16");
  D.require(OfBytes ? Transposed : D.take("m8n8"));
  D.takeType({OfBytes ? Type::B8 : Type::B16});
  const unsigned Count = (OfBytes && !IsStore ? 2U : 1U) << D.requireOneOf({"x1", "x2", "x4"});
  D.require(Count <= 4);
  const unsigned ElementBytes = OfBytes ? 1 : 2;
  D.I.Memory = {.In = D.takeSpace(),
                .Bytes = static_cast<uint8_t>(Transposed ? ElementBytes : 4),
                .Reads = !IsStore,
                .Writes = IsStore};
  if (!IsStore)
    D.results(Type::B32, Count);
  D.address();
  if (IsStore)
    D.sources(Type::B32, Count);
  D.meetAsWarp(IsStore ? storeMatrices : loadMatrices, /*Aligned=*/true);
}

void decodeTranspose(Decoder &D) {
  D.require(D.take("sync") && D.take("aligned") && D.take("m8n8") && D.take("trans"));
  D.takeType({Type::B16});
  D.operands(1);
  D.meetAsWarp(transpose, /*Aligned=*/true);
}

constexpr Opcode Opcodes[] = {
    {"ldmatrix", decodeTransfer<false>},
    {"stmatrix", decodeTransfer<true>},
    {"movmatrix", decodeTranspose},
};

} // namespace

ArrayRef<Opcode> matrixOpcodes() { return Opcodes; }

} // namespace lanesmith::sim
