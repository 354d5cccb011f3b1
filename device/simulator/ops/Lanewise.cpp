#include "device/simulator/ops/Lanewise.h"

#include "device/simulator/state/Origins.h"

namespace lanesmith::sim {
namespace {

struct LaneSources {
  Inputs In;
  std::array<OriginId, Inputs::MaxSources> From{};
  unsigned NumUnknown = 0;

  LaneSources(const Warp &W, const Instruction &I, unsigned Lane) : In{&I} {
    for (unsigned Index = 0; Index < I.numSources(); ++Index) {
      Datum D = W.read(I.source(Index), Lane);
      In.Value[Index] = D.Value;
      In.Unknown[Index] = D.Unknown;
      From[Index] = D.Origin;
      NumUnknown += D.Unknown != 0;
    }
  }

  /// Of several unknown sources, one that would make the result unknown on its own.
  OriginId blame(uint64_t ResultMask) const {
    OriginId Any = 0, Decisive = 0;
    for (unsigned Index = 0; Index < Inputs::MaxSources; ++Index) {
      if (!In.Unknown[Index])
        continue;
      Any = Origins::prefer(Any, From[Index]);
      if (NumUnknown == 1)
        break;
      Inputs Alone{In.I, In.Result, In.Value};
      Alone.Unknown[Index] = In.Unknown[Index];
      if (In.I->UnknownBits(Alone) & ResultMask)
        Decisive = Origins::prefer(Decisive, From[Index]);
    }
    return Decisive ? Decisive : Any;
  }

  /// All of the result but its value.
  Datum unknownPart(Operand Result) const {
    uint64_t Mask = llvm::maskTrailingOnes<uint64_t>(8 * Result.Bytes);
    uint64_t Unknown = NumUnknown ? In.I->UnknownBits(In) & Mask : 0;
    return {0, Unknown, Unknown ? blame(Mask) : 0};
  }
};

/// The commonest rule, that one unknown bit spoils the whole result, for all the lanes at once.
void spoilResult(Warp &W, const Instruction &I, LaneMask Lanes) {
  Plane Blamed{};
  for (Operand Source : I.sources())
    for (unsigned Word = 0; Word <= unsigned{Source.isWide()}; ++Word) {
      const Register &R = W.at(Source)[Word];
      if (!(R.Tainted & Lanes))
        continue;
      const auto Read = llvm::maskTrailingOnes<uint32_t>(std::min(8 * Source.Bytes, 32));
      Plane Unknown = R.unknownPlane();
      Blamed = planeOf([&](unsigned Lane) {
        return Origins::prefer(Blamed[Lane], R.Origin[Lane] & truth(Unknown[Lane] & Read));
      });
    }
  const auto Written = llvm::maskTrailingOnes<uint32_t>(std::min(8 * I.result().Bytes, 32));
  Plane Unknown = planeOf([&](unsigned Lane) { return truth(Blamed[Lane]) & Written; });
  for (unsigned Word = 0; Word <= unsigned{I.result().isWide()}; ++Word)
    W.at(I.result())[Word].setUnknown(Unknown, Blamed, Lanes);
}

} // namespace

void propagateUnknown(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (I.UnknownBits == anyUnknown)
    return spoilResult(W, I, Lanes);
  Register *To = W.at(I.result());
  for (unsigned Lane : LanesOf(Lanes)) {
    Datum D = LaneSources(W, I, Lane).unknownPart(I.result());
    To[0].setUnknown(Lane, D.Unknown, D.Origin);
    if (I.result().isWide())
      To[1].setUnknown(Lane, D.Unknown >> 32, D.Origin);
  }
}

void runByLane(Warp &W, const Instruction &I, LaneMask Lanes) {
  for (unsigned Lane : LanesOf(Lanes)) {
    LaneSources Sources(W, I, Lane);
    for (Operand Result : I.results()) {
      Datum D = Sources.unknownPart(Result);
      D.Value = I.Compute(Sources.In);
      W.write(Result, Lane, D);
      ++Sources.In.Result;
    }
  }
}

} // namespace lanesmith::sim
