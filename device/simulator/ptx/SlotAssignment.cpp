#include "device/simulator/ptx/SlotAssignment.h"

#include "llvm/ADT/STLExtras.h"

namespace lanesmith::sim {
namespace {

constexpr uint32_t None = ~0U;

struct Lifetime {
  uint32_t LastUse = None, Slot = None;
  bool SharesSlot = false, IsRead = false;
};

/// Sources come before results, as they do in time.
template <class Visitor>
void forEachVirtual(Instruction &I, Visitor Visit) {
  if (I.Guard.From == Bank::Virtual)
    Visit(I.Guard, false);
  for (unsigned Index = I.NumListed; Index-- > 0;)
    if (I.Listed[Index].From == Bank::Virtual)
      Visit(I.Listed[Index], Index < I.NumListedResults);
  for (unsigned Index = I.NumOperands; Index-- > 0;)
    if (I.Operands[Index].From == Bank::Virtual)
      Visit(I.Operands[Index], Index < I.NumResults);
}

std::vector<Lifetime> findLifetimes(Function &F, size_t NumRegisters,
                                    const std::vector<bool> &IsBranchTarget) {
  std::vector<Lifetime> Lifetimes(NumRegisters);
  uint32_t LatestTarget = 0;
  for (uint32_t At = 0; At < F.Code.size(); ++At) {
    if (IsBranchTarget[At])
      LatestTarget = At;
    forEachVirtual(F.Code[At], [&](Operand Op, bool IsResult) {
      Lifetime &L = Lifetimes[Op.Slot];
      if (L.LastUse == None)
        L.SharesSlot = IsResult && !F.Code[At].Guarded;
      else if (L.LastUse < LatestTarget)
        L.SharesSlot = false;
      // A `wgmma` keeps its registers until its wait.
      L.SharesSlot &= F.Code[At].Does != Work::Product;
      L.LastUse = At;
      L.IsRead |= !IsResult;
    });
  }
  return Lifetimes;
}

} // namespace

void assignSlots(Function &F, const std::vector<bool> &IsWide,
                 const std::vector<bool> &IsBranchTarget,
                 llvm::function_ref<uint32_t(uint32_t)> NameOf) {
  std::vector<Lifetime> Lifetimes = findLifetimes(F, IsWide.size(), IsBranchTarget);
  std::array<llvm::SmallVector<uint32_t, 64>, 2> Free;
  F.FrameWords = F.AddressableWords;

  auto Place = [&](uint32_t Id) {
    bool Shares = Lifetimes[Id].SharesSlot, Wide = IsWide[Id];
    if (Shares && !Free[Wide].empty())
      return Free[Wide].pop_back_val();
    FrameSpan Span{F.FrameWords, Wide ? 2U : 1U};
    F.FrameWords += Span.Words;
    if (!Shares)
      F.Unwritten.push_back({Span, NameOf(Id)});
    return Span.Slot;
  };

  for (uint32_t At = 0; At < F.Code.size(); ++At) {
    llvm::SmallVector<uint32_t, Instruction::MaxOperands + 1> Dying;
    F.Code[At].IsUsed = llvm::any_of(F.Code[At].results(), [&](Operand Op) {
      return Op.From != Bank::Virtual || Lifetimes[Op.Slot].IsRead;
    });
    forEachVirtual(F.Code[At], [&](Operand &Op, bool) {
      Lifetime &L = Lifetimes[Op.Slot];
      if (L.Slot == None)
        L.Slot = Place(Op.Slot);
      if (L.SharesSlot && L.LastUse == At) {
        Dying.push_back(Op.Slot);
        L.LastUse = None;
      }
      Op.Slot = L.Slot;
      Op.From = Bank::Frame;
    });
    for (uint32_t Id : Dying)
      Free[IsWide[Id]].push_back(Lifetimes[Id].Slot);
  }
}

} // namespace lanesmith::sim
