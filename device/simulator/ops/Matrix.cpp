// Moving 8x8 matrices of 16-bit elements. Lane 4R+C holds elements 2C and 2C+1 of row R, or of
// column R if the matrix is transposed; each access is charged to the lane that holds the element.

#include "device/simulator/machine/Banks.h"
#include "device/simulator/machine/Transfer.h"
#include "device/simulator/ops/Lanewise.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr unsigned Rows = 8, RowBytes = 16;

bool requireWholeWarp(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (Lanes == AllLanes)
    return true;
  W.M->Reports.barrierError("a matrix instruction runs in a warp that has fewer than 32 lanes",
                            {{W.site(), W.Id, Lanes}});
  for (Operand Result : I.results())
    W.at(Result)->setKnown({}, Lanes);
  return false;
}

/// The rows that are in the CTA's shared memory, by the lanes that give their addresses.
Target findRows(Warp &W, const Instruction &I, unsigned NumMatrices) {
  Target Found{};
  forEachTarget(W, I, maskTrailingOnes<LaneMask>(Rows * NumMatrices), RowBytes,
                [&](const Target &T) {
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

/// Where each lane's word of a matrix is; if `Transposed`, where the given half of it is.
Target elementsOf(const Target &AllRows, unsigned Matrix, bool Transposed, unsigned Half) {
  auto Row = [=](unsigned Lane) {
    return Rows * Matrix + (Transposed ? Lane % 4 * 2 + Half : Lane / 4);
  };
  Target T = AllRows;
  T.Lanes = lanesWhere([&](unsigned Lane) { return AllRows.Lanes >> Row(Lane) & 1; });
  T.Offsets = planeOf([&](unsigned Lane) {
    return AllRows.Offsets[Row(Lane)] + (Transposed ? Lane / 4 * 2 : Lane % 4 * 4);
  });
  return T;
}

Datum halfOf(const Register &R, unsigned Lane, unsigned Half) {
  uint32_t Unknown = R.unknown(Lane) >> (16 * Half) & 0xFFFF;
  return {R.Value[Lane] >> (16 * Half) & 0xFFFF, Unknown, Unknown ? R.Origin[Lane] : 0};
}

Datum joinHalves(const Datum &Low, const Datum &High) {
  return {Low.Value | High.Value << 16, Low.Unknown | High.Unknown << 16,
          Origins::prefer(Low.Origin, High.Origin)};
}

void loadMatrices(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!requireWholeWarp(W, I, Lanes))
    return;
  Target AllRows = findRows(W, I, I.NumResults);
  bool Transposed = I.Mods.Variant;
  for (auto [Matrix, Result] : enumerate(I.results())) {
    Register *Parts = Transposed ? W.M->Staging.data() : W.at(Result);
    for (unsigned Half = 0; Half <= unsigned{Transposed}; ++Half) {
      Register *Part = &Parts[Half];
      Part->setKnown({}, AllLanes);
      if (Target T = elementsOf(AllRows, Matrix, Transposed, Half); T.Lanes)
        loadWords(W, T, I.Memory.Bytes, &Part);
    }
    for (unsigned Lane : LanesOf(Transposed ? AllLanes : 0))
      W.write(Result, Lane, joinHalves(halfOf(Parts[0], Lane, 0), halfOf(Parts[1], Lane, 0)));
  }
}

void storeMatrices(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!requireWholeWarp(W, I, Lanes))
    return;
  ArrayRef<Operand> Matrices = I.sources().drop_front().drop_back();
  Target AllRows = findRows(W, I, Matrices.size());
  bool Transposed = I.Mods.Variant;
  for (auto [Matrix, Source] : enumerate(Matrices)) {
    Register Part = *W.at(Source);
    const Register *Word = &Part;
    for (unsigned Half = 0; Half <= unsigned{Transposed}; ++Half) {
      if (Target T = elementsOf(AllRows, Matrix, Transposed, Half); T.Lanes)
        storeWords(W, T, I.Memory.Bytes, &Word);
      for (Plane *Words : {&Part.Value, &Part.Unknown})
        *Words = planeOf([&](unsigned Lane) { return (*Words)[Lane] >> 16; });
    }
  }
}

void transpose(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!requireWholeWarp(W, I, Lanes))
    return;
  Register From = *W.at(I.source(0));
  auto At = [&](unsigned Row, unsigned Column) {
    return halfOf(From, 4 * Row + Column / 2, Column % 2);
  };
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    W.write(I.result(), Lane,
            joinHalves(At(Lane % 4 * 2, Lane / 4), At(Lane % 4 * 2 + 1, Lane / 4)));
}

void takeMatrixModifiers(Decoder &D) {
  D.require(D.take("sync") && D.take("aligned") && D.take("m8n8"));
  D.takeType({Type::B16});
  D.I.Mods.Variant = D.take("trans");
}

template <bool IsStore>
void decodeTransfer(Decoder &D) {
  takeMatrixModifiers(D);
  unsigned Count = 1U << D.requireOneOf({"x1", "x2", "x4"});
  D.I.Memory = {.In = D.takeSpace(),
                .Bytes = static_cast<uint8_t>(D.I.Mods.Variant ? 2 : 4),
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
  takeMatrixModifiers(D);
  D.require(D.I.Mods.Variant);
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
