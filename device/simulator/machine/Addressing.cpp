#include "device/simulator/machine/Addressing.h"

namespace lanesmith::sim {

using namespace address;

/// The window of `R`, which starts at `Start`, or of the one of its `Parts` nearest to `Address`.
static Window windowOf(Region &R, uint64_t Start, llvm::ArrayRef<Allocation> Parts = {},
                       uint64_t Address = 0) {
  if (Parts.empty())
    return {Start, 0, static_cast<uint32_t>(R.Data.size()), &R};
  const Allocation &Part = nearest(Parts, Address - Start);
  return {Start + Part.Address - Part.Offset, Part.Offset, Part.Size, &R};
}

static Window findSharedWindow(Warp &W, Space In, uint32_t Short) {
  uint32_t Rank = Short >> RankShift, Start = (Short & ~WithinCta) + SharedBase;
  llvm::ArrayRef<Cta *> Peers = W.Block->Group->Ctas;
  if (Rank != W.Block->Rank && (In == Space::Shared || Rank >= Peers.size()))
    return {};
  return windowOf(Peers[Rank]->Shared, Start, W.M->Current.SharedVariables, Short);
}

static Window findLocalWindow(Warp &W, uint32_t Short) {
  const Context *C = W.Ctx;
  while (C->Caller && Short < LocalBase + 4 * C->FrameBase)
    C = C->Caller;
  return {LocalBase + 4 * C->FrameBase, 0, 4 * C->Fn->AddressableWords, nullptr,
          W.Stack.data() + C->FrameBase};
}

static Window findShortWindow(Warp &W, const MemoryEffect &Effect, uint32_t Short) {
  Space In = Effect.In, Actual = spaceOf(Short);
  bool Fits = In == Space::Generic || In == Actual;
  // Atomics reach only global and shared memory, and those on vectors only global memory.
  if (Effect.Reads && Effect.Writes && (Actual != Space::Shared || Effect.IsVector))
    return {};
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
    Found = windowOf(W.M->Globals[Index], ofRegion(Index), W.M->Globals[Index].Parts, Address);
  }
}

uint64_t addressOf(const Warp &W, const Instruction &I, unsigned Lane) {
  uint64_t Address = W.read(I.source(0), Lane).Value + I.Immediate;
  if (I.Memory.InFrame)
    Address += LocalBase + 4 * W.Ctx->FrameBase;
  return hasShortAddresses(I.Memory.In) ? static_cast<uint32_t>(Address) : Address;
}

static bool isWithin(const Window &Bounds, uint64_t Address, unsigned Size) {
  uint64_t Offset = Address - Bounds.Start - Bounds.First;
  return Offset < Bounds.Size && Offset + Size <= Bounds.Size;
}

std::optional<Location> locate(Warp &W, const MemoryEffect &Effect, uint64_t Address,
                               unsigned Size) {
  Location Found;
  findWindow(W, Effect, Address, Found);
  Found.Offset = Address - Found.Start;
  return isWithin(Found, Address, Size) ? std::optional(Found) : std::nullopt;
}

void rejectAccess(Warp &W, const Instruction &I, unsigned Lane, uint64_t Address,
                  const Window &Near) {
  const char *Fault = "at a misaligned address";
  if (!Near.In && !Near.Frame)
    Fault = "at an address that the instruction cannot reach";
  else if (!isWithin(Near, Address, I.Memory.Bytes))
    Fault = !Near.In || !Near.In->Owner            ? "out of bounds"
            : W.M->Current.SharedVariables.empty() ? "outside the CTA's shared memory"
                                                   : "outside a shared variable";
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
  const View *Checked = nullptr;
  for (unsigned Lane : LanesOf(Lanes)) {
    const View *Known = &W.Agents.viewOf(Lane);
    if (std::exchange(Checked, Known) != Known &&
        !Known->ordered().knowsAnyOf(Host.firstThread(), Host.endThread()))
      return M.Reports.lifetimeError(Host.Serial, {W.site(), W.Id, laneBit(Lane)},
                                     /*BeforeStart=*/true);
  }
  if (!Host.LiveWarps)
    return M.Reports.lifetimeError(Host.Serial, First, /*BeforeStart=*/false);
  // A strong access takes a later tick, but no barrier or release can come between the two.
  M.charge(Host.Visits.add({M.Model.Now, W.Id, Lanes, W.site()}));
}

} // namespace lanesmith::sim
