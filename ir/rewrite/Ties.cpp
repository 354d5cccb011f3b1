#include "ir/rewrite/Ties.h"

#include "ir/dialect/CallGraph.h"

#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;

namespace lanesmith::lane {

ArrayRef<int64_t> extentsOf(Type T) {
  if (auto Buffer = dyn_cast<BufferType>(T))
    return Buffer.getShape();
  return isa<ShapedType>(T) ? cast<ShapedType>(T).getShape() : ArrayRef<int64_t>();
}

Type elementOf(Type T) {
  auto Buffer = dyn_cast<BufferType>(T);
  return Buffer ? Buffer.getElementType() : getElementTypeOrSelf(T);
}

namespace {
/// Each value has a slot for its element type, one for its layout and one for each dimension.
class Slots {
public:
  explicit Slots(ProgramOp Program) : Graph(Program) {}

  void add(Value V) {
    First[V] = Count;
    Classes.grow(Count += 2 + extentsOf(V.getType()).size());
  }
  void tieAround(Operation *Op);

  unsigned element(Value V) const { return Classes.findLeader(First.at(V)); }
  unsigned layout(Value V) const { return Classes.findLeader(First.at(V) + 1); }
  unsigned dimension(Value V, unsigned Dim) const {
    return Classes.findLeader(First.at(V) + 2 + Dim);
  }

  struct Slicing {
    Value Whole, Slice;
    unsigned Axis;
  };
  SmallVector<Slicing> Slicings;

private:
  void tieElements(Value A, Value B) { Classes.join(element(A), element(B)); }
  void tieShapes(Value A, Value B);
  void tieLayouts(Value A, Value B);
  void tieTypes(ValueRange Some, ValueRange Others);
  void tieSlice(Value Whole, Value Slice, unsigned Axis);
  void tieArithmetic(Operation *Op);

