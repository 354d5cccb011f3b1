// The mutations that keep a program's ops, and change their types and attributes.

#include "generator/Recipes.h"
#include "generator/mutate/Mutant.h"
#include "ir/features/Detect.h"
#include "ir/layout/Total.h"
#include "ir/rewrite/Reshape.h"
#include "ir/rewrite/Retype.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith {

static bool changeLayout(Mutant &M, function_ref<Layout(Layout)> Change) {
  lane::Ties Tied(*M.Program);
  auto Free = llvm::filter_to_vector(llvm::make_pointer_range(Tied.Layouts), [](auto *Set) {
    return Set->IsFree && lane::shapeOf(Set->Members.front().getType()).rank() > 0;
  });
  if (Free.empty())
    return false;
  const lane::TiedLayouts &Set = *M.Draw.pick(Free);
  lane::setLayout(Tied, Set, Change(lane::layoutOf(Set.Members.front().getType())));
  return true;
}

bool redrawLayout(Mutant &M) {
  return changeLayout(M, [&](const Layout &L) { return M.Layouts.relative(L); });
}

bool moveCopies(Mutant &M) {
  return changeLayout(M, [&](Layout L) {
    BitsList &Registers = L[Level::Register];
    for (Bits &Basis : L[M.Draw.pick(ThreadLevels)]) {
      if (M.Draw.chance(50))
        continue;
      if (Basis)
        Registers.push_back(std::exchange(Basis, 0));
      else if (!Registers.empty())
        Basis = Registers.pop_back_val();
    }
    return L;
  });
}

bool changeExtent(Mutant &M) {
  lane::Ties Tied(*M.Program);
  if (Tied.Dimensions.empty())
    return false;
  const lane::TiedDimensions Set = M.Draw.pick(Tied.Dimensions);
  if (unsigned Width = llvm::Log2_64(lane::extentOf(Set)); Width && M.Draw.chance(55))
    lane::halveExtent(Tied, Set, M.Draw.below(Width));
  else
    lane::doubleExtent(Tied, Set);
  return true;
}

bool changeRank(Mutant &M) {
  lane::Ties Tied(*M.Program);
  auto Units = llvm::filter_to_vector(
      Tied.Dimensions, [](const lane::TiedDimensions &Set) { return lane::extentOf(Set) == 1; });
  if (Units.empty() || M.Draw.chance(40))
    return lane::replaceCopies(*M.Program);
  lane::eraseDimension(Tied, M.Draw.pick(Units));
  return true;
}

bool changeThreads(Mutant &M) {
  Level At = M.Draw.pick({Level::Warp, Level::Block});
  unsigned Width = At == Level::Warp ? M.Mix.WarpBits : M.Mix.BlockBits;
  if (Width && M.Draw.chance(45)) {
    lane::halveThreads(lane::Ties(*M.Program), At, M.Draw.below(Width));
    return true;
  }
  lane::doubleThreads(lane::Ties(*M.Program), At);
  // Else the new threads would only ever hold copies.
  lane::mapLayouts(lane::Ties(*M.Program), [&](Layout L) {
    if (!L[Level::Register].empty() && M.Draw.chance(70))
      L[At].back() = L[Level::Register].pop_back_val();
    return L;
  });
  return true;
}

/// Draws new values for the input that gives `V`, if one does, to suit the reduction that takes it.
static void redraw(Mutant &M, Value V) {
  auto Load = V.getDefiningOp<lane::LoadOp>();
  if (!Load)
    return;
  Type Element = getElementTypeOrSelf(V);
  Load.setSourceAttr(anyRecipe(M.Draw, M.Mix, Element));
  for (OpOperand &Use : V.getUses()) {
    auto Reduce = dyn_cast<lane::ReduceOp>(Use.getOwner());
    auto Named = Reduce ? lane::matchCombiner(Reduce.getCombiner()) : std::nullopt;
    unsigned Operand = 0;
    for (Combiner C : Named.value_or(lane::Combiners()))
      if (std::exchange(Operand, Operand + lane::numOperandsOf(C)) == Use.getOperandNumber())
        Load.setSourceAttr(recipeFor(M.Draw, M.Mix, Element, C, Reduce.getExtent()));
  }
}

bool redrawInput(Mutant &M) {
  auto Load = M.pick<lane::LoadOp>();
  if (Load)
    redraw(M, Load);
  return Load;
}

bool changeElementType(Mutant &M) {
  lane::Ties Tied(*M.Program);
  if (Tied.Elements.empty())
    return false;
  const lane::TiedElements Set = M.Draw.pick(Tied.Elements);
  Type Element = M.pickElementType();
  if (Element == lane::elementOf(Set.front().getType()))
    return false;
  lane::setElementType(Tied, Set, Element);
  for (Value V : Set)
    redraw(M, V);
  return true;
}

bool changeCombiner(Mutant &M) {
  auto Reduce = M.pick<lane::ReduceOp>();
  auto Named = Reduce ? lane::matchCombiner(Reduce.getCombiner()) : std::nullopt;
  if (!Named)
    return false;
  size_t Member = M.Draw.below(Named->size());
  Value Input = Reduce.getInputs()[totalOf(
      llvm::map_range(ArrayRef(*Named).take_front(Member), lane::numOperandsOf))];
  Combiner &Changed = (*Named)[Member];
  SmallVector<Combiner> Candidates;
  for (uint32_t I = 0; I <= lane::getMaxEnumValForCombiner(); ++I)
    if (auto C = static_cast<Combiner>(I);
        C != Changed && (lane::isIndexed(Changed) ? lane::isIndexed(C)
                                                  : lane::fits(C, getElementTypeOrSelf(Input))))
      Candidates.push_back(C);
  Changed = M.Draw.pick(Candidates);
  lane::setCombiners(Reduce, *Named);
  redraw(M, Input);
  return true;
}

bool redrawHint(Mutant &M) {
  Operation *Op = M.pickOp([](Operation *Each) { return !lane::hintsFor(Each).empty(); });
  if (!Op || M.Draw.chance(15))
    Op = *M.Program;
  // The hints of a loop decide most.
  if (auto Loop = M.pick<scf::ForOp>(); Loop && M.Draw.chance(40))
    Op = Loop;
  const lane::Hint &H = *M.Draw.pick(lane::hintsFor(Op));
  const Attribute Before = Op->removeAttr(H.Name);
  if (!Before || H.Most)
    drawHint(M.Draw, H, Op);
  return Op->getAttr(H.Name) != Before;
}

bool changeStrategy(Mutant &M) {
  auto Reduce = M.pick<lane::ReduceOp>();
  if (!Reduce)
    return false;
  int64_t Whole = Reduce.getInputType().getDimSize(Reduce.getAxis());
  if (Whole == 1 || M.Draw.chance(50))
    Reduce.setAllreduce(!Reduce.getAllreduce());
  else if (Reduce.getFirst() && M.Draw.chance(40))
    Reduce.removeFirstAttr();
  else
    Reduce.setFirst(M.Draw.between(1, Whole - 1));
  return true;
}

} // namespace lanesmith
