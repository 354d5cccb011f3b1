// A forward dataflow over the accesses that no barrier has yet ordered for the whole cluster.

#include "compiler/Choice.h"
#include "compiler/Passes.h"
#include "compiler/memory/ControlFlow.h"
#include "compiler/memory/Footprint.h"
#include "ir/dialect/CallGraph.h"

using namespace mlir;
using lanesmith::simt::Scope;

namespace lanesmith::compiler {

namespace {
/// An access, and the widest barrier that lies between it and the present point on every path.
struct Pending {
  Footprint Access;
  Scope Ordered = Scope::Thread;
};

class PendingSet {
public:
  /// Returns whether the set now demands more than it did.
  bool add(const Pending &New) {
    auto *Known = llvm::find_if(Members, [&](const Pending &P) { return P.Access == New.Access; });
    if (Known == Members.end()) {
      Members.push_back(New);
      return true;
    }
    return std::exchange(Known->Ordered, std::min(Known->Ordered, New.Ordered)) > New.Ordered;
  }

  void passBarrier(Scope Barrier, Scope Whole) {
    if (Barrier >= Whole)
      Members.clear();
    for (Pending &P : Members)
      P.Ordered = std::max(P.Ordered, Barrier);
  }

  ArrayRef<Pending> members() const { return Members; }

private:
  SmallVector<Pending, 0> Members;
};

struct FlowState {
  /// Returns whether this changed.
  bool join(const FlowState &Other) {
    bool Changed = std::exchange(Passed, std::min(Passed, Other.Passed)) > Other.Passed;
    for (const Pending &P : Other.Open.members())
      Changed |= Open.add(P);
    return Changed;
  }

  PendingSet Open;
  /// The widest barrier on every path from the function's entry.
  Scope Passed = Scope::Thread;
};

/// What a caller must know of a function, in the function's own offsets.
struct Summary {
  /// The accesses that can meet the caller's earlier ones, with the barrier that precedes each.
  PendingSet Entry;
  FlowState Exit;
};

class BarrierInserter {
public:
  BarrierInserter(lane::ProgramOp Program, const FaultSet &Faults)
      : Program(Program), Faults(Faults), Graph(Program),
        Whole(Program.getCtas() > 1 ? Scope::Cluster : Scope::Cta) {}

  void run();

private:
  void visitFunction(func::FuncOp Function);
  void visitRegion(Region &Body, FlowState &State);
  void visitLoop(scf::ForOp Loop, FlowState &State);
  void visitCall(func::CallOp Call, FlowState &State);
  /// Puts a barrier before `Op` if what it is about to access needs one.
  void guard(Operation *Op, ArrayRef<Pending> Upcoming, FlowState &State);
  void passBarrier(Scope Barrier, FlowState &State) const;

