#include "compiler/Choice.h"
#include "compiler/Passes.h"
#include "compiler/emit/Access.h"
#include "compiler/memory/ControlFlow.h"
#include "compiler/memory/Frames.h"
#include "ir/dialect/CallGraph.h"

using namespace mlir;

namespace lanesmith::compiler {

namespace {
/// From the number of one op to that of another, both included.
struct Lifetime {
  unsigned First = 0, Last = 0;
  bool overlaps(Lifetime Other) const { return First <= Other.Last && Other.First <= Last; }
};

/// An allocation, or the frame of a call.
struct Claim {
  Operation *Owner;
  uint64_t Bytes, Alignment;
  Lifetime Live;
  uint64_t Offset = 0;
};

class FrameAllocator {
public:
  FrameAllocator(func::FuncOp Function, const lane::CallGraph &Graph, const FaultSet &Faults)
      : Function(Function), Graph(Graph), Faults(Faults) {}

  void run();

private:
  void number(Operation *Op);
  void collectUses(Value Buffer, SmallVectorImpl<Operation *> &Uses) const;
  Lifetime liveRange(lane::AllocOp Alloc) const;
  SmallVector<Claim> claims() const;

  func::FuncOp Function;
  const lane::CallGraph &Graph;
  const FaultSet &Faults;
  /// An op's own number, and the last of those inside it.
  llvm::DenseMap<Operation *, Lifetime> Numbers;
  unsigned NextNumber = 0;
};
} // namespace

void FrameAllocator::number(Operation *Op) {
  unsigned Own = NextNumber++;
  for (Region &Nested : Op->getRegions())
    for (Operation &Inner : Nested.getOps())
      if (!lane::isArithmetic(&Inner))
        number(&Inner);
  Numbers[Op] = {Own, NextNumber - 1};
}

void FrameAllocator::collectUses(Value Buffer, SmallVectorImpl<Operation *> &Uses) const {
  for (Operation *User : Buffer.getUsers())
    if (auto View = dyn_cast<lane::ViewOp>(User))
      collectUses(View, Uses);
    else
      Uses.push_back(User);
}

Lifetime FrameAllocator::liveRange(lane::AllocOp Alloc) const {
  SmallVector<Operation *> Uses;
  collectUses(Alloc, Uses);
  llvm::sort(Uses,
             [&](Operation *A, Operation *B) { return Numbers.at(A).First < Numbers.at(B).First; });
  Lifetime Live = Numbers.at(Alloc);
  for (Operation *Use : Uses) {
    Live.Last = std::max(Live.Last, Numbers.at(Use).Last);
    // A use in a loop comes again, so the buffer must last to the loop's end.
    for (Operation *Outer = Use->getParentOp(); Outer != Alloc->getParentOp();
         Outer = Outer->getParentOp())
      if (isa<LoopLikeOpInterface>(Outer))
        Live.Last = std::max(Live.Last, Numbers.at(Outer).Last);
    if (Faults.has(Fault::LiveRangeEndsEarly) && isa<simt::GatherOp>(Use))
      break;
    if (Faults.has(Fault::ProfileOverlapsKernel) && isa<simt::InitOp>(Use))
      break;
  }
  return Live;
}

SmallVector<Claim> FrameAllocator::claims() const {
  SmallVector<Claim> Claims;
  Function->walk([&](Operation *Op) {
    if (auto Alloc = dyn_cast<lane::AllocOp>(Op);
        Alloc && Alloc.getType().getSpace() == lane::Space::Shared) {
      uint64_t Bytes = Alloc.getType().getBytes();
      Claims.push_back({Op, Bytes, allocationAlignment(Bytes), liveRange(Alloc)});
    } else if (auto Call = dyn_cast<func::CallOp>(Op)) {
      if (uint64_t Bytes = frameBytes(Graph.calleeOf(Call)))
        Claims.push_back({Op, Bytes, MaxVectorBytes, Numbers.at(Op)});
    }
  });
  return Claims;
}

void FrameAllocator::run() {
  number(Function);
  SmallVector<Claim> Claims = claims();
  llvm::stable_sort(Claims, [](const Claim &A, const Claim &B) { return A.Bytes > B.Bytes; });

  uint64_t Arena = Function.isPublic() ? lane::programOf(Function).getArena() : 0;
  uint64_t Start = Faults.has(Fault::SliceOverlapsScratch) ? 0 : Arena, End = Arena;
  Builder B(Function);
  // First fit, largest first. `Placed` is in order of offset.
  SmallVector<const Claim *> Placed;
  for (Claim &Next : Claims) {
    Next.Offset = llvm::alignTo(Start, Next.Alignment);
    for (const Claim *Other : Placed)
      if (Other->Live.overlaps(Next.Live) && Other->Offset < Next.Offset + Next.Bytes)
        Next.Offset =
            std::max(Next.Offset, llvm::alignTo(Other->Offset + Other->Bytes, Next.Alignment));
    Placed.insert(
        llvm::partition_point(Placed, [&](const Claim *C) { return C->Offset <= Next.Offset; }),
        &Next);
    Choice::report(Next.Owner, Next.Offset + Next.Bytes <= End ? "reuse" : "grow", Next.Offset > 0);
    End = std::max(End, Next.Offset + Next.Bytes);
    if (auto Alloc = dyn_cast<lane::AllocOp>(Next.Owner))
      Alloc.setOffset(Next.Offset);
    else
      Next.Owner->setAttr(OffsetAttribute, B.getI64IntegerAttr(Next.Offset));
  }
  Function->setAttr(FrameAttribute, B.getI64IntegerAttr(End));
}

LogicalResult allocate(lane::ProgramOp Program, const FaultSet &Faults) {
  if (failed(verifyControlFlow(Program)))
    return failure();
  lane::CallGraph Graph(Program);
  for (func::FuncOp Function : Graph.calleesFirst())
    FrameAllocator(Function, Graph, Faults).run();
  return success();
}

} // namespace lanesmith::compiler
