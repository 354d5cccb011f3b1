#include "device/simulator/ops/tensor/Fragments.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr unsigned Side = 8, PieceBytes = 16;

using Loose [[gnu::vector_size(32), gnu::may_alias, gnu::aligned(4)]] = uint32_t;

/// Lane `4 * Row + N` holds columns `2 * N` and `2 * N + 1` of a square, one in each plane.
template <bool Gathers>
[[gnu::always_inline]] inline void moveSquare(Plane &Even, Plane &Odd, uint32_t *Corner,
                                              size_t Stride) {
  for (size_t Pair = 0; Pair < Side / 2; ++Pair) {
    Quarter &Low = reinterpret_cast<Quarter *>(&Even)[Pair],
            &High = reinterpret_cast<Quarter *>(&Odd)[Pair];
    Loose &Upper = *reinterpret_cast<Loose *>(Corner + 2 * Pair * Stride),
          &Lower = *reinterpret_cast<Loose *>(Corner + (2 * Pair + 1) * Stride);
    if (Gathers) {
      Upper = __builtin_shufflevector(Low, High, 0, 8, 1, 9, 2, 10, 3, 11);
      Lower = __builtin_shufflevector(Low, High, 4, 12, 5, 13, 6, 14, 7, 15);
    } else {
      Low = __builtin_shufflevector(Upper, Lower, 0, 2, 4, 6, 8, 10, 12, 14);
      High = __builtin_shufflevector(Upper, Lower, 1, 3, 5, 7, 9, 11, 13, 15);
    }
  }
}

/// One plane of each of some registers, and the matrix that they stand for.
struct Exchange {
  const Warp &W;
  ArrayRef<Operand> Registers;
  Plane Register::*Which;
  uint32_t *Words;
  unsigned Rows, Columns;
  bool AreHalves;
};

template <bool Gathers>
[[gnu::always_inline]] inline void exchange(const Exchange *E) {
  const Operand *Next = E->Registers.begin();
  for (size_t Column = 0; Column < E->Columns; Column += Side)
    for (size_t Row = 0; Row < E->Rows; Row += Side) {
      uint32_t *Corner = E->Words + Row * E->Columns + Column;
      Plane &First = E->W.at(*Next++)->*E->Which;
      if (!E->AreHalves) {
        moveSquare<Gathers>(First, E->W.at(*Next++)->*E->Which, Corner, E->Columns);
        continue;
      }
      Plane Even = planeOf([&](unsigned Lane) { return First[Lane] & 0xFFFF; }),
            Odd = planeOf([&](unsigned Lane) { return First[Lane] >> 16; });
      moveSquare<Gathers>(Even, Odd, Corner, E->Columns);
      if (!Gathers)
        First = planeOf([&](unsigned Lane) { return (Even[Lane] & 0xFFFF) | Odd[Lane] << 16; });
    }
}

template <bool Gathers>
void run(const Exchange &E) {
  E.W.M->HostVectors ? withHostVectors<exchange<Gathers>>(&E) : exchange<Gathers>(&E);
}

OriginId originIn(const Register &R) {
  OriginId Blamed = 0;
  for (unsigned Lane : LanesOf(R.Tainted))
    Blamed = Origins::prefer(Blamed, R.Unknown[Lane] ? R.Origin[Lane] : 0);
  return Blamed;
}

} // namespace

std::optional<ProductShape> parseShape(StringRef Modifier) {
  ProductShape Shape{};
  const bool Fits = Modifier.consume_front("m") && !Modifier.consumeInteger(10, Shape.M) &&
                    Modifier.consume_front("n") && !Modifier.consumeInteger(10, Shape.N) &&
                    Modifier.consume_front("k") && !Modifier.getAsInteger(10, Shape.K);
  return Fits ? std::optional(Shape) : std::nullopt;
}

Accumulator takeAccumulator(Decoder &D) {
  return static_cast<Accumulator>(D.requireOneOf({"f32", "f16", "s32"}));
}

