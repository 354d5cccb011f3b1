// The mutations that add, erase and move ops.

#include "generator/mutate/Mutant.h"
#include "ir/dialect/CallGraph.h"
#include "ir/dialect/Combiner.h"

#include "mlir/IR/Dominance.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace lanesmith {

static bool isStatement(Operation *Op) { return !Op->hasTrait<OpTrait::IsTerminator>(); }
static bool isTensor(Value V) { return isa<TensorType>(V.getType()); }

/// The ops whose order matters to a compiler.
static bool mayUseMemory(Operation *Op) {
  using enum lane::Movement;
  return llvm::is_contained({Exchange, Access, Addressed, Control}, lane::movementOf(Op));
}

static Operation *pickLaterOp(Mutant &M, Operation *Op) {
  return M.Draw.pick(llvm::to_vector(
      llvm::make_pointer_range(llvm::make_range(++Op->getIterator(), Op->getBlock()->end()))));
}

bool reduceAnotherAxis(Mutant &M) {
  auto Old = M.pick<lane::ReduceOp>();
  auto Named = Old ? lane::matchCombiner(Old.getCombiner()) : std::nullopt;
  if (!Named)
    return false;
  // Half the time it goes on from the results, which makes a chain.
  bool Chains = Old.getInputType().getRank() > 1 && M.Draw.chance(50);
  unsigned Axis = M.Draw.below(Old.getInputType().getRank() - Chains);
  M.setInsertionPointAfter(Old);
  M.observe(lane::ReduceOp::create(
      M, Chains ? ValueRange(Old.getResults()) : ValueRange(Old.getInputs()), Axis, *Named));
  return Chains || Axis != Old.getAxis();
}

bool eraseOp(Mutant &M) {
  Operation *Op = M.pickOp([](Operation *Op) {
    return (mayUseMemory(Op) || isa<lane::StoreOp>(Op)) && llvm::all_of(Op->getResults(), isTensor);
  });
  if (!Op)
    return false;
  M.setInsertionPoint(Op);
  for (Value Result : Op->getResults())
    if (llvm::all_of(Result.getUsers(), llvm::IsaPred<lane::StoreOp>))
      while (!Result.use_empty())
        Result.user_begin()->erase();
    else
      Result.replaceAllUsesWith(M.load(Result.getType()));
  Op->erase();
  return true;
}

bool moveOp(Mutant &M) {
  Operation *Op = M.pickOp(mayUseMemory);
  if (!Op)
    return false;
  // What depends on it moves along.
  Operation *Before = pickLaterOp(M, Op);
  llvm::SetVector<Operation *> Moved;
  Moved.insert(Op);
  for (Operation *Next = Op->getNextNode(); Next != Before; Next = Next->getNextNode())
    Next->walk([&](Operation *Inner) {
      for (Value Operand : Inner->getOperands())
        if (Moved.contains(Operand.getDefiningOp()))
          Moved.insert(Next);
    });
  bool Passes = std::distance(Op->getIterator(), Before->getIterator()) > std::ssize(Moved);
  for (Operation *Each : Moved)
    Each->moveBefore(Before);
  return Passes;
}

bool repeatOp(Mutant &M) {
  Operation *Op = M.pickOp(mayUseMemory);
  if (!Op)
    return false;
  M.setInsertionPoint(pickLaterOp(M, Op));
  M.observe(M.clone(*Op));
  return true;
}

bool rewireOperand(Mutant &M) {
  Operation *Op = M.pickOp([](Operation *Op) { return mayUseMemory(Op) && Op->getNumOperands(); });
  if (!Op)
    return false;
  OpOperand &Use = Op->getOpOperand(M.Draw.below(Op->getNumOperands()));
  DominanceInfo Order;
  SmallVector<Value> Candidates;
  Op->getParentOfType<func::FuncOp>().walk([&](Operation *Other) {
    for (Value V : Other->getResults())
      if (V != Use.get() && V.getType() == Use.get().getType() && Order.properlyDominates(V, Op))
        Candidates.push_back(V);
  });
  if (!Candidates.empty())
    Use.set(M.Draw.pick(Candidates));
  return !Candidates.empty();
}

bool inlineCall(Mutant &M) {
  auto Call = M.pick<func::CallOp>();
  if (!Call)
    return false;
  Block &Body = lane::CallGraph(*M.Program).calleeOf(Call).front();
  IRMapping Values;
  Values.map(Body.getArguments(), Call.getOperands());
  M.setInsertionPoint(Call);
  for (Operation &Op : Body.without_terminator())
    M.clone(Op, Values);
  Call.replaceAllUsesWith(llvm::map_to_vector(Body.getTerminator()->getOperands(),
                                              [&](Value V) { return Values.lookup(V); }));
  Call.erase();
  return true;
}

namespace {
/// Neighbouring ops that are to move into a region of a new op.
struct Run {
  /// Sets the insertion point before them. None if only tensors could leave the region, and
  /// something else would have to.
  static std::optional<Run> pick(Mutant &M);

