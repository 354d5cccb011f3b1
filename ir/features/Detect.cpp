#include "ir/features/Detect.h"

#include "ir/dialect/CallGraph.h"
#include "ir/dialect/Temporaries.h"

using namespace mlir;

namespace lanesmith {

using ByOp = llvm::MapVector<Operation *, FeatureSet>;

/// Whether a call runs after `Alloc` and no later than the last use of it or of a view of it.
static bool livesAcrossCall(lane::AllocOp Alloc) {
  Operation *Last = Alloc;
  for (SmallVector<Value> Buffers = {Alloc}; !Buffers.empty();)
    for (Operation *User : Buffers.pop_back_val().getUsers()) {
      Operation *Sibling = Alloc->getBlock()->findAncestorOpInBlock(*User);
      if (auto View = dyn_cast<lane::ViewOp>(User))
        Buffers.push_back(View);
      else if (Last->isBeforeInBlock(Sibling))
        Last = Sibling;
    }
  return llvm::any_of(
      llvm::make_range(Alloc->getIterator(), ++Last->getIterator()), [](Operation &Between) {
        return Between.walk([](func::CallOp) { return WalkResult::interrupt(); }).wasInterrupted();
      });
}

static void markOverlaps(MutableArrayRef<lane::SliceOp> Slices, ByOp &Found) {
  auto EndOf = [](lane::SliceOp S) { return S.getOffset() + S.getType().getBytes(); };
  llvm::stable_sort(Slices, [](auto A, auto B) { return A.getOffset() < B.getOffset(); });
  lane::SliceOp Furthest;
  for (lane::SliceOp Slice : Slices) {
    if (Furthest && EndOf(Furthest) > Slice.getOffset())
      for (Operation *Op : {Furthest, Slice})
        Found[Op].set(Feature::OverlappingSlices);
    if (!Furthest || EndOf(Slice) > EndOf(Furthest))
      Furthest = Slice;
  }
}

static Value rootOf(Value Buffer) {
  while (auto View = Buffer.getDefiningOp<lane::ViewOp>())
    Buffer = View.getSource();
  return Buffer;
}

namespace {
/// A use of memory by one op, or by one buffer from its first access to its last.
struct MemoryUse {
  unsigned First = 0, Last = 0;
  /// The outermost loop that holds it whole, if any.
  Operation *Loop = nullptr;
  /// A callee can reach it even while it lives.
  bool IsOpen = true;
};
} // namespace

static Operation *outermostLoop(Operation *Op) {
  Operation *Outermost = nullptr;
  while ((Op = Op->getParentOfType<scf::ForOp>()))
    Outermost = Op;
  return Outermost;
}

/// A buffer that lives across a call and is not passed on is kept from the callee. Any other use of
/// memory may touch the same bytes as the callee does.
static void markMemoryAroundCalls(func::FuncOp Function, function_ref<bool(Operation *)> UsesMemory,
                                  ByOp &Found) {
  llvm::MapVector<const void *, MemoryUse> Uses;
  unsigned Now = 0;
  Function.walk([&](Operation *Op) {
    ++Now;
    for (Value Operand : Op->getOperands())
      if (isa<lane::BufferType>(Operand.getType()) && !isa<lane::ViewOp>(Op)) {
        auto Alloc = rootOf(Operand).getDefiningOp<lane::AllocOp>();
        MemoryUse Fresh{Now, Now, outermostLoop(Alloc ? Alloc : Op), !Alloc};
        MemoryUse &Use = Uses.insert({rootOf(Operand).getAsOpaquePointer(), Fresh}).first->second;
        Use.Last = Now;
        Use.IsOpen |= isa<func::CallOp>(Op);
      }
    if (lane::movementOf(Op) != lane::Movement::Access && UsesMemory(Op))
      Uses[Op] = {Now, Now, outermostLoop(Op)};
  });

  Function.walk([&](func::CallOp Call) {
    if (!Uses.contains(Call))
      return;
    MemoryUse Own = Uses[Call];
    for (const auto &[Key, Use] : Uses) {
      bool ComesAround = Own.Loop && Own.Loop == Use.Loop;
      Found[Call].addIf(Feature::MemoryBeforeCall,
                        ComesAround || (Use.IsOpen ? Use.First : Use.Last) < Own.First);
      Found[Call].addIf(Feature::MemoryAfterCall,
                        ComesAround || (Use.IsOpen ? Use.Last : Use.First) > Own.First);
    }
  });
}

static void markCalls(lane::ProgramOp Program, ByOp &Found) {
  auto UsesMemoryItself = [&](Operation *Op) {
    // Some compilers take a conversion among lanes through memory, and an all-reduce may need one.
    return lane::movementOf(Op) == lane::Movement::Access ||
           (isa<lane::AtomicOp>(Op) && Found.lookup(Op).has(Feature::SharedMemory)) ||
           (lane::movementOf(Op) == lane::Movement::Exchange &&
            !(Found.lookup(Op) &
              FeatureSet{Feature::SharedMemory, Feature::ConvertInWarp, Feature::AllReduce})
                 .empty());
  };
  lane::CallGraph Graph(Program);
  llvm::DenseSet<Operation *> Users = Graph.reaching(UsesMemoryItself);
  auto UsesMemory = [&](Operation *Op) {
    auto Call = dyn_cast<func::CallOp>(Op);
    return Call ? Users.contains(Graph.calleeOf(Call)) : UsesMemoryItself(Op);
  };
  for (func::FuncOp Function : Graph.calleesFirst()) {
    for (func::CallOp Call : Graph.callsOf(Function)) {
      Found[Call].set(Feature::SharedCallee, Graph.callsOf(Function).size() > 1);
      Found[Call].set(Feature::DeepCalls, *Graph.depthOf(Function) >= 2);
    }
    if (!Graph.callsIn(Function).empty())
      markMemoryAroundCalls(Function, UsesMemory, Found);
  }
}

ByOp featuresByOp(lane::ProgramOp Program) {
  ByOp Found;
  SmallVector<lane::SliceOp> Slices;
  Program.getBodyRegion().walk<WalkOrder::PreOrder>([&](Operation *Op) {
    FeatureSet &Own = Found[Op] = lane::featuresOfOp(Op);
    if (auto Alloc = dyn_cast<lane::AllocOp>(Op))
      Own.set(Feature::LiveAcrossCall, livesAcrossCall(Alloc));
    if (auto Slice = dyn_cast<lane::SliceOp>(Op))
      Slices.push_back(Slice);
    if (!lane::hasCombiner(Op))
      return WalkResult::advance();
    Own.set(Feature::UnusedMember,
            llvm::any_of(Op->getResults(), [](Value V) { return V.use_empty(); }));
    return WalkResult::skip();
  });
  markOverlaps(Slices, Found);
  markCalls(Program, Found);
  for (const lane::Temporary &T : lane::temporariesOf(Program)) {
    bool IsPrivate = T.isPrivate();
    for (lane::TemporaryOp Use : T.Uses) {
      Found[Use].set(Feature::PrivateTemporary, IsPrivate);
      Found[Use].set(Feature::SharedTemporary, T.Kernels > 1);
    }
  }
  return Found;
}

FeatureSet featuresOf(lane::ProgramOp Program) {
  FeatureSet Found = lane::featuresOfOp(Program);
  for (const auto &[Op, Own] : featuresByOp(Program))
    Found = Found | Own;
  return Found;
}

} // namespace lanesmith
