#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

SmallVector<lane::RecipeAttr> plainRecipes(MLIRContext *Context, uint32_t Seed) {
  using enum lane::Pattern;
  auto Recipe = [&](lane::Pattern Kind, ArrayRef<int64_t> Arguments) {
    return lane::RecipeAttr::get(Context, Kind, Arguments, Seed);
  };
  return {Recipe(Range, {1, 99}), Recipe(Range, {-99, -1}), Recipe(Range, {-3, 3}),
          Recipe(Factors, {2}),   Recipe(Bits, {}),         Recipe(Nans, {2})};
}

/// Two inputs with one seed have the same values, and would hide a store that overwrites.
static uint32_t unusedSeed(Operation *Within) {
  llvm::SmallDenseSet<uint64_t, 16> Used;
  lane::programOf(Within).walk([&](lane::LoadOp Load) {
    if (auto Recipe = dyn_cast<lane::RecipeAttr>(Load.getSource()))
      Used.insert(Recipe.getSeed());
  });
  uint32_t Seed = 1;
  while (Used.contains(Seed))
    ++Seed;
  return Seed;
}

Value freshInput(ImplicitLocOpBuilder &B, Type Tensor) {
  return lane::LoadOp::create(B, Tensor,
                              lane::RecipeAttr::get(B.getContext(), lane::Pattern::Range, {-3, 3},
                                                    unusedSeed(B.getBlock()->getParentOp())));
}

void setInputs(ArrayRef<Value> Values, unsigned Position) {
  for (Value V : Values)
    if (auto Load = V.getDefiningOp<lane::LoadOp>())
      Load.setSourceAttr(plainRecipes(V.getContext(), unusedSeed(Load))[Position]);
}

static void replaceByInput(Operation *Op) {
  ImplicitLocOpBuilder B(Op->getLoc(), Op);
  Op->getResult(0).replaceAllUsesWith(freshInput(B, Op->getResult(0).getType()));
}

/// Two ops that take inputs of one type can take the same one.
static void listSharing(ArrayRef<Value> Inputs, Edits &All) {
  for (auto [I, Later] : llvm::enumerate(Inputs))
    for (Value Earlier : Inputs.take_front(I))
      if (Earlier.getType() == Later.getType() &&
          Earlier.getParentRegion()->isAncestor(Value(Later).getParentRegion()))
        All.emplace_back([Earlier, From = Later]() mutable { From.replaceAllUsesWith(Earlier); });
}

Pass plainInputs() {
  auto List = [](lane::ProgramOp Program) {
    Edits All;
    SmallVector<Value> Inputs;
    Program.walk([&](Operation *Op) {
      if (isa<lane::LoadOp>(Op))
        Inputs.push_back(Op->getResult(0));
      else if (lane::movementOf(Op) == lane::Movement::Source &&
               isa<TensorType>(Op->getResultTypes()[0]))
        All.emplace_back([Op] { replaceByInput(Op); });
    });
    size_t Recipes = plainRecipes(Program.getContext(), 0).size();
    All.emplace_back([Inputs] { setInputs(Inputs, 0); });
    for (Value Input : Inputs)
      for (unsigned Position = 0; Position < Recipes; ++Position)
        All.emplace_back([=] { setInputs(Input, Position); });
    listSharing(Inputs, All);
    return All;
  };
  return {"plain inputs", List};
}

} // namespace lanesmith::reduce
