#include "generator/mutate/Mutant.h"

#include "generator/Recipes.h"
#include "ir/dialect/CallGraph.h"
#include "ir/features/Detect.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace lanesmith {

static Route routeAmong(ArrayRef<Route> Routes, lane::ProgramOp Program) {
  const Route *Own = llvm::find_if(Routes, [&](auto &R) { return R.Name == routeOf(Program); });
  return Own == Routes.end() ? Route() : *Own;
}

Mutant::Mutant(lane::ProgramOp Original, Random &Draw, const GeneratorOptions &Options)
    : ImplicitLocOpBuilder(UnknownLoc::get(Original.getContext()), Original.getContext()),
      Program(Original.clone()), Draw(Draw), Filter(Options.Filter),
      Way(routeAmong(Options.Routes, Original)), Mix(Draw, Filter, Original.getArch()),
      Layouts(Draw, Mix) {
  Mix.WarpBits = Program->getWarpBits();
  Mix.BlockBits = Program->getBlockBits();
}

SmallVector<Operation *> Mutant::ops() {
  SmallVector<Operation *> All;
  Program->getBodyRegion().walk([&](Operation *Op) {
    if (!isa<func::FuncOp>(Op) && !lane::hasCombiner(Op->getParentOp()))
      All.push_back(Op);
  });
  return All;
}

Operation *Mutant::pickOp(function_ref<bool(Operation *)> Fits) {
  const SmallVector<Operation *> Candidates = llvm::filter_to_vector(ops(), Fits);
  return Candidates.empty() ? nullptr : Draw.pick(Candidates);
}

Type Mutant::pickElementType() {
  const std::array<Type, 9> Types = {getI1Type(),   getI8Type(),  getI16Type(),
                                     getI32Type(),  getI64Type(), getF16Type(),
                                     getBF16Type(), getF32Type(), getF64Type()};
  return Draw.pick(llvm::filter_to_vector(Types, [&](Type T) { return Mix.uses(featureOf(T)); }));
}

Value Mutant::load(Type Tensor) {
  return lane::LoadOp::create(*this, Tensor, anyRecipe(Draw, Mix, getElementTypeOrSelf(Tensor)));
}

void Mutant::observe(Operation *Op) {
  setInsertionPointAfter(Op);
  for (Value Result : Op->getResults())
    if (isa<TensorType>(Result.getType()) && Result.use_empty())
      lane::StoreOp::create(*this, Result);
}

static bool isEmpty(Region &Body) { return Body.empty() || llvm::hasSingleElement(Body.front()); }

static bool hasEffect(Operation *Op, const lane::CallGraph &Graph) {
  if (auto Call = dyn_cast<func::CallOp>(Op))
    return !isEmpty(Graph.calleeOf(Call).getBody());
  if (lane::runsRegions(Op))
    return !llvm::all_of(Op->getRegions(), isEmpty);
  return Op->getNumResults() == 0;
}

void Mutant::sweep() {
  lane::CallGraph Graph(*Program);
  for (func::FuncOp Function : Graph.calleesFirst()) {
    Function.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *Op) {
      if (Op->use_empty() && !hasEffect(Op, Graph) && !lane::hasCombiner(Op->getParentOp()))
        Op->erase();
    });
  }
  lane::CallGraph Left(*Program);
  llvm::DenseSet<Operation *> Called;
  for (func::FuncOp Function : llvm::reverse(Left.calleesFirst())) {
    if (Function.isPrivate() ? !Called.contains(Function) : isEmpty(Function.getBody())) {
      Function.erase();
      continue;
    }
    for (func::CallOp Call : Left.callsIn(Function)) {
      Called.insert(Left.calleeOf(Call));
      observe(Call);
    }
  }
  lane::fitArenaToSlices(*Program);
}

void Mutant::rename(StringRef Prefix) {
  llvm::DenseMap<Attribute, StringAttr> Functions, Temporaries;
  unsigned Callees = 0, Kernels = 0;
  bool HasStages = Program->getKernels().size() > 1;
  for (func::FuncOp Function : Program->getOps<func::FuncOp>()) {
    StringAttr &Name = Functions[Function.getSymNameAttr()];
    Name = Function.isPrivate() ? getStringAttr(Prefix + "f" + Twine(Callees++))
           : HasStages          ? getStringAttr(Prefix + "stage" + Twine(Kernels++))
                                : getStringAttr(Prefix + "main");
    Function.setSymNameAttr(Name);
  }
  Program->walk([&](Operation *Op) {
    if (auto Call = dyn_cast<func::CallOp>(Op))
      Call.setCalleeAttr(FlatSymbolRefAttr::get(Functions.at(Call.getCalleeAttr().getAttr())));
    if (auto Temporary = dyn_cast<lane::TemporaryOp>(Op)) {
      StringAttr Next = getStringAttr(Prefix + "t" + Twine(Temporaries.size()));
      Temporary.setNameAttr(Temporaries.try_emplace(Temporary.getNameAttr(), Next).first->second);
    }
  });
}

} // namespace lanesmith