Element takeElement(Decoder &D) {
  const std::optional<Element> Found = D.takeParsed(parseElement);
  D.require(Found.has_value());
  return Found.value_or(Element::F16);
}

bool requireWholeWarp(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (Lanes == AllLanes)
    return true;
  W.M->Reports.barrierError("a matrix instruction runs in a warp that has fewer than 32 lanes",
                            {{W.site(), W.Id, Lanes}});
  for (ArrayRef<Operand> Results : {I.results(), I.listedResults()})
    for (Operand Result : Results)
      W.at(Result)->setKnown({}, Lanes);
  return false;
}

void gatherFactor(const Warp &W, ArrayRef<Operand> Registers, PackedFactor &Into) {
  const size_t Pitch = Into.size() / Into.Extent;
  size_t FirstRow = 0, Skip = 0;
  for (Operand Op : Registers) {
    const Register &R = *W.at(Op);
    auto Place = [&](const Plane &Words, uint8_t *Bytes) {
      for (size_t Row = 0; Row < Side; ++Row)
        std::memcpy(Bytes + (FirstRow + Row) * Pitch + Skip, &Words[4 * Row], PieceBytes);
    };
    Place(R.Value, Into.Data.data());
    if (OriginId Origin = R.Tainted ? originIn(R) : 0)
      Place(R.unknownPlane(), Into.unknownBits(Origin));
    Into.IsApproximate |= W.M->TracksApproximations && R.Approximate;
    FirstRow = FirstRow + Side == Into.Extent ? 0 : FirstRow + Side;
    Skip += FirstRow == 0 ? PieceBytes : 0;
  }
}

RegisterSums::RegisterSums(Warp &W, ArrayRef<Operand> Registers, unsigned Rows, unsigned Columns,
                           Sums How)
    : W(W), Rows(Rows), Columns(Columns), Own(How) {
  Own.Words = Words.data();
  Own.Unknown = nullptr;
  Own.Stride = Columns;
  if (Own.Weight == 0)
    return;
  const bool AreHalves = Own.Type == Accumulator::F16;
  run<true>({W, Registers, &Register::Value, Words.data(), Rows, Columns, AreHalves});
  for (Operand Op : Registers) {
    Origin = W.at(Op)->Tainted ? Origins::prefer(Origin, originIn(*W.at(Op))) : Origin;
    IsApproximate |= W.at(Op)->Approximate != 0;
  }
  if (!Origin)
    return;
  for (Operand Op : Registers)
    W.at(Op)->Unknown = W.at(Op)->unknownPlane();
  Own.Unknown = Unknown.data();
  run<true>({W, Registers, &Register::Unknown, Unknown.data(), Rows, Columns, AreHalves});
}

void RegisterSums::add(const Factor &Left, const Factor &Right) {
  Origin = Origins::prefer(Origin, Origins::prefer(Left.Origin, Right.Origin));
  if (Origin && !Own.Unknown) {
    Own.Unknown = Unknown.data();
    std::fill_n(Own.Unknown, Rows * Columns, 0);
  }
  IsApproximate |= !accumulate(*W.M, Left, Right, Own);
}

void RegisterSums::scatter(ArrayRef<Operand> Registers) const {
  const bool AreHalves = Own.Type == Accumulator::F16;
  run<false>({W, Registers, &Register::Value, Own.Words, Rows, Columns, AreHalves});
  if (Own.Unknown)
    run<false>({W, Registers, &Register::Unknown, Own.Unknown, Rows, Columns, AreHalves});
  for (Operand Op : Registers) {
    Register &R = *W.at(Op);
    R.Tainted = 0;
    R.Approximate = W.M->TracksApproximations && IsApproximate ? AllLanes : 0;
    if (Own.Unknown)
      R.setUnknown(R.Unknown, splat(Origin), AllLanes);
  }
}

} // namespace lanesmith::sim
