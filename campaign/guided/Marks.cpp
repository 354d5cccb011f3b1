#include "campaign/guided/Marks.h"

#include "ir/features/Detect.h"
#include "ir/features/Route.h"

using namespace mlir;

namespace lanesmith::guided {

namespace {
enum Kind : uint8_t {
  ByOp,
  ByTypes,
  ByAttribute,
  ByUse,
  ByShape,
  ByProduct,
  ByHint,
  ByAnchor,
  ByParent,
  ByFeature,
  BySize,
  NumKinds
};
} // namespace

unsigned promiseOf(uint32_t Mark) {
  switch (Mark % NumKinds) {
  // A hint sets off several passes, and each rewrites all that the loop holds.
  case ByHint:
  case ByProduct:
    return 20;
  case ByAnchor:
    return 12;
  case ByOp:
  case ByTypes:
  case ByParent:
    return 4;
  default:
    return 1;
  }
}

static StringRef nameOf(Operation *Op) { return Op ? Op->getName().getStringRef() : ""; }

static llvm::hash_code elementsOf(Operation *Op) {
  llvm::hash_code Hash = 0;
  for (TypeRange Types : {TypeRange(Op->getOperands()), TypeRange(Op->getResults())})
    for (Type T : Types.take_front(2))
      if (Type Element = getElementTypeOrSelf(T); Element.isIntOrFloat())
        Hash = llvm::hash_combine(Hash, featureOf(Element), isa<TensorType>(T));
  return Hash;
}

/// Only a small number stands for a choice, such as a combiner or a count of stages.
static llvm::hash_code choiceIn(NamedAttribute Attribute) {
  constexpr uint64_t Many = 20;
  auto Number = dyn_cast<IntegerAttr>(Attribute.getValue());
  return llvm::hash_combine(Attribute.getName().strref(),
                            Number ? Number.getValue().getLimitedValue(Many) : 0);
}

/// A compiler spreads the layouts that some ops need over the arithmetic around them.
enum Anchor : uint8_t { OfSums = 1, OfFactor = 2, OfSlice = 4 };

static llvm::DenseMap<Operation *, unsigned> anchorsOf(lane::ProgramOp Program) {
  llvm::DenseMap<Operation *, unsigned> Anchors;
  std::function<void(Operation *, Anchor)> Spread = [&](Operation *Op, Anchor Kind) {
    if (!Op || std::exchange(Anchors[Op], Anchors.lookup(Op) | Kind) & Kind)
      return;
    const bool Passes = lane::movementOf(Op) == lane::Movement::Elementwise;
    if (Passes)
      for (Value Operand : Op->getOperands())
        Spread(Operand.getDefiningOp(), Kind);
    if (isa<scf::YieldOp>(Op))
      Op = Op->getParentOp();
    else if (!Passes || Kind == OfFactor)
      return;
    for (Operation *User : Op->getUsers())
      Spread(User, Kind);
  };
  Program.walk([&](Operation *Op) {
    if (isa<lane::DotOp, lane::ReduceOp>(Op))
      for (Operation *User : Op->getUsers())
        Spread(User, isa<lane::DotOp>(Op) ? OfSums : OfSlice);
    if (isa<lane::DotOp>(Op))
      for (Value Factor : Op->getOperands().take_front(2))
        Spread(Factor.getDefiningOp(), OfFactor);
    if (isa<lane::BroadcastOp>(Op))
      Spread(Op->getOperand(0).getDefiningOp(), OfSlice);
  });
  return Anchors;
}

std::vector<uint32_t> marksOf(lane::ProgramOp Program) {
  std::vector<uint32_t> Marks;
  const StringRef Route = routeOf(Program);
  auto Mark = [&](Kind By, auto... Parts) {
    Marks.push_back((llvm::hash_combine(Parts...) % (NumMarks / NumKinds) * NumKinds) + By);
  };
  const auto Anchors = anchorsOf(Program);
  uint64_t Work = 0;
  Program.walk([&](Operation *Op) {
    const StringRef Name = nameOf(Op);
    Mark(ByOp, Name, Route, Program.getCtas() > 1);
    Mark(ByTypes, Name, elementsOf(Op));
    for (NamedAttribute Attribute : Op->getAttrDictionary())
      if (!Op->hasTrait<OpTrait::ConstantLike>() && !isa<lane::ArgumentOp>(Op))
        Mark(ByAttribute, Name, choiceIn(Attribute),
             isa<scf::ForOp>(Op) ? llvm::hash_code(0) : elementsOf(Op));
    for (Value Operand : Op->getOperands())
      if (isa<TensorType>(Operand.getType()))
        Mark(ByUse, Name, nameOf(Operand.getDefiningOp()));
    for (Type T : Op->getResultTypes())
      if (isa<TensorType>(T)) {
        Work += lane::numRegistersOf(T);
        if (lane::movementOf(Op) == lane::Movement::Exchange)
          Mark(ByShape, Name, lane::shapeOf(T).rank(), lane::shapeOf(T).indexBits() / 2);
      }
    if (isa<lane::DotOp>(Op))
      Mark(ByProduct, elementsOf(Op), Program.getWarps(),
           llvm::hash_value(lane::shapeOf(Op->getResultTypes().front()).extents()));
    for (auto Loop = Op->getParentOfType<scf::ForOp>(); Loop;
         Loop = Loop->getParentOfType<scf::ForOp>())
      for (NamedAttribute Hint : Loop->getAttrs())
        Mark(ByHint, Name, Hint.getName().strref(), Anchors.lookup(Op), Route);
    for (Anchor Kind : {OfSums, OfFactor, OfSlice})
      if (Anchors.lookup(Op) & Kind)
        Mark(ByAnchor, Name, Kind, Route);
    Mark(ByParent, Name, nameOf(Op->getParentOp()));
  });
  for (Feature F : featuresOf(Program).members())
    Mark(ByFeature, F, Route);
  // A mark for each power of two up to its size lets a linear model follow the size.
  for (int Bits = std::bit_width(Work); Bits >= 0; --Bits)
    Mark(BySize, Bits);
  llvm::sort(Marks);
  Marks.erase(llvm::unique(Marks), Marks.end());
  return Marks;
}

} // namespace lanesmith::guided
