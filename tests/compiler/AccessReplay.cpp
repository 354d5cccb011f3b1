#include "tests/compiler/AccessReplay.h"

#include "compiler/Pipeline.h"
#include "compiler/memory/Frames.h"
#include "ir/dialect/Case.h"
#include "ir/interpreter/Interpreter.h"

#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"

#include <unordered_map>

using namespace mlir;

namespace lanesmith::test {

AccessReplay::AccessReplay(lane::ProgramOp Case)
    : Module(ModuleOp::create(Case.getLoc())), Lowered(Case.clone()),
      Decisions(llvm::cantFail(interpret(Case)).Decisions) {
  Module->push_back(Lowered);
  for (const compiler::PipelinePass &S : compiler::pipeline().drop_back())
    if (S.Run != compiler::lowerMemory && failed(S.Run(Lowered, {})))
      llvm::reportFatalInternalError("a generated program does not compile");
  Lowered.getBodyRegion().walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *Op) {
    if (Op->getNumRegions() == 0 && isOpTriviallyDead(Op))
      Op->erase();
  });
  Lowered.walk([&](Operation *Op) {
    if (isa<simt::BarrierOp, simt::FinalizeOp>(Op))
      Barriers.push_back(Op);
  });
}

static simt::Scope scopeOf(Operation *Barrier) {
  auto Plain = dyn_cast<simt::BarrierOp>(Barrier);
  return Plain ? Plain.getScope() : simt::Scope::Warp;
}

SmallVector<simt::Scope> AccessReplay::barriers() const {
  return llvm::map_to_vector(Barriers, scopeOf);
}

namespace {
struct Walker {
  struct Touch {
    unsigned Thread;
    bool Writes;
    /// How many barriers of at least each scope had been passed.
    std::array<unsigned, 4> Passed;
  };

  void walk(Block &Body, uint64_t Frame);
  void define(Operation *Op, uint64_t Frame);
  void touch(uint64_t Byte, unsigned Thread, bool Writes, bool IsStrong = false);
  template <typename AccessOp>
  void access(AccessOp Op);
  /// Lane 0 of each warp writes its count of records, and the write-back reads it in every lane.
  void accessRecordCounts(bool Writes) {
    for (unsigned Thread = 0; Thread < Program.getThreadsPerCta(); Thread += Writes ? WarpSize : 1)
      touch(RecordCounts + Thread / WarpSize, Thread, Writes);
  }
  void note(Consequence C) { Worst = std::max(Worst, C); }

  static constexpr uint64_t CtaStride = uint64_t{1} << 32, Temporaries = uint64_t{1} << 40,
                            RecordCounts = uint64_t{1} << 41;

  lane::ProgramOp Program;
  Operation *Skipped;
  std::vector<bool>::const_iterator Decision;
  Consequence Worst = Consequence::NeverReached;
  llvm::DenseMap<Value, uint64_t> Addresses{};
  std::unordered_map<uint64_t, SmallVector<Touch, 2>> Touches;
  std::array<unsigned, 4> Passed = {};
  bool RemoteSinceClusterBarrier = false;
};
} // namespace

void Walker::touch(uint64_t Byte, unsigned Thread, bool Writes, bool IsStrong) {
  SmallVector<Touch, 2> &Earlier = Touches[Byte];
  for (const Touch &Other :
       Writes ? ArrayRef(Earlier)
              : ArrayRef(Earlier).take_while([](const Touch &T) { return T.Writes; })) {
    unsigned Apart = Other.Thread ^ Thread;
    unsigned Scope = Apart >= Program.getThreadsPerCta() ? 3 : Apart >= WarpSize ? 2 : 1;
    if (Apart && Other.Passed[Scope] == Passed[Scope])
      note(Writes && Other.Writes ? Consequence::StoresCollide
           : IsStrong             ? Consequence::StrongAccesses
                                  : Consequence::Race);
  }
  // Stores stand first, so that a load need not look at other loads.
  Earlier.insert(Writes ? Earlier.begin() : Earlier.end(), {Thread, Writes, Passed});
}

/// The only guards are of the form `(thread & Mask) < Bound`.
static bool passesGuard(Value Guard, unsigned Thread) {
  APInt Mask, Bound;
  auto Compare = Guard.getDefiningOp<arith::CmpIOp>();
  if (!matchPattern(Compare.getRhs(), m_ConstantInt(&Bound)) ||
      !matchPattern(Compare.getLhs().getDefiningOp<arith::AndIOp>().getRhs(), m_ConstantInt(&Mask)))
    llvm::reportFatalInternalError("a guard of another form");
  return (Thread & Mask.getZExtValue()) < Bound.getZExtValue();
}

