#include "compiler/memory/Footprint.h"

#include "compiler/emit/Access.h"
#include "compiler/memory/Frames.h"

using namespace mlir;
using lanesmith::simt::Scope;

namespace lanesmith::compiler {

static constexpr unsigned CtaShift = 32;

std::optional<Place> Place::of(Value Buffer) {
  if (auto Argument = dyn_cast<BlockArgument>(Buffer))
    return Place{Base::Argument, Argument.getArgNumber()};
  Operation *Op = Buffer.getDefiningOp();
  if (auto View = dyn_cast<lane::ViewOp>(Op)) {
    std::optional<Place> Whole = of(View.getSource());
    if (Whole)
      Whole->Offset += View.getOffset();
    return Whole;
  }
  if (auto Alloc = dyn_cast<lane::AllocOp>(Op); Alloc && Alloc.getOffset())
    return Place{Base::Frame, 0, *Alloc.getOffset(), Op};
  if (auto Slice = dyn_cast<lane::SliceOp>(Op))
    return Place{Base::Arena, 0, Slice.getOffset(), Op};
  if (auto Global = dyn_cast<simt::GlobalOp>(Op);
      Global && Global.getBuffer() == lane::GlobalBuffer::Temporaries)
    return Place{Base::Temporaries, 0, Global.getOffset(), Op};
  return std::nullopt;
}

template <typename AccessOp>
static std::optional<Footprint> footprintOf(AccessOp Access) {
  std::optional<Place> Start = Place::of(Access.getBuffer());
  if (!Start)
    return std::nullopt;
  lane::BufferType Buffer = Access.getBuffer().getType();
  Layout Map = accessMap(lane::programOf(Access), Access.getMap(), Buffer);
  Footprint Result{Access, *Start, static_cast<uint64_t>(Buffer.getBytes()),
                   std::is_same_v<AccessOp, simt::ScatterOp>, Buffer.getIsVolatile()};

  unsigned ElementBytes = lane::bytesOf(Buffer.getElementType());
  auto Add = [&](Bits Address, Bits Thread) {
    Result.Addresses.push_back(Address);
    Result.Threads.push_back(Thread);
  };
  for (Bits Byte = 1; Byte < ElementBytes; Byte *= 2)
    Add(Byte, 0);
  for (Bits Rest = Access.getSpread(); Rest; Rest &= Rest - 1)
    Add((Rest & -Rest) * ElementBytes, 0);
  LinearMap Whole = Map.map();
  for (auto [I, Column] : llvm::enumerate(Whole.columns())) {
    Bits Thread = bit(I) >> Map.offset(Level::Lane), Cta = Map.shape().coordinate(Column, 0);
    if (Thread & Access.getIdle())
      continue;
    Add(Cta << CtaShift | Map.shape().coordinate(Column, 1) * ElementBytes, Thread);
  }
  Result.LeavesCta = leavesCta(Map, Access.getIdle());
  Result.FirstAddress = Access.getFlip() * ElementBytes;
  return Result;
}

std::optional<Footprint> Footprint::of(Operation *Access) {
  if (auto Scatter = dyn_cast<simt::ScatterOp>(Access))
    return footprintOf(Scatter);
  if (auto Gather = dyn_cast<simt::GatherOp>(Access))
    return footprintOf(Gather);
  return std::nullopt;
}

Footprint Footprint::seenFrom(func::CallOp Call, const FaultSet &Faults) const {
  Footprint Result = *this;
  if (Start.From == Place::Base::Frame && !Faults.has(Fault::CallOffsetUnshifted))
    Result.Start.Offset += frameOffset(Call);
  if (Start.From == Place::Base::Argument) {
    Result.Start = *Place::of(Call.getOperand(Start.Argument));
    Result.Start.Offset += Start.Offset;
  }
  return Result;
}

/// For two accesses from one address: the bits in which two threads that touch one byte can differ.
static Bits threadsThatMeet(const Footprint &A, const Footprint &B) {
  Span Reached;
  Bits Differing = 0;
  for (const Footprint *Side : {&A, &B})
    for (auto [Address, Thread] : llvm::zip_equal(Side->Addresses, Side->Threads))
      if (!Reached.insert(Address, Thread))
        Differing |= Thread ^ *Reached.solve(Address);
  std::optional<Bits> First = Reached.solve(A.FirstAddress ^ B.FirstAddress);
  return First ? Differing | *First : 0;
}

Scope scopeBetween(const Footprint &A, const Footprint &B, lane::ProgramOp Program,
                   const FaultSet &Faults) {
  using enum Place::Base;
  if (!A.Op || !B.Op) {
    const Footprint &Access = A.Op ? A : B;
    return Access.LeavesCta && Access.Start.From != Temporaries ? Scope::Cluster : Scope::Thread;
  }
  if (!A.Writes && !B.Writes)
    return Scope::Thread;
  Scope Widest = A.LeavesCta || B.LeavesCta ? Scope::Cluster : Scope::Cta;
  if (A.Start.From != B.Start.From || A.Start.Argument != B.Start.Argument) {
    // The caller may have passed one buffer twice, or a slice of the arena.
    auto MayBeSlice = [](const Place &P) { return P.From == Argument || P.From == Arena; };
    return MayBeSlice(A.Start) && MayBeSlice(B.Start) ? Widest : Scope::Thread;
  }
  if (Faults.has(Fault::SlicesComparedByValue) && A.Start.From == Arena &&
      A.Start.Root != B.Start.Root)
    return Scope::Thread;
  if (A.Start.Offset >= B.Start.Offset + B.Bytes || B.Start.Offset >= A.Start.Offset + A.Bytes)
    return Scope::Thread;
  // From different starts, addresses are sums with carries and no longer linear.
  if (A.Start.Offset != B.Start.Offset)
    return Widest;
  Bits Differing = threadsThatMeet(A, B);
  if (Differing >= Program.getThreadsPerCta())
    return Scope::Cluster;
  return Differing >= WarpSize ? Scope::Cta : Differing ? Scope::Warp : Scope::Thread;
}

} // namespace lanesmith::compiler