  lane::ProgramOp Program;
  const FaultSet &Faults;
  const lane::CallGraph Graph;
  const Scope Whole;
  llvm::DenseMap<Operation *, Summary> Summaries;
  PendingSet Entry;
};
} // namespace

void BarrierInserter::passBarrier(Scope Barrier, FlowState &State) const {
  if (Faults.has(Fault::WarpBarrierClearsCta) && Barrier == Scope::Warp)
    Barrier = Scope::Cta;
  State.Open.passBarrier(Barrier, Whole);
  State.Passed = std::max(State.Passed, Barrier);
}

void BarrierInserter::guard(Operation *Op, ArrayRef<Pending> Upcoming, FlowState &State) {
  Scope Needed = Scope::Thread;
  for (const Pending &Next : Upcoming)
    for (const Pending &Earlier : State.Open.members()) {
      Scope Between = scopeBetween(Earlier.Access, Next.Access, Program, Faults);
      if (Faults.has(Fault::TailWithoutWarpBarriers) && Between == Scope::Warp &&
          Next.Access.Volatile)
        continue;
      if (Between > std::max(Earlier.Ordered, Next.Ordered))
        Needed = std::max(Needed, Between);
    }
  if (Needed != Scope::Thread) {
    // An earlier trip round a loop may have left a narrower one.
    if (auto Narrower = dyn_cast_if_present<simt::BarrierOp>(Op->getPrevNode()))
      Narrower.erase();
    ImplicitLocOpBuilder B(Op->getLoc(), Op);
    simt::BarrierOp::create(B, Needed);
    passBarrier(Needed, State);
  }
  Choice::report(Op, "barrier", static_cast<unsigned>(Needed));
  for (const Pending &Next : Upcoming)
    if (Scope Ordered = std::max(State.Passed, Next.Ordered); Ordered < Whole)
      Entry.add({Next.Access, Ordered});
}

void BarrierInserter::visitCall(func::CallOp Call, FlowState &State) {
  const Summary &Callee = Summaries.at(Graph.calleeOf(Call));
  auto InCaller = [&](const PendingSet &Accesses) {
    return llvm::map_to_vector<0>(Accesses.members(), [&](const Pending &P) {
      return Pending{P.Access.seenFrom(Call, Faults), P.Ordered};
    });
  };
  if (!Faults.has(Fault::CalleeEntryIgnored))
    guard(Call, InCaller(Callee.Entry), State);
  passBarrier(Callee.Exit.Passed, State);
  for (const Pending &P : InCaller(Callee.Exit.Open))
    State.Open.add(P);
}

void BarrierInserter::visitLoop(scf::ForOp Loop, FlowState &State) {
  const std::optional<int64_t> Trips = lane::constantTripCount(Loop);
  if (Trips == 0)
    return;
  const FlowState Skipped = State;
  FlowState Head = State;
  do {
    State = Head;
    visitRegion(Loop.getRegion(), State);
  } while (Trips != 1 && !Faults.has(Fault::BackEdgeIgnored) && Head.join(State));
  if (!Trips)
    State.join(Skipped);
}

/// A barrier before a run of stores serves them all. One within it would leave the earlier stores
/// ordered and the later not, and their loads would need another.
static SmallVector<Pending, 2> withFollowingStores(Operation *Op, const Footprint &Own) {
  SmallVector<Pending, 2> Run = {{Own}};
  for (; isa<simt::ScatterOp>(Op) && isa<simt::ScatterOp>(Op->getNextNode());
       Op = Op->getNextNode())
    if (std::optional<Footprint> Next = Footprint::of(Op->getNextNode()))
      Run.push_back({*Next});
  return Run;
}

void BarrierInserter::visitRegion(Region &Body, FlowState &State) {
  for (Operation &Op : Body.getOps()) {
    if (auto Barrier = dyn_cast<simt::BarrierOp>(Op)) {
      passBarrier(Barrier.getScope(), State);
    } else if (auto Call = dyn_cast<func::CallOp>(Op)) {
      visitCall(Call, State);
    } else if (auto Loop = dyn_cast<scf::ForOp>(Op)) {
      visitLoop(Loop, State);
    } else if (auto Branch = dyn_cast<scf::IfOp>(Op)) {
      FlowState Otherwise = State;
      visitRegion(Branch.getThenRegion(), State);
      visitRegion(Branch.getElseRegion(), Otherwise);
      State.join(Otherwise);
    } else if (std::optional<Footprint> Access = Footprint::of(&Op)) {
      guard(&Op, withFollowingStores(&Op, *Access), State);
      State.Open.add({*Access});
    }
  }
}

void BarrierInserter::visitFunction(func::FuncOp Function) {
  FlowState State;
  Entry = {};
  if (Function.isPublic())
    State.Open.add({Footprint::presence()});
  visitRegion(Function.getBody(), State);
  if (Function.isPublic() && !Faults.has(Fault::ExitBarrierMissing))
    guard(Function.front().getTerminator(), Pending{Footprint::presence()}, State);
  Summaries[Function] = {std::move(Entry), std::move(State)};
}

void BarrierInserter::run() {
  for (func::FuncOp Function : Graph.calleesFirst()) {
    visitFunction(Function);
    // A barrier that a loop's back edge called for also shields the accesses of its first trip.
    if (Function.isPrivate())
      visitFunction(Function);
  }
}

LogicalResult insertBarriers(lane::ProgramOp Program, const FaultSet &Faults) {
  if (failed(verifyControlFlow(Program)))
    return failure();
  BarrierInserter(Program, Faults).run();
  return success();
}

} // namespace lanesmith::compiler
