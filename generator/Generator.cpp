#include "generator/Generator.h"

#include "generator/Steps.h"
#include "ir/dialect/CallGraph.h"
#include "ir/features/Detect.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace lanesmith {

static void addKernel(Draft &D, StringRef Name) {
  auto Kernel = func::FuncOp::create(D.getLoc(), Name, D.getFunctionType({}, {}));
  D.Program->getBody()->push_back(Kernel);
  D.Machine.startKernel(*D.Program);
  D.setInsertionPointToEnd(Kernel.addEntryBlock());
  D.Scope = {};
  D.Arena.popTo(0);
  D.StepsLeft = llvm::divideCeil(D.Mix.Steps, D.Mix.Kernels);
  readTemporaries(D);
  fillBlock(D, D.StepsLeft);
  func::ReturnOp::create(D);
}

/// Takes out what steps that failed halfway left behind.
static void eraseLeftovers(lane::ProgramOp Program) {
  lane::CallGraph Graph(Program);
  llvm::DenseSet<Operation *> Called;
  for (func::FuncOp Function : llvm::reverse(Graph.calleesFirst())) {
    if (Function.isPrivate() && !Called.contains(Function)) {
      Function.erase();
      continue;
    }
    for (func::CallOp Call : Graph.callsIn(Function))
      Called.insert(Graph.calleeOf(Call));
    Function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *Op) {
      if (Op->getNumResults() == 1 && Op->use_empty() &&
          (isa<lane::LoadOp, lane::IotaOp>(Op) ||
           (!isa<TensorType>(Op->getResult(0).getType()) && !isa<func::CallOp>(Op))))
        Op->erase();
    });
  }
}

/// Stores every tensor that nothing else uses, but for some members of tuples.
static void observeResults(Draft &D) {
  D.Program->walk([&](Operation *Op) {
    bool MaySkip = isa<lane::ReduceOp>(Op) && Op->getNumResults() > 1 &&
                   D.Mix.uses(Feature::UnusedMember) && D.Draw.chance(35);
    Value Skipped = MaySkip ? Op->getResult(D.Draw.below(Op->getNumResults())) : Value();
    for (Value Result : llvm::reverse(Op->getResults()))
      if (isa<TensorType>(Result.getType()) && Result.use_empty() && Result != Skipped) {
        D.setInsertionPointAfter(Op);
        lane::StoreOp::create(D, Result);
      }
  });
}

llvm::Expected<lane::OwnedProgram> generate(MLIRContext &Context, uint64_t Seed, uint64_t Index,
                                            const GeneratorOptions &Options) {
  constexpr unsigned MostDrafts = 2000;
  Random Draw(Seed, Index);
  for (unsigned Attempt = 0; Attempt < MostDrafts; ++Attempt) {
    Draft D(Context, Draw, Options.Filter, Options.Target);
    for (unsigned I = 0; I < D.Mix.Kernels; ++I)
      addKernel(D, D.Mix.Kernels == 1 ? "main" : "stage" + std::to_string(I));
    eraseLeftovers(*D.Program);
    observeResults(D);
    lane::fitArenaToSlices(*D.Program);
    FeatureSet Features = featuresOf(*D.Program);
    bool Reduces = !(Features & FeatureSet::of(FeatureGroup::Combiner)).empty();
    if (Reduces && Options.Filter.accepts(Features))
      return std::move(D.Program);
  }
  return llvm::createStringError("none of " + Twine(MostDrafts) +
                                 " drafts has what --only and --without ask for");
}

} // namespace lanesmith