template <typename AccessOp>
void Walker::access(AccessOp Op) {
  auto Start = Addresses.find(Op.getBuffer());
  if (Start == Addresses.end())
    return;
  constexpr bool Writes = std::is_same_v<AccessOp, simt::ScatterOp>;
  unsigned Bytes = lane::bytesOf(Op.getBuffer().getType().getElementType());
  const bool IsStrong = Start->second >= Temporaries && Op.getBuffer().getType().getIsVolatile();
  Layout Map = Op.getMap().over(Shape({lane::MaxCtas, 1 << 24}));
  LinearMap Whole = Map.map();
  for (unsigned Thread = 0; Thread < Program.getThreadsPerCta() * Program.getCtas(); ++Thread) {
    if (Thread & Op.getIdle() || (Op.getGuard() && !passesGuard(Op.getGuard(), Thread)))
      continue;
    for (auto [Register, Moved] : llvm::enumerate(Op.getRegisters())) {
      if (Moved.use_empty())
        continue;
      Coordinates At = Map.shape().coordinates(Whole.apply(Thread * Map.numRegisters() + Register) ^
                                               Op.getFlip());
      if (Start->second < Temporaries && At[0] != Thread / Program.getThreadsPerCta()) {
        RemoteSinceClusterBarrier = true;
        if (Passed[3] == 0)
          note(Consequence::Race);
      }
      for (unsigned Byte = 0; Byte < Bytes; ++Byte)
        touch(At[0] * CtaStride + Start->second + At[1] * Bytes + Byte, Thread, Writes, IsStrong);
    }
  }
}

void Walker::define(Operation *Op, uint64_t Frame) {
  if (auto Alloc = dyn_cast<lane::AllocOp>(Op); Alloc && Alloc.getOffset())
    Addresses[Alloc] = Frame + *Alloc.getOffset();
  if (auto Slice = dyn_cast<lane::SliceOp>(Op))
    Addresses[Slice] = Slice.getOffset();
  if (auto View = dyn_cast<lane::ViewOp>(Op))
    Addresses.insert_or_assign(View, Addresses.at(View.getSource()) + View.getOffset());
  if (auto Global = dyn_cast<simt::GlobalOp>(Op);
      Global && Global.getBuffer() == lane::GlobalBuffer::Temporaries)
    Addresses[Global] = Temporaries + Global.getOffset();
}

void Walker::walk(Block &Body, uint64_t Frame) {
  for (Operation &Op : Body) {
    define(&Op, Frame);
    if (&Op == Skipped) {
      note(Consequence::None);
    } else if (isa<simt::BarrierOp, simt::FinalizeOp>(Op)) {
      for (unsigned Scope = 1; Scope <= static_cast<unsigned>(scopeOf(&Op)); ++Scope)
        ++Passed[Scope];
      RemoteSinceClusterBarrier &= scopeOf(&Op) != simt::Scope::Cluster;
    } else if (auto Scatter = dyn_cast<simt::ScatterOp>(Op)) {
      access(Scatter);
    } else if (isa<simt::InitOp, simt::CircularRecordOp>(Op)) {
      accessRecordCounts(/*Writes=*/true);
    } else if (auto Gather = dyn_cast<simt::GatherOp>(Op)) {
      access(Gather);
    } else if (auto Call = dyn_cast<func::CallOp>(Op)) {
      auto Callee = Program.lookupSymbol<func::FuncOp>(Call.getCallee());
      for (auto [Argument, Operand] : llvm::zip_equal(Callee.getArguments(), Call.getOperands()))
        if (Addresses.contains(Operand))
          Addresses.insert_or_assign(Argument, Addresses.lookup(Operand));
      walk(Callee.front(), Frame + compiler::frameOffset(Call));
    } else if (auto Loop = dyn_cast<scf::ForOp>(Op)) {
      lane::forEachTrip(Loop, Decision, [&] { walk(*Loop.getBody(), Frame); });
    } else if (auto Branch = dyn_cast<scf::IfOp>(Op)) {
      for (Block &Arm : *Decision++ ? Branch.getThenRegion() : Branch.getElseRegion())
        walk(Arm, Frame);
    }
    if (isa<simt::FinalizeOp>(Op))
      accessRecordCounts(/*Writes=*/false);
  }
}

Consequence AccessReplay::without(size_t Barrier) const {
  Walker W{Lowered, Barriers[Barrier], Decisions.begin()};
  for (func::FuncOp Kernel : W.Program.getKernels())
    for (unsigned Left = W.Program.getNumPrograms(); Left; --Left) {
      W.Touches.clear();
      W.Passed = {};
      W.walk(Kernel.front(), 0);
      if (W.RemoteSinceClusterBarrier)
        W.note(Consequence::Race);
    }
  return W.Worst;
}

} // namespace lanesmith::test