  bool holds(Operation *Op) const {
    return llvm::is_contained(Ops, Ops.front()->getBlock()->findAncestorOpInBlock(*Op));
  }
  TypeRange types() const { return ValueRange(Escaping).getTypes(); }
  /// Moves them to `Body`, and leaves the insertion point at its end.
  void moveInto(Mutant &M, Block &Body, ValueRange Replacements);

  SmallVector<Operation *> Ops;
  SmallVector<Value> Escaping;
};
} // namespace

std::optional<Run> Run::pick(Mutant &M) {
  Run R;
  Operation *Op = M.pickOp(mayUseMemory);
  for (int64_t Left = M.Draw.between(1, 8); Op && Left && isStatement(Op); --Left)
    R.Ops.push_back(std::exchange(Op, Op->getNextNode()));
  for (Operation *Each : R.Ops)
    llvm::copy_if(Each->getResults(), std::back_inserter(R.Escaping), [&](Value V) {
      return !llvm::all_of(V.getUsers(), [&](Operation *User) { return R.holds(User); });
    });
  if (R.Ops.empty() || !llvm::all_of(R.Escaping, isTensor))
    return std::nullopt;
  M.setInsertionPoint(R.Ops.front());
  return R;
}

void Run::moveInto(Mutant &M, Block &Body, ValueRange Replacements) {
  for (auto [Old, New] : llvm::zip_equal(Escaping, Replacements))
    Old.replaceUsesWithIf(New, [&](OpOperand &Use) { return !holds(Use.getOwner()); });
  for (Operation *Op : Ops)
    Op->moveBefore(&Body, Body.end());
  M.setInsertionPointToEnd(&Body);
}

bool outlineOps(Mutant &M) {
  std::optional<Run> R = Run::pick(M);
  if (!R)
    return false;
  auto Callee = func::FuncOp::create(M.getLoc(), "outlined.", M.getFunctionType({}, {}));
  Callee.setPrivate();
  M.Program->getBody()->push_front(Callee);
  auto Call = func::CallOp::create(M, Callee.getName(), R->types());
  Block &Body = *Callee.addEntryBlock();
  R->moveInto(M, Body, Call.getResults());
  func::ReturnOp::create(M, R->Escaping);

  llvm::SetVector<Value> Captured;
  Body.walk([&](Operation *Op) {
    for (Value Operand : Op->getOperands())
      if (!Callee.getBody().isAncestor(Operand.getParentRegion()))
        Captured.insert(Operand);
  });
  M.setInsertionPointToStart(&Body);
  for (Value Outer : Captured) {
    // A function takes neither scalars nor global buffers.
    bool Copies =
        isa_and_present<arith::ConstantOp, lane::ArgumentOp, lane::ProgramIdOp, lane::TemporaryOp>(
            Outer.getDefiningOp());
    Value Inner = Copies ? Value(M.clone(*Outer.getDefiningOp())->getResult(0))
                         : Body.addArgument(Outer.getType(), M.getLoc());
    Outer.replaceUsesWithIf(Inner,
                            [&](OpOperand &Use) { return Callee->isAncestor(Use.getOwner()); });
    if (!Copies)
      Call.getOperandsMutable().append(Outer);
  }
  Callee.setType(M.getFunctionType(Body.getArgumentTypes(), R->types()));
  return true;
}

static SmallVector<Value> loadAll(Mutant &M, TypeRange Types) {
  return llvm::map_to_vector(Types, [&](Type T) { return M.load(T); });
}

bool wrapInLoop(Mutant &M) {
  std::optional<Run> R = Run::pick(M);
  if (!R)
    return false;
  auto Number = [&](int N) -> Value {
    return arith::ConstantOp::create(M, M.getI32IntegerAttr(N));
  };
  Value Zero = Number(0), One = Number(1), Trips = Number(M.Draw.between(2, 3));
  auto Loop = scf::ForOp::create(M, Zero, Trips, One, loadAll(M, R->types()),
                                 [](OpBuilder &, Location, Value, ValueRange) {});
  R->moveInto(M, *Loop.getBody(), Loop.getResults());
  scf::YieldOp::create(M, R->Escaping);
  return true;
}

bool wrapInBranch(Mutant &M) {
  std::optional<Run> R = Run::pick(M);
  if (!R)
    return false;
  Type Element = M.pickElementType();
  Value Scalar = lane::ScalarOp::create(M, Element, M.load(RankedTensorType::get({}, Element)));
  Value Zero = arith::ConstantOp::create(M, M.getZeroAttr(Element));
  Value Holds = Element.isInteger()
                    ? Value(arith::CmpIOp::create(M, arith::CmpIPredicate::ne, Scalar, Zero))
                    : Value(arith::CmpFOp::create(M, arith::CmpFPredicate::UNE, Scalar, Zero));
  auto Branch = scf::IfOp::create(M, R->types(), Holds, /*addThenBlock=*/true,
                                  /*addElseBlock=*/true);
  R->moveInto(M, *Branch.thenBlock(), Branch.getResults());
  scf::YieldOp::create(M, R->Escaping);
  M.setInsertionPointToEnd(Branch.elseBlock());
  scf::YieldOp::create(M, loadAll(M, R->types()));
  return true;
}

} // namespace lanesmith
