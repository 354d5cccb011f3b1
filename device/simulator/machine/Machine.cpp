#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

void Machine::begin(const Module &Next, Schedule NextOrder) {
  Code = &Next;
  Order = NextOrder;
  Globals.clear();
  GlobalMemory.Packer = memory_model::PagePacker();
  Refusing = nullptr;
  Calls.clear();
  Unknowns.clear();
  Deliverers.clear();
  Reports.take();
  Approximations = {};
  Counts = {};
  Printed.clear();
  Halted = UsedStrongAccess = UsedStrongRead = UsedRelaxedMbarrier = WaitedAtMbarrier = false;
}

Region &Machine::addGlobal(std::string Name, Bytes Contents, bool Written) {
  Region &R = Globals.emplace_back(Region{{&GlobalMemory}, std::move(Name), std::move(Contents)});
  R.prepare(Written);
  return R;
}

void Machine::haltAt(const Screen &Refused) {
  Refusing = &Refused;
  halt();
}

void Machine::halt() {
  Halted = true;
  if (Running)
    Running->Active = 0;
}

void Machine::stop(Verdict Kind, const llvm::Twine &Summary, llvm::ArrayRef<Witness> Where,
                   const llvm::Twine &Note) {
  if (!Halted)
    Reports.stop(Kind, Summary, Where, Note);
  halt();
}

void Machine::exceedLimit() {
  if (isCancelled())
    giveUp("the run was cancelled");
  else if (Model.Now > LastTick)
    giveUp("the kernel synchronizes more often than the simulator can count");
  else
    giveUp("checking the kernel needs more than " + llvm::Twine(MemoryBudget >> 20) + " MiB");
}

LaneMask Machine::reportUnknown(Warp &W, Operand Op, LaneMask Lanes, const char *Use,
                                IfUnknown Then) {
  LaneMask Affected = 0;
  OriginId Blamed = 0;
  unsigned BlamedLane = 0;
  for (unsigned Lane : LanesOf(Lanes & W.tainted(Op)))
    if (Datum D = W.read(Op, Lane); D.Unknown) {
      if (!Affected || Origins::kindOf(D.Origin) < Origins::kindOf(Blamed)) {
        Blamed = D.Origin;
        BlamedLane = Lane;
      }
      Affected |= laneBit(Lane);
    }
  if (!Affected)
    return 0;
  Reports.unknownUse(Use, {W.site(), W.Id, laneBit(BlamedLane)}, Blamed,
                     Then == IfUnknown::Stop && !Halted);
  if (Then == IfUnknown::Stop)
    halt();
  return Affected;
}

bool prepareFrame(Warp &W, const Context &To, LaneMask Lanes) {
  constexpr size_t MaxStackWords = 1 << 19;
  size_t Needed = To.FrameBase + To.Fn->FrameWords;
  if (Needed > MaxStackWords)
    W.M->giveUp("the stack is deeper than the simulator allows");
  else if (Needed > W.Stack.size())
    W.M->charge((Needed - W.Stack.size()) * sizeof(Register));
  if (W.M->Halted)
    return false;
  if (Needed > W.Stack.size())
    W.Stack.resize(Needed);

  Register *Frame = W.Stack.data() + To.FrameBase;
  for (const UnwrittenSpan &Fresh : To.Fn->Unwritten)
    for (uint32_t Word = 0; Word < Fresh.Span.Words; ++Word)
      Frame[Fresh.Span.Slot + Word].setUnwritten(Origins::ofStorage(Fresh.Name), Lanes);
  return true;
}

} // namespace lanesmith::sim
