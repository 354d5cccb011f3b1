#include "generator/Steps.h"

using namespace mlir;

namespace lanesmith {

SmallVector<Value> someOperands(Draft &D, int64_t Most) {
  SmallVector<Value> Operands;
  for (int64_t Count = D.Draw.between(0, Most); Count > 0; --Count)
    if (Value Operand = D.operand())
      Operands.push_back(Operand);
  return Operands;
}

static Value pickSharedBuffer(Draft &D, Type Wanted = {}) {
  auto Candidates = llvm::filter_to_vector(D.Scope.Buffers, [&](Value Buffer) {
    auto T = cast<lane::BufferType>(Buffer.getType());
    return Wanted ? T == Wanted : T.getSpace() == lane::Space::Shared;
  });
  return Candidates.empty() ? Value() : D.Draw.pick(Candidates);
}

static bool callAgain(Draft &D, func::FuncOp Callee) {
  SmallVector<Value> Operands;
  for (Type T : Callee.getArgumentTypes())
    Operands.push_back(isa<TensorType>(T) ? D.operand(cast<RankedTensorType>(T))
                                          : pickSharedBuffer(D, T));
  return !llvm::is_contained(Operands, Value()) &&
         D.commit(func::CallOp::create(D, Callee, Operands));
}

static void fillCallee(Draft &D, func::FuncOp Callee, ValueRange Operands) {
  D.Scope = {.CallDepth = D.Scope.CallDepth + 1};
  for (auto [Argument, Operand] : llvm::zip_equal(Callee.getArguments(), Operands)) {
    D.Machine.bind(Argument, Operand);
    (isa<TensorType>(Argument.getType()) ? D.Scope.Tensors : D.Scope.Buffers).push_back(Argument);
  }
  fillBlock(D, D.Draw.between(1, 3));
  SmallVector<Value> Results;
  if (D.Mix.uses(Feature::TensorCalls))
    Results = llvm::to_vector(ArrayRef(D.Scope.Tensors).take_back(D.Draw.below(3)));
  func::ReturnOp::create(D, Results);
  Callee.setType(D.getFunctionType(Operands.getTypes(), ValueRange(Results).getTypes()));
}

bool addCall(Draft &D) {
  if (!D.Callees.empty() && D.Draw.chance(35))
    return callAgain(D, D.Draw.pick(D.Callees));
  if (D.Scope.CallDepth == D.Mix.CallDepth)
    return false;
  SmallVector<Value> Operands = someOperands(D, D.Mix.uses(Feature::TensorCalls) ? 2 : 0);
  for (int64_t Count = D.Mix.uses(Feature::BufferCalls) ? D.Draw.between(1, 2) : 0; Count > 0;
       --Count)
    if (Value Buffer = pickSharedBuffer(D))
      Operands.push_back(Buffer);

  auto Callee = func::FuncOp::create(D.getLoc(), "f" + std::to_string(D.NextName++),
                                     D.getFunctionType(ValueRange(Operands).getTypes(), {}));
  Callee.setPrivate();
  D.Program->getBody()->push_front(Callee);
  D.within(*Callee.addEntryBlock(), [&] { fillCallee(D, Callee, Operands); });
  D.Callees.push_back(Callee);
  return D.commit(func::CallOp::create(D, Callee, Operands));
}

Value successorOf(Draft &D, Value Earlier) {
  auto T = cast<RankedTensorType>(Earlier.getType());
  Value Next = D.pickTensor([&](RankedTensorType Other) { return Other == T; });
  if (Next.getDefiningOp() && Next.getParentBlock() == D.getBlock())
    return Next;
  Next = D.load(T);
  if (Next && D.Mix.uses(Feature::Elementwise))
    Next = combineElementwise(D, Earlier, Next);
  return Next ? Next : Earlier;
}

static void fillRegion(Draft &D, ValueRange Carried) {
  ++D.Scope.Nesting;
  fillBlock(D, D.Draw.between(1, 3));
  scf::YieldOp::create(D, llvm::map_to_vector(Carried, [&](Value V) { return successorOf(D, V); }));
}

static Value addCondition(Draft &D) {
  Value Scalar = addScalar(D);
  if (!Scalar || Scalar.getType().isInteger(1))
    return Scalar;
  Value Zero = D.add<arith::ConstantOp>(D.getZeroAttr(Scalar.getType()));
  if (Scalar.getType().isInteger())
    return D.add<arith::CmpIOp>(D.Draw.pick({arith::CmpIPredicate::sgt, arith::CmpIPredicate::sle}),
                                Scalar, Zero);
  return D.add<arith::CmpFOp>(D.Draw.pick({arith::CmpFPredicate::OGT, arith::CmpFPredicate::ULE}),
                              Scalar, Zero);
}

bool addBranch(Draft &D) {
  Value Condition = D.Scope.Nesting < MaxNesting ? addCondition(D) : Value();
  if (!Condition)
    return false;
  SmallVector<Value> Carried = someOperands(D, 1);
  auto Branch =
      scf::IfOp::create(D, ValueRange(Carried).getTypes(), Condition, /*addThenBlock=*/true,
                        /*addElseBlock=*/!Carried.empty() || D.Draw.chance(50));
  if (!D.Scope.Nesting)
    addHints(D, Branch);
  for (Region &Arm : Branch->getRegions())
    for (Block &Body : Arm)
      D.within(Body, [&] { fillRegion(D, Carried); });
  return D.commit(Branch);
}

bool addMarkers(Draft &D) {
  std::string Name = "r" + std::to_string(D.NextName++);
  if (!D.commit(lane::RecordOp::create(D, lane::Edge::Begin, Name)))
    return false;
  addSteps(D, D.Draw.between(1, 2));
  return D.commit(lane::RecordOp::create(D, lane::Edge::End, Name));
}

} // namespace lanesmith
