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
class Slots : public TypeTies {
public:
  explicit Slots(ProgramOp Program) : Graph(Program) {}

  void add(Value V) {
    First[V] = Count;
    Classes.grow(Count += 2 + extentsOf(V.getType()).size());
  }

  unsigned element(Value V) const { return Classes.findLeader(First.at(V)); }
  unsigned layout(Value V) const { return Classes.findLeader(First.at(V) + 1); }
  unsigned dimension(Value V, unsigned Dim) const {
    return Classes.findLeader(First.at(V) + 2 + Dim);
  }

  void sameElements(Value A, Value B) override { Classes.join(element(A), element(B)); }
  void sameShape(Value A, Value B) override;
  void sameExtent(Value A, unsigned OfA, Value B, unsigned OfB) override;
  void sameLayout(Value A, Value B) override;
  void sliced(Value Whole, Value Slice, unsigned Axis) override;
  void transposed(Value From, Value To, ArrayRef<int32_t> Order) override;
  void named(StringAttr Name, Value V) override {
    sameTypes(V, Named.try_emplace(Name, V).first->second);
  }
  func::FuncOp calleeOf(func::CallOp Call) const override { return Graph.calleeOf(Call); }

  struct Slicing {
    Value Whole, Slice;
    unsigned Axis;
  };
  SmallVector<Slicing> Slicings;
  struct Transposition {
    Value From, To;
    ArrayRef<int32_t> Order;
  };
  SmallVector<Transposition> Transpositions;

private:
  CallGraph Graph;
  llvm::DenseMap<Value, unsigned> First;
  llvm::DenseMap<Attribute, Value> Named;
  llvm::IntEqClasses Classes;
  unsigned Count = 0;
};
} // namespace

void Slots::sameExtent(Value A, unsigned OfA, Value B, unsigned OfB) {
  // The ranks may differ while a rewrite is under way.
  if (OfA < extentsOf(A.getType()).size() && OfB < extentsOf(B.getType()).size())
    Classes.join(dimension(A, OfA), dimension(B, OfB));
}

void Slots::sameShape(Value A, Value B) {
  for (unsigned Dim = 0; Dim < extentsOf(A.getType()).size(); ++Dim)
    sameExtent(A, Dim, B, Dim);
}

void Slots::sameLayout(Value A, Value B) {
  sameShape(A, B);
  Classes.join(layout(A), layout(B));
}

void Slots::sliced(Value Whole, Value Slice, unsigned Axis) {
  sameElements(Whole, Slice);
  for (unsigned Dim = 0; Dim < extentsOf(Slice.getType()).size(); ++Dim)
    Classes.join(dimension(Slice, Dim), dimension(Whole, Dim + (Dim >= Axis)));
  Slicings.push_back({Whole, Slice, Axis});
}

void Slots::transposed(Value From, Value To, ArrayRef<int32_t> Order) {
  sameElements(From, To);
  for (auto [Dim, Source] : llvm::enumerate(Order))
    Classes.join(dimension(To, Dim), dimension(From, Source));
  Transpositions.push_back({From, To, Order});
}

/// Of the sets that transposes connect, only the first is free, and only if none is a slice.
static void linkTransposes(const Slots &Tied, const llvm::DenseMap<unsigned, size_t> &Positions,
                           std::vector<TiedLayouts> &Layouts) {
  llvm::IntEqClasses Connected(Layouts.size());
  for (auto [From, To, Order] : Tied.Transpositions) {
    const size_t Before = Positions.at(Tied.layout(From)), After = Positions.at(Tied.layout(To));
    SmallVector<int32_t, 4> Back(Order.size());
    for (auto [Dim, Source] : llvm::enumerate(Order))
      Back[Source] = Dim;
    Layouts[Before].Transposes.emplace_back(Order, After);
    Layouts[After].Transposes.emplace_back(Back, Before);
    Connected.join(Before, After);
  }
  for (auto [Position, Set] : llvm::enumerate(Layouts))
    if (const size_t First = Connected.findLeader(Position); First != Position)
      Layouts[First].IsFree &= std::exchange(Set.IsFree, false);
}

Ties::Ties(ProgramOp Program) : Program(Program) {
  SmallVector<Operation *> Ops;
  Program.getBodyRegion().walk<WalkOrder::PreOrder>([&](Operation *Op) {
    Ops.push_back(Op);
    llvm::append_range(Values, Op->getResults());
    if (hasCombiner(Op))
      return WalkResult::skip();
    for (Region &Body : Op->getRegions())
      llvm::append_range(Values, Body.getArguments());
    return WalkResult::advance();
  });
  Slots Tied(Program);
  for (Value V : Values)
    Tied.add(V);
  for (Operation *Op : Ops)
    cast<CaseOp>(Op).tieTypes(Tied);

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
  linkTransposes(Tied, Positions, Layouts);
}

} // namespace lanesmith::lane
