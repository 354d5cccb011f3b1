#include "generator/Draft.h"

#include "generator/Recipes.h"
#include "generator/ValueFeatures.h"
#include "ir/dialect/Ragged.h"
#include "ir/features/Detect.h"

using namespace mlir;

namespace lanesmith {

Draft::Draft(MLIRContext &Context, Random &Draw, const FeatureFilter &Filter,
             const Declined &Declines, lane::Arch Target)
    : ImplicitLocOpBuilder(UnknownLoc::get(&Context), &Context), Draw(Draw),
      Mix(Draw, Filter, Target), Layouts(Draw, Mix), Filter(Filter), Declines(Declines) {
  Program = lane::ProgramOp::create(*this, lane::FormatVersion, Target, bit(Mix.WarpBits),
                                    bit(Mix.BlockBits), /*grid=*/nullptr, MaxArenaBytes,
                                    Mix.Records, Mix.uses(Feature::Rounding), /*ragged=*/nullptr);
  if (!Mix.Grid.empty())
    Program->setGrid(Mix.Grid);
  lane::setRaggedExtents(*Program, Mix.RaggedExtents);
  Program->getBodyRegion().emplaceBlock();
  Machine.memory().Global.Grows = true;
}

Draft::Draft(lane::OwnedProgram Finished, Random &Draw, const Policy &Mix,
             const FeatureFilter &Filter, const Declined &Declines)
    : ImplicitLocOpBuilder(UnknownLoc::get(Finished->getContext()), Finished->getContext()),
      Draw(Draw), Mix(Mix), Layouts(Draw, this->Mix), Program(std::move(Finished)), Filter(Filter),
      Declines(Declines) {}

bool Draft::resumeBefore(Operation *Site) {
  if (!Machine.executeUpTo(Site))
    return false;
  Machine.memory().Global.Grows = true;
  setInsertionPoint(Site);
  for (Operation *Outer = Site->getParentOp(); !isa<func::FuncOp>(Outer);
       Outer = Outer->getParentOp()) {
    Scope.Nesting = std::min(Scope.Nesting + 1, MaxNesting);
    if (auto Loop = dyn_cast<scf::ForOp>(Outer))
      Scope.Counters.insert(Scope.Counters.begin(), Loop.getInductionVar());
  }
  return true;
}

bool Draft::commit(Operation *Op) {
  auto IsInexact = [&](Value V) {
    return isa<TensorType>(V.getType()) && Machine.tensor(V).hasRanges();
  };
  auto HasAllowedValues = [&](Value V) {
    if (isa<TensorType>(V.getType()) && !hasOnly(Filter.Allowed, Machine.tensor(V)))
      return false;
    return !IsInexact(V) || (Program->getInexact() ? hasTellingBounds(Machine.tensor(V))
                                                   : Mix.uses(Feature::InexactSums));
  };
  if (!Filter.Allowed.includes(lane::featuresOfOp(Op)) || lane::mixesPadding(Op) ||
      Declines.ruleFor(Op, &Machine) ||
      (lane::movementOf(Op) == lane::Movement::Exchange &&
       !fitsScratch(Op, Mix.MostScratchBytes)) ||
      llvm::errorToBool(Machine.execute(Op)) || !llvm::all_of(Op->getResults(), HasAllowedValues)) {
    Op->erase();
    return false;
  }
  for (Value Result : Op->getResults()) {
    if (!Program->getInexact() && IsInexact(Result))
      lane::StoreOp::create(*this, Result);
    else if (isa<TensorType>(Result.getType()))
      Scope.Tensors.push_back(Result);
    else if (isa<lane::BufferType>(Result.getType()))
      Scope.Buffers.push_back(Result);
  }
  return true;
}

Type Draft::pickElementType() {
  const std::array<Type, 9> Types = {getI1Type(),   getI8Type(),  getI16Type(),
                                     getI32Type(),  getI64Type(), getF16Type(),
                                     getBF16Type(), getF32Type(), getF64Type()};
  Feature Chosen = Mix.pick(Draw, FeatureGroup::Type);
  return *llvm::find_if(Types, [&](Type T) { return featureOf(T) == Chosen; });
}

RankedTensorType Draft::pickTensorType() {
  // A real kernel has few shapes, so that its values can meet.
  if (Draw.chance(Mix.Reuse / 2))
    if (Value Model = pickTensor([](RankedTensorType T) { return T.getRank() > 0; }))
      return cast<RankedTensorType>(Model.getType()).clone(pickElementType());
  const Feature Chosen = Mix.pick(Draw, FeatureGroup::Rank);
  unsigned Rank = 1;
  while (rankFeature(Rank) != Chosen)
    ++Rank;
  Layout L = Layouts.layout(Layouts.shape(Rank));
  return lane::tensorOf(L, pickElementType());
}

Value Draft::load(RankedTensorType T) {
  return add<lane::LoadOp>(T, anyRecipe(Draw, Mix, T.getElementType()));
}

Value Draft::splat(RankedTensorType T, int64_t Number) {
  const Attribute Scalar = lane::numberAttr(T.getElementType(), Number);
  return add<arith::ConstantOp>(cast<TypedAttr>(DenseElementsAttr::get(T, Scalar)));
}

Value Draft::addNamed(StringRef Name, ValueRange Operands, Type Result) {
  if (llvm::is_contained(Operands, Value()))
    return {};
  Operation *Op = OpBuilder::create(
      getLoc(), getStringAttr((Name.contains('.') ? "" : "arith.") + Name), Operands, Result);
  return commit(Op) ? Op->getResult(0) : Value();
}

Value Draft::pickTensor(function_ref<bool(RankedTensorType)> Fits) {
  auto Candidates = llvm::filter_to_vector(
      Scope.Tensors, [&](Value V) { return Fits(cast<RankedTensorType>(V.getType())); });
  if (Candidates.empty())
    return {};
  return Draw.pick(ArrayRef(Candidates).take_back(Draw.pick<size_t>({1, 1, 4, Candidates.size()})));
}

Value Draft::operand() {
  Value Earlier =
      Draw.chance(Mix.Reuse + 20) ? pickTensor([](RankedTensorType) { return true; }) : Value();
  return Earlier ? Earlier : load(pickTensorType());
}

Value Draft::operand(RankedTensorType T) {
  Value Earlier = Draw.chance(Mix.Reuse)
                      ? pickTensor([&](RankedTensorType Other) { return Other == T; })
                      : Value();
  return Earlier ? Earlier : load(T);
}

void Draft::within(Block &Inner, function_ref<void()> Body) {
  InsertionGuard Restore(*this);
  setInsertionPointToEnd(&Inner);
  Visible Outer = Scope;
  Memory Before = Machine.memory();
  uint64_t Mark = Arena.top();
  Body();
  Scope = std::move(Outer);
  Machine.memory() = std::move(Before);
  Arena.popTo(Mark);
}

} // namespace lanesmith
