#include "device/simulator/ptx/ControlFlow.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lanesmith::sim {

/// Where the instruction may send control, apart from the next one.
static SmallVector<uint32_t, 2> targetsOf(const Function &F, const Instruction &I) {
  switch (I.Flow) {
  case Control::Branch:
    return {static_cast<uint32_t>(I.Immediate)};
  case Control::BranchByTable:
    return to_vector<2>(F.JumpTables[I.Immediate]);
  case Control::Return:
  case Control::Exit:
    return {static_cast<uint32_t>(F.Code.size())};
  case Control::Next:
  case Control::Call:
    return {};
  }
  llvm_unreachable("no such kind of control");
}

CodeRange controlledBy(const Function &F, uint32_t Index) {
  CodeRange Range{Index, Index + 1}, Scanned{Index, Index};
  while (Scanned.Begin > Range.Begin || Scanned.End < Range.End) {
    uint32_t At = Scanned.End < Range.End ? Scanned.End++ : --Scanned.Begin;
    for (uint32_t Target : targetsOf(F, F.Code[At]))
      Range = {std::min(Range.Begin, Target), std::max(Range.End, Target)};
  }
  return Range;
}

static bool isVolatileSharedLoad(const Instruction &I) {
  return I.Memory.Volatile && I.Memory.Reads &&
         is_contained({Space::Shared, Space::SharedCluster, Space::Generic}, I.Memory.In);
}

/// Follows the loaded values twice round the loop, through registers and through memory as a whole.
static bool endsByVolatileLoad(const Function &F, CodeRange Loop) {
  // The step that forgets a span of the frame names the slot after it.
  BitVector Loaded(F.FrameWords + 1);
  bool Stored = false;
  auto IsLoaded = [&](Operand Op) { return Op.From == Bank::Frame && Loaded[Op.Slot]; };
  for (unsigned Round = 0; Round < 2; ++Round)
    for (uint32_t At = Loop.Begin; At < Loop.End; ++At) {
      const Instruction &I = F.Code[At];
      bool Depends = any_of(I.sources(), IsLoaded) || (I.Guarded && IsLoaded(I.Guard));
      if (Depends && any_of(targetsOf(F, I),
                            [&](uint32_t To) { return To == Loop.Begin || !Loop.contains(To); }))
        return true;
      Stored |= Depends && I.Memory.Writes && !I.Memory.Volatile;
      Depends |= isVolatileSharedLoad(I) || (Stored && I.Memory.Reads);
      for (Operand Result : I.results())
        Loaded[Result.Slot] = Depends || (I.Guarded && Loaded[Result.Slot]);
    }
  return false;
}

bool waitsOnVolatileShared(const Function &F) {
  std::optional<uint32_t> LatestLoad;
  for (auto [At, I] : enumerate(F.Code)) {
    if (isVolatileSharedLoad(I))
      LatestLoad = At;
    if (LatestLoad && I.Flow == Control::Branch && I.Immediate <= *LatestLoad &&
        endsByVolatileLoad(F, {static_cast<uint32_t>(I.Immediate), static_cast<uint32_t>(At + 1)}))
      return true;
  }
  return false;
}

} // namespace lanesmith::sim
