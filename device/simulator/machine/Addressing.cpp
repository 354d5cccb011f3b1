#include "device/simulator/machine/Addressing.h"

namespace lanesmith::sim {

using namespace address;

static Window windowOf(Region &R, uint64_t Start) {
  return {Start, static_cast<uint32_t>(R.Data.size()), &R};
}

static Window findSharedWindow(Warp &W, Space In, uint32_t Short) {
  uint32_t Tag = Short >> RankShift, Start = (Short & ~WithinCta) + SharedBase;
  if (Tag == 0 || Tag == W.Block->Rank + 1)
    return windowOf(W.Block->Shared, Start);
  llvm::ArrayRef<Cta *> Peers = W.Block->Group->Ctas;
  return In != Space::Shared && Tag <= Peers.size() ? windowOf(Peers[Tag - 1]->Shared, Start)
                                                    : Window();
}

static Window findLocalWindow(Warp &W, uint32_t Short) {
  const Context *C = W.Ctx;
  while (C->Caller && Short < LocalBase + 4 * C->FrameBase)
    C = C->Caller;
  return {LocalBase + 4 * C->FrameBase, 4 * C->Fn->AddressableWords, nullptr,
          W.Stack.data() + C->FrameBase};
}

static Window findShortWindow(Warp &W, const MemoryEffect &Effect, uint32_t Short) {
  Space In = Effect.In, Actual = spaceOf(Short);
  bool Fits = In == Space::Generic || In == Actual;
  if (Actual == Space::Shared && (Fits || In == Space::SharedCluster))
    return findSharedWindow(W, In, Short);
  // A function's parameters are in its frame.
  if (Actual == Space::Local && (Fits || In == Space::Param))
    return findLocalWindow(W, Short);
  if (Actual == Space::Const && Fits && !Effect.Writes)
    return windowOf(W.M->ConstantMemory, ConstBase);
  if (Actual == Space::Param && Fits && !Effect.Writes)
    return windowOf(W.M->Parameters, ParamBase);
  return {};
}

void findWindow(Warp &W, const MemoryEffect &Effect, uint64_t Address, Window &Found) {
  uint64_t Index = (Address >> RegionShift) - FirstRegion;
  if (hasShortAddresses(Effect.In)) {
    Found = findShortWindow(W, Effect, Address);
  } else if (Effect.In == Space::Generic && isInWindow(Address)) {
    Found = findShortWindow(W, Effect, Address);
    Found.Start += GenericWindow;
  } else if (Index < W.M->Globals.size()) {
    Found = windowOf(W.M->Globals[Index], ofRegion(Index));
  }
}

void rejectAccess(Warp &W, const Instruction &I, unsigned Lane, uint64_t Address,
                  const Window &Near) {
  const char *Fault = "at a misaligned address";
  if (!Near.In && !Near.Frame)
    Fault = "at an address that the instruction cannot reach";
  else if (Address - Near.Start >= Near.Size || Address - Near.Start + I.Memory.Bytes > Near.Size)
    Fault = Near.In && Near.In->Owner ? "outside the CTA's shared memory" : "out of bounds";
  W.M->Reports.badAccess(Fault, {W.site(), W.Id, laneBit(Lane)}, toGeneric(Address, I.Memory.In));
  for (Operand Result : I.results())
    W.write(Result, Lane, {});
}

LaneMask dropUnknownAddresses(Warp &W, const Instruction &I, LaneMask Lanes) {
  Operand Base = I.source(0);
  if (hasShortAddresses(I.Memory.In))
    Base.Bytes = 4;
  LaneMask Unknown = W.M->requireKnown(W, Base, Lanes, "an address");
  for (unsigned Lane : LanesOf(Unknown)) {
    Datum Nothing{JunkWord, ~uint64_t{0}, W.read(Base, Lane).Origin};
    for (Operand Result : I.results())
      W.write(Result, Lane, Nothing);
  }
  return Lanes & ~Unknown;
}

void visit(Warp &W, Cta &Host, LaneMask Lanes) {
  Machine &M = *W.M;
  Witness First{W.site(), W.Id, laneBit(firstLane(Lanes))};
  // Once the warp has been through a cluster barrier as one, one look at its clock will do.
  const Clock *Checked = nullptr;
  for (unsigned Lane : LanesOf(Lanes)) {
    const Clock *Known = &W.Known.of(Lane);
    if (std::exchange(Checked, Known) != Known &&
        !Known->knowsAnyOf(Host.firstThread(), Host.endThread()))
      return M.Reports.lifetimeError(Host, {W.site(), W.Id, laneBit(Lane)}, /*BeforeStart=*/true);
  }
  if (!Host.LiveWarps)
    return M.Reports.lifetimeError(Host, First, /*BeforeStart=*/false);
  // A strong access takes a later tick, but no barrier or release can come between the two.
  M.charge(Host.Visits.add({M.Now, W.Id, Lanes, W.site()}));
}

} // namespace lanesmith::sim
