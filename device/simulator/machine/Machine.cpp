#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

void Machine::begin(const Module &Next) {
  Code = &Next;
  Calls.clear();
  Unknowns.clear();
  Reports.take();
  Counts = {};
  Halted = PolledGlobal = false;
}

void Machine::halt() {
  Halted = true;
  if (Running)
    Running->Active = 0;
}

void Machine::giveUp(const llvm::Twine &Reason) {
  if (!Halted)
    Reports.add(Verdict::Unsupported, Reason);
  halt();
}

LaneMask Machine::reportUnknown(Warp &W, Operand Op, LaneMask Lanes, const char *Use) {
  LaneMask Affected = 0;
  OriginId Blamed = 0;
  unsigned BlamedLane = 0;
  for (unsigned Lane : LanesOf(Lanes & W.tainted(Op)))
    if (Datum D = W.read(Op, Lane); D.Unknown) {
      if (!Affected || Origins::causeOf(D.Origin) < Origins::causeOf(Blamed)) {
        Blamed = D.Origin;
        BlamedLane = Lane;
      }
      Affected |= laneBit(Lane);
    }
  if (!Affected)
    return 0;
  Reports.unknownUse(Use, {W.site(), W.Id, laneBit(BlamedLane)}, Blamed);
  // The GPU may well take another path from here, so hazards on this one would prove nothing.
  if (Origins::causeOf(Blamed) == Cause::Approximation)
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