  CallGraph Graph;
  llvm::DenseMap<Value, unsigned> First;
  llvm::DenseMap<Attribute, Value> Temporaries;
  llvm::IntEqClasses Classes;
  unsigned Count = 0;
};
} // namespace

void Slots::tieShapes(Value A, Value B) {
  // The ranks differ once `replaceCopies` has given one to the operand of a `lane.scalar`.
  size_t Rank = std::min(extentsOf(A.getType()).size(), extentsOf(B.getType()).size());
  for (unsigned Dim = 0; Dim < Rank; ++Dim)
    Classes.join(dimension(A, Dim), dimension(B, Dim));
}

void Slots::tieLayouts(Value A, Value B) {
  tieShapes(A, B);
  Classes.join(layout(A), layout(B));
}

void Slots::tieTypes(ValueRange Some, ValueRange Others) {
  for (auto [A, B] : llvm::zip_equal(Some, Others)) {
    tieElements(A, B);
    tieLayouts(A, B);
  }
}

void Slots::tieSlice(Value Whole, Value Slice, unsigned Axis) {
  tieElements(Whole, Slice);
  for (unsigned Dim = 0; Dim < extentsOf(Slice.getType()).size(); ++Dim)
    Classes.join(dimension(Slice, Dim), dimension(Whole, Dim + (Dim >= Axis)));
  Slicings.push_back({Whole, Slice, Axis});
}

void Slots::tieArithmetic(Operation *Op) {
  Value Result = Op->getResult(0);
  for (Value Operand : Op->getOperands())
    tieLayouts(Operand, Result);
  if (isa<arith::CmpIOp, arith::CmpFOp>(Op))
    tieElements(Op->getOperand(0), Op->getOperand(1));
  else if (!isa<CastOpInterface>(Op))
    for (Value Operand : Op->getOperands().drop_front(isa<arith::SelectOp>(Op)))
      tieElements(Operand, Result);
}

void Slots::tieAround(Operation *Op) {
  if (auto Reduce = dyn_cast<ReduceOp>(Op)) {
    for (auto [Input, Result] : llvm::zip_equal(Op->getOperands(), Op->getResults())) {
      tieLayouts(Input, Op->getOperand(0));
      tieLayouts(Result, Op->getResult(0));
      tieSlice(Input, Result, Reduce.getAxis());
    }
  } else if (isa<ConvertOp>(Op)) {
    for (auto [Input, Result] : llvm::zip_equal(Op->getOperands(), Op->getResults())) {
      tieLayouts(Input, Op->getOperand(0));
      tieLayouts(Result, Op->getResult(0));
      tieShapes(Input, Result);
      tieElements(Input, Result);
    }
  } else if (auto Broadcast = dyn_cast<BroadcastOp>(Op)) {
    tieSlice(Broadcast, Broadcast.getInput(), Broadcast.getAxis());
  } else if (isa<ReadOp, WriteOp, ScalarOp>(Op)) {
    Value Other = isa<WriteOp>(Op) ? Op->getOperand(1) : Op->getResult(0);
    tieShapes(Op->getOperand(0), Other);
    tieElements(Op->getOperand(0), Other);
  } else if (auto Temporary = dyn_cast<TemporaryOp>(Op)) {
    tieTypes(Op->getResults(),
             Temporaries.try_emplace(Temporary.getNameAttr(), Temporary).first->second);
  } else if (auto Call = dyn_cast<func::CallOp>(Op)) {
    Block &Body = Graph.calleeOf(Call).front();
    tieTypes(Call.getOperands(), Body.getArguments());
    tieTypes(Call.getResults(), Body.getTerminator()->getOperands());
  } else if (auto Loop = dyn_cast<scf::ForOp>(Op)) {
    tieTypes(Loop.getResults(), Loop.getInitArgs());
    tieTypes(Loop.getResults(), Loop.getRegionIterArgs());
  } else if (isa<scf::YieldOp>(Op)) {
    tieTypes(Op->getOperands(), Op->getParentOp()->getResults());
  } else if (isa<arith::ArithDialect>(Op->getDialect())) {
    tieArithmetic(Op);
  }
}

Ties::Ties(ProgramOp Program) : Program(Program) {
  SmallVector<Operation *> Ops;
  Program.getBodyRegion().walk<WalkOrder::PreOrder>([&](Operation *Op) {
    Ops.push_back(Op);
    llvm::append_range(Values, Op->getResults());
    if (isa<ReduceOp>(Op))
      return WalkResult::skip();
    for (Region &Body : Op->getRegions())
      llvm::append_range(Values, Body.getArguments());
    return WalkResult::advance();
  });
  Slots Tied(Program);
  for (Value V : Values)
    Tied.add(V);
  for (Operation *Op : Ops)
    Tied.tieAround(Op);

  llvm::DenseMap<unsigned, size_t> Positions;
  auto SetOf = [&](auto &Sets, unsigned Slot) -> auto & {
    auto [Entry, IsNew] = Positions.try_emplace(Slot, Sets.size());
    return IsNew ? Sets.emplace_back() : Sets[Entry->second];
  };
  for (Value V : Values) {
    SetOf(Elements, Tied.element(V)).push_back(V);
    if (isa<TensorType>(V.getType()))
      SetOf(Layouts, Tied.layout(V)).Members.push_back(V);
    for (unsigned Dim = 0; Dim < extentsOf(V.getType()).size(); ++Dim)
      SetOf(Dimensions, Tied.dimension(V, Dim)).emplace_back(V, Dim);
  }
  for (auto [Whole, Slice, Axis] : Tied.Slicings) {
    std::pair<unsigned, size_t> Edge(Axis, Positions.at(Tied.layout(Slice)));
    Layouts[Edge.second].IsFree = false;
    if (auto &Slices = SetOf(Layouts, Tied.layout(Whole)).Slices; !llvm::is_contained(Slices, Edge))
      Slices.push_back(Edge);
  }
}

} // namespace lanesmith::lane
