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

} // namespace

void propagateUnknown(Warp &W, const Instruction &I, LaneMask Lanes) {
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
