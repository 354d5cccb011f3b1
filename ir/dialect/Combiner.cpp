#include "ir/dialect/Combiner.h"

using namespace mlir;

namespace lanesmith::lane {

bool isMinOrMax(Combiner C) {
  using enum Combiner;
  return llvm::is_contained({MinSI, MaxSI, MinUI, MaxUI, MinNumF, MaxNumF, MinimumF, MaximumF}, C);
}

static TypedAttr identityOf(Combiner C, Type T) {
  using enum Combiner;
  if (auto Float = dyn_cast<FloatType>(T)) {
    const llvm::fltSemantics &Format = Float.getFloatSemantics();
    if (C == AddF)
      return FloatAttr::get(T, APFloat::getZero(Format, /*Negative=*/true));
    if (C == MulF)
      return FloatAttr::get(T, 1.0);
    if (C == MinNumF || C == MaxNumF)
      return FloatAttr::get(T, APFloat::getQNaN(Format));
    return FloatAttr::get(T, APFloat::getInf(Format, /*Negative=*/C == MaximumF || C == ArgMax));
  }
  unsigned Width = T.getIntOrFloatBitWidth();
  if (C == MinSI || C == ArgMin)
    return IntegerAttr::get(T, APInt::getSignedMaxValue(Width));
  if (C == MaxSI || C == ArgMax)
    return IntegerAttr::get(T, APInt::getSignedMinValue(Width));
  if (C == MinUI || C == AndI)
    return IntegerAttr::get(T, APInt::getAllOnes(Width));
  return IntegerAttr::get(T, APInt(Width, C == MulI));
}

SmallVector<TypedAttr> identitiesOf(ArrayRef<Combiner> Named, TypeRange Operands) {
  SmallVector<TypedAttr> Found;
  auto Add = [&](Combiner C) {
    Found.push_back(identityOf(C, getElementTypeOrSelf(Operands[Found.size()])));
  };
  for (Combiner C : Named) {
    Add(C == Combiner::Affine ? Combiner::MulI : C);
    // The highest index loses every tie.
    if (numOperandsOf(C) == 2)
      Add(C == Combiner::Affine ? Combiner::AddI : Combiner::MinSI);
  }
  return Found;
}

bool fits(ArrayRef<Combiner> Named, ArrayRef<Type> Elements) {
  for (Combiner C : Named) {
    if (Elements.size() < numOperandsOf(C))
      return false;
    if (isIndexed(C) ? !Elements[1].isInteger() : isFloatOnly(C) == Elements[0].isInteger())
      return false;
    if (C == Combiner::Affine && Elements[0] != Elements[1])
      return false;
    Elements = Elements.drop_front(numOperandsOf(C));
  }
  return Elements.empty();
}

bool hasAtomic(Combiner C, Type Element) {
  if (Element.isInteger(32) || Element.isInteger(64))
    return C != Combiner::MulI && fits(C, Element);
  return C == Combiner::AddF && (Element.isF16() || Element.isF32() || Element.isF64());
}

Value combine(OpBuilder &B, Location Loc, Combiner C, Value Left, Value Right) {
  // A combiner is named after its op.
  StringAttr Name = B.getStringAttr("arith." + stringifyCombiner(C));
  return B.create(Loc, Name, {Left, Right}, Left.getType())->getResult(0);
}

static std::pair<arith::CmpFPredicate, arith::CmpIPredicate> preferenceOf(Combiner C) {
  if (C == Combiner::ArgMin)
    return {arith::CmpFPredicate::OLT, arith::CmpIPredicate::slt};
  return {arith::CmpFPredicate::OGT, arith::CmpIPredicate::sgt};
}

static std::array<Value, 2> combineIndexed(ImplicitLocOpBuilder &B, Combiner C, ValueRange Left,
                                           ValueRange Right) {
  auto Compare = [&](std::pair<arith::CmpFPredicate, arith::CmpIPredicate> Predicate) -> Value {
    if (getElementTypeOrSelf(Left[0]).isInteger())
      return arith::CmpIOp::create(B, Predicate.second, Left[0], Right[0]);
    return arith::CmpFOp::create(B, Predicate.first, Left[0], Right[0]);
  };
  Value Better = Compare(preferenceOf(C));
  Value Equal = Compare({arith::CmpFPredicate::OEQ, arith::CmpIPredicate::eq});
  Value Earlier = arith::CmpIOp::create(B, arith::CmpIPredicate::slt, Left[1], Right[1]);
  Value Wins = arith::OrIOp::create(B, Better, arith::AndIOp::create(B, Equal, Earlier));
  return {arith::SelectOp::create(B, Wins, Left[0], Right[0]),
          arith::SelectOp::create(B, Wins, Left[1], Right[1])};
}

SmallVector<Value> combineTuples(ImplicitLocOpBuilder &B, ArrayRef<Combiner> Named, ValueRange Left,
                                 ValueRange Right) {
  SmallVector<Value> Results;
  for (Combiner C : Named) {
    if (isIndexed(C)) {
      llvm::append_range(Results, combineIndexed(B, C, Left, Right));
    } else if (C == Combiner::Affine) {
      Results.push_back(arith::MulIOp::create(B, Left[0], Right[0]));
      Value Scaled = arith::MulIOp::create(B, Left[1], Right[0]);
      Results.push_back(arith::AddIOp::create(B, Scaled, Right[1]));
    } else {
      Results.push_back(combine(B, B.getLoc(), C, Left[0], Right[0]));
    }
    Left = Left.drop_front(numOperandsOf(C));
    Right = Right.drop_front(numOperandsOf(C));
  }
  return Results;
}

ArrayAttr combinerList(MLIRContext *Context, ArrayRef<Combiner> Named) {
  return ArrayAttr::get(Context, llvm::map_to_vector(Named, [&](Combiner C) -> Attribute {
                          return CombinerAttr::get(Context, C);
                        }));
}

void buildCombiner(Region &Body, ArrayRef<Combiner> Named, ArrayRef<Type> Elements, Location Loc) {
  Block &Entry = Body.emplaceBlock();
  for (unsigned Side = 0; Side < 2; ++Side)
    for (Type Element : Elements)
      Entry.addArgument(Element, Loc);
  // The region may not have an op yet, from which to take the context.
  ImplicitLocOpBuilder B(Loc, Loc.getContext());
  B.setInsertionPointToEnd(&Entry);
  const ValueRange Both = Entry.getArguments();
  YieldOp::create(B, combineTuples(B, Named, Both.take_front(Elements.size()),
                                   Both.drop_front(Elements.size())));
}

/// What the op that gives `Result` would be named, were it a named combiner.
static std::optional<Combiner> guessCombiner(Value Result) {
  Operation *Op = Result.getDefiningOp();
  if (!Op)
    return std::nullopt;
  auto Select = dyn_cast<arith::SelectOp>(Op);
  if (!Select)
    return symbolizeCombiner(Op->getName().stripDialect());
  auto Wins = Select.getCondition().getDefiningOp<arith::OrIOp>();
  if (!Wins)
    return std::nullopt;
  auto [FloatLess, IntegerLess] = preferenceOf(Combiner::ArgMin);
  auto Float = Wins.getLhs().getDefiningOp<arith::CmpFOp>();
  auto Integer = Wins.getLhs().getDefiningOp<arith::CmpIOp>();
  bool Less = (Float && Float.getPredicate() == FloatLess) ||
              (Integer && Integer.getPredicate() == IntegerLess);
  return Less ? Combiner::ArgMin : Combiner::ArgMax;
}

/// Whether two values are the same expression of their blocks' arguments.
static bool isSameExpression(Value Found, Value Wanted) {
  if (auto Argument = dyn_cast<BlockArgument>(Wanted))
    return isa<BlockArgument>(Found) &&
           cast<BlockArgument>(Found).getArgNumber() == Argument.getArgNumber();
  Operation *Own = Found.getDefiningOp(), *Model = Wanted.getDefiningOp();
  if (!Own || Own->getName() != Model->getName() ||
      !Own->getName().compareOpProperties(Own->getPropertiesStorage(),
                                          Model->getPropertiesStorage()))
    return false;
  auto SameOperands = [&](auto &&Operands) {
    return llvm::equal(Operands, Model->getOperands(), isSameExpression);
  };
  return SameOperands(Own->getOperands()) || (Own->hasTrait<OpTrait::IsCommutative>() &&
                                              SameOperands(llvm::reverse(Own->getOperands())));
}

std::optional<Combiners> matchCombiner(Region &Body) {
  Operation *Yield = Body.front().getTerminator();
  Combiners Named;
  for (unsigned I = 0; I < Yield->getNumOperands(); I += numOperandsOf(Named.back())) {
    std::optional<Combiner> Guess = guessCombiner(Yield->getOperand(I));
    if (!Guess)
      return std::nullopt;
    Named.push_back(*Guess);
  }
  auto Elements = llvm::to_vector(Yield->getOperandTypes());
  if (!fits(Named, Elements))
    return std::nullopt;
  Region Model;
  buildCombiner(Model, Named, Elements, Yield->getLoc());
  if (Model.front().getOperations().size() != Body.front().getOperations().size() ||
      !llvm::equal(Yield->getOperands(), Model.front().getTerminator()->getOperands(),
                   isSameExpression))
    return std::nullopt;
  return Named;
}

} // namespace lanesmith::lane
