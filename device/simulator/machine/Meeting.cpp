#include "device/simulator/machine/Machine.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

void runCollective(Warp &W, const Instruction &I, LaneMask Lanes) {
  W.M->TracksApproximations ? W.M->Approximations.runCollective(W, I, Lanes)
                            : I.Collective(W, I, Lanes);
}

/// The qualifiers must agree, but not whether an optional result is wanted.
bool areSameKind(const Instruction &A, const Instruction &B) {
  return A.Collective == B.Collective && A.Mods == B.Mods && A.Ty == B.Ty &&
         A.numSources() == B.numSources() && (A.NumResults == B.NumResults || !A.Memory.Reads);
}

void checkAlignment(Warp &W, ArrayRef<Strand> Parties) {
  for (const Strand &Other : Parties.drop_front())
    if (Other.Next != Parties[0].Next && (Other.Next[-1].Aligned || Parties[0].Next[-1].Aligned))
      W.M->Reports.barrierError(
          "the lanes of a warp reach an aligned instruction divergently",
          {{Parties[0].lastSite(), W.Id, Parties[0].Lanes}, {Other.lastSite(), W.Id, Other.Lanes}});
}

/// Lanes that meet from different instructions bring their operands to a table of their own, so
/// that each collective only has to know the converged case.
void runAcrossInstructions(Warp &W, ArrayRef<Strand> Parties, LaneMask Lanes) {
  std::array<Register, 2 * Instruction::MaxOperands> Table{};
  Instruction Joint = max_element(Parties, [](const Strand &A, const Strand &B) {
                        return A.Next[-1].NumResults < B.Next[-1].NumResults;
                      })->Next[-1];
  for (unsigned Index = 0; Index < Joint.NumOperands; ++Index)
    Joint.Operands[Index] = {2 * Index, Bank::Frame, Joint.Operands[Index].Bytes};

  auto ForEachWord = [&](bool OfResults, auto Copy) {
    for (const Strand &Party : Parties) {
      W.switchTo(*Party.Ctx, Party.Next);
      const Instruction &I = Party.Next[-1];
      Register *Common = &Table[OfResults ? 0 : 2 * Joint.NumResults];
      for (auto [Index, Own] : enumerate(OfResults ? I.results() : I.sources()))
        for (unsigned Word = 0; Word <= unsigned{Own.isWide()}; ++Word)
          Copy(Common[2 * Index + Word], W.at(Own)[Word], Party.Lanes);
    }
  };
  ForEachWord(false,
              [](Register &Common, Register &Own, LaneMask Whose) { Common.pass(Own, Whose); });
  W.switchTo(*Parties[0].Ctx, Parties[0].Next);
  W.Banks[static_cast<unsigned>(Bank::Frame)] = Table.data();
  runCollective(W, Joint, Lanes);
  ForEachWord(true,
              [](Register &Common, Register &Own, LaneMask Whose) { Own.pass(Common, Whose); });
}

void meetByMask(Warp &W, const Instruction &I, LaneMask Lanes, Operand MaskOperand) {
  W.M->requireKnown(W, MaskOperand, Lanes, "a member mask");
  Plane Masks = W.at(MaskOperand)->Value;
  while (Lanes) {
    LaneMask Members = Masks[firstLane(Lanes)];
    LaneMask Group = Lanes & lanesWhere([&](unsigned Lane) { return Masks[Lane] == Members; });
    Lanes &= ~Group;
    if (LaneMask Strangers = Group & ~Members) {
      if (!(Strangers & W.tainted(MaskOperand)))
        W.M->Reports.barrierError("a member mask leaves out a lane that runs the instruction",
                                  {{W.site(), W.Id, Strangers}},
                                  "the mask is 0x" + Twine::utohexstr(Members));
      Members |= Strangers;
    }
    if ((Members & W.Live) == Group)
      runCollective(W, I, Group);
    else
      W.park(Group, W.Next, Members);
  }
}

} // namespace

void meet(Warp &W, const Instruction &I, LaneMask Lanes) {
  Operand Mask = I.Operands[I.NumOperands - 1];
  if (Mask.From == Bank::Constant && (W.at(Mask)->Value[0] & W.Live) == Lanes)
    return runCollective(W, I, Lanes);
  meetByMask(W, I, Lanes, Mask);
}

bool completeMeeting(Warp &W) {
  for (const Strand &First : W.Parked) {
    if (!First.Awaited)
      continue;
    auto Belongs = [Members = First.Awaited & W.Live, &W, I = First.Next - 1](const Strand &S) {
      return S.Awaited && (S.Awaited & W.Live) == Members && areSameKind(S.Next[-1], *I);
    };
    LaneMask Present = 0;
    for (const Strand &S : W.Parked)
      Present |= Belongs(S) ? S.Lanes : 0;
    if (Present != (First.Awaited & W.Live))
      continue;

    SmallVector<Strand, 4> Parties;
    for (Strand &S : W.Parked)
      if (Belongs(S)) {
        Parties.push_back(S);
        S.Awaited = 0;
      }
    checkAlignment(W, Parties);
    if (Parties.size() > 1 && Parties[0].Next[-1].Listed) {
      W.M->stop(Verdict::BarrierError, "the lanes of a warp run different matrix instructions",
                {{Parties[0].lastSite(), W.Id, Parties[0].Lanes}});
    } else if (Parties.size() > 1) {
      runAcrossInstructions(W, Parties, Present);
    } else {
      W.switchTo(*Parties[0].Ctx, Parties[0].Next);
      runCollective(W, W.Next[-1], Present);
    }
    return true;
  }
  return false;
}

} // namespace lanesmith::sim
