#include "ir/rewrite/Retype.h"

#include "ir/dialect/Case.h"

using namespace mlir;

namespace lanesmith::lane {

static void followType(arith::ConstantOp Constant) {
  TypedAttr Old = Constant.getValue();
  if (Old.getType() == Constant.getType())
    return;
  Attribute Scalar = Old;
  if (auto Splat = dyn_cast<SplatElementsAttr>(Old))
    Scalar = Splat.getSplatValue<Attribute>();
  if (Type Element = elementOf(Constant.getType()); Element != elementOf(Old.getType()))
    Scalar = Builder(Constant.getContext()).getOneAttr(Element);
  if (auto Tensor = dyn_cast<ShapedType>(Constant.getType()))
    Scalar = SplatElementsAttr::get(Tensor, Scalar);
  Constant.setValueAttr(cast<TypedAttr>(Scalar));
}

void followTypes(ProgramOp Program) {
  Program.walk([](Operation *Op) {
    if (auto Function = dyn_cast<func::FuncOp>(Op))
      Function.setType(FunctionType::get(Op->getContext(), Function.front().getArgumentTypes(),
                                         Function.front().getTerminator()->getOperandTypes()));
    if (auto Constant = dyn_cast<arith::ConstantOp>(Op))
      followType(Constant);
    if (auto Load = dyn_cast<LoadOp>(Op))
      if (auto Listed = dyn_cast<ElementsAttr>(Load.getSource());
          Listed && Listed.getType() != Load.getType().dropEncoding())
        Load.setSourceAttr(RecipeAttr::get(Op->getContext(), Pattern::Range, {-3, 3}, 0));
  });
  fitArenaToSlices(Program);
}

Combiner combinerFor(Combiner C, Type Element) {
  using enum Combiner;
  static constexpr std::pair<Combiner, Combiner> Counterparts[] = {
      {MulI, MulF},     {MinSI, MinNumF},  {MaxSI, MaxNumF}, {MinUI, MinNumF},
      {MaxUI, MaxNumF}, {MinSI, MinimumF}, {MaxSI, MaximumF}};
  bool IsFloat = isa<FloatType>(Element);
  if (numOperandsOf(C) == 2 || isFloatOnly(C) == IsFloat)
    return C;
  for (auto [OnIntegers, OnFloats] : Counterparts)
    if (C == OnIntegers || C == OnFloats)
      return IsFloat ? OnFloats : OnIntegers;
  return IsFloat ? AddF : AddI;
}

void setCombiners(ReduceOp Reduce, ArrayRef<Combiner> Named) {
  auto Elements = llvm::map_to_vector(Reduce->getOperandTypes(), elementOf);
  // Where they do not fit, the verifier rejects the old region.
  if (!fits(Named, Elements))
    return;
  Reduce.getCombiner().dropAllReferences();
  Reduce.getCombiner().getBlocks().clear();
  buildCombiner(Reduce.getCombiner(), Named, Elements, Reduce.getLoc());
}

static Type withElement(Type T, Type Element) {
  if (auto Buffer = dyn_cast<BufferType>(T))
    return BufferType::get(T.getContext(), Buffer.getShape(), Element, Buffer.getSpace(),
                           Buffer.getIsVolatile());
  return isa<ShapedType>(T) ? cast<ShapedType>(T).clone(Element) : Element;
}

static Combiners refitted(Combiners Named, Operation *Op) {
  unsigned Operand = 0;
  for (Combiner &C : Named) {
    C = combinerFor(C, elementOf(Op->getOperand(Operand).getType()));
    Operand += numOperandsOf(C);
  }
  return Named;
}

void setElementType(const Ties &Tied, const TiedElements &Set, Type Element) {
  for (Value V : Set)
    V.setType(withElement(V.getType(), Element));
  for (Value V : Set)
    for (Operation *User : V.getUsers())
      if (auto Update = dyn_cast<AtomicOp>(User); Update && Update.getValue() == V)
        Update.setCombiner(combinerFor(Update.getCombiner(), Element));
  for (Value V : Set)
    if (auto Scan = V.getDefiningOp<ScanOp>())
      Scan.setCombinersAttr(combinerList(V.getContext(), refitted(Scan.getNamed(), Scan)));
    else if (auto Reduce = V.getDefiningOp<ReduceOp>())
      if (std::optional<Combiners> Named = matchCombiner(Reduce.getCombiner()))
        setCombiners(Reduce, refitted(*Named, Reduce));
  followTypes(Tied.Program);
}

static void spread(const Ties &Tied, const TiedLayouts &Set, const Layout &L,
                   llvm::SmallPtrSetImpl<const TiedLayouts *> &Done) {
  if (!Done.insert(&Set).second)
    return;
  for (Value V : Set.Members)
    V.setType(tensorOf(L, elementOf(V.getType())));
  for (auto [Axis, Slice] : Set.Slices)
    spread(Tied, Tied.Layouts[Slice], L.slice(Axis), Done);
  for (const auto &[Order, Other] : Set.Transposes)
    spread(Tied, Tied.Layouts[Other], L.transposed(Order), Done);
}

static void spread(const Ties &Tied, const TiedLayouts &Set, const Layout &L) {
  llvm::SmallPtrSet<const TiedLayouts *, 4> Done;
  spread(Tied, Set, L, Done);
}

void setLayout(const Ties &Tied, const TiedLayouts &Set, const Layout &L) {
  spread(Tied, Set, L);
  followTypes(Tied.Program);
}

void mapLayouts(const Ties &Tied, function_ref<Layout(const Layout &)> Change) {
  ProgramOp Program = Tied.Program;
  for (const TiedLayouts &Set : Tied.Layouts)
    if (Set.IsFree)
      spread(Tied, Set, Change(Program.layoutOf(Set.Members.front().getType())));
  followTypes(Program);
}

} // namespace lanesmith::lane
