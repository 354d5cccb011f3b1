#include "generator/Generator.h"

#include "generator/Steps.h"
#include "generator/ValueFeatures.h"
#include "ir/dialect/CallGraph.h"
#include "ir/dialect/Ragged.h"
#include "ir/features/Detect.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace lanesmith {

static constexpr unsigned MostDrafts = 2000;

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
          (lane::movementOf(Op) == lane::Movement::Source ||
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

/// One instruction of a tensor core may need more registers than a low cap leaves.
static void leaveRegistersForProducts(lane::ProgramOp Program) {
  constexpr llvm::StringLiteral Cap = "maxnreg";
  if (Program->hasAttr(Cap))
    Program.walk(
        [&](lane::DotOp) { Program->setAttr(Cap, Builder(Program).getI32IntegerAttr(128)); });
}

/// A callee or a loop may run again on other values than those that it was written for, and so do
/// the other programs of a grid.
static bool certify(lane::ProgramOp Program, const FeatureSet &Allowed) {
  if (!fitArrays(Program))
    return false;
  if (!Program.getGrid() && !Program.getInexact() &&
      Allowed.includes({Feature::InexactSums, Feature::SpecialFloats}))
    return true;
  std::optional<Interpretation> Wanted = llvm::expectedToOptional(interpret(Program));
  return Wanted && givesOnly(Allowed, *Wanted);
}

/// Null if none of the drafts passes the filter.
static lane::OwnedProgram draftUntilAccepted(MLIRContext &Context, Random &Draw, lane::Arch Target,
                                             const FeatureFilter &Filter, const Route &Way,
                                             unsigned Drafts) {
  while (Drafts--) {
    Draft D(Context, Draw, Filter, Way.Declines, Target);
    addHints(D, *D.Program);
    for (unsigned I = 0; I < D.Mix.Kernels; ++I)
      addKernel(D, D.Mix.Kernels == 1 ? "main" : "stage" + std::to_string(I));
    eraseLeftovers(*D.Program);
    observeResults(D);
    lane::fitArenaToSlices(*D.Program);
    lane::dropUnusedRaggedExtents(*D.Program);
    leaveRegistersForProducts(*D.Program);
    FeatureSet Features = featuresOf(*D.Program);
    bool Reduces = (Features.has(Feature::Products) && !Filter.NeedsReduction) ||
                   !(Features & FeatureSet::of(FeatureGroup::Rank)).empty();
    if (Reduces && Filter.accepts(Features) && certify(*D.Program, Filter.Allowed) &&
        !Way.Declines.ruleIn(*D.Program))
      return std::move(D.Program);
  }
  return {};
}

/// Those that take what the filter asks for, in a drawn order that follows their weights.
static SmallVector<const Route *> drawRoutes(Random &Draw, ArrayRef<Route> Routes,
                                             const FeatureFilter &Filter) {
  if (Routes.size() == 1)
    return {&Routes.front()};
  SmallVector<const Route *> Tickets, Order;
  for (const Route &R : Routes)
    if (Filter.without(~R.Accepted))
      Tickets.append(R.Weight, &R);
  while (!Tickets.empty())
    llvm::erase(Tickets, Order.emplace_back(Draw.pick(Tickets)));
  return Order;
}

/// What to leave out so that a program lacks a feature, or a bug of it.
static FeatureSet waysToHave(Random &Draw, Feature F) {
  using enum Feature;
  if (F != SharedMemory)
    return {F};
  // A compiler may convert among lanes through memory too. Most bugs need shared memory, so half
  // of the time a program keeps its own buffers, and only goes without the compiler's scratch.
  FeatureSet Scratch{CrossWarp,        CrossCta,       ConvertInWarp, ConvertInCta,
                     ConvertInCluster, AllReduceWarps, AllReduceTree};
  Scratch.set(SharedMemory, Draw.chance(50));
  return Scratch;
}

/// Leaves out one feature of most of the sets. Which one is drawn, so that every program without
/// the whole set can still come up.
static FeatureFilter steered(Random &Draw, FeatureFilter Filter, ArrayRef<FeatureSet> Avoided) {
  // Sets overlap, so with a draw for each alone, a program would seldom have them all.
  if (Draw.chance(VisitPercentage))
    return Filter;
  // Some programs may meet one bug while the others are out of the way.
  constexpr unsigned SoleVisitPercentage = 10;
  for (const FeatureSet &Cause : Avoided) {
    if (!Filter.Allowed.includes(Cause) || Cause.empty() || Draw.chance(SoleVisitPercentage))
      continue;
    if (std::optional<FeatureFilter> Narrower =
            Filter.without(waysToHave(Draw, Draw.pick(Cause.members()))))
      Filter = *Narrower;
  }
  return Filter;
}

llvm::Error checkSomeRouteFits(const GeneratorOptions &Options) {
  FeatureSet Unmet;
  for (const Route &Way : Options.Routes) {
    if (!Way.Weight)
      continue;
    const FeatureSet Own = Options.Filter.unmetBy(Way.Accepted);
    if (Own.empty())
      return llvm::Error::success();
    if (Unmet.empty() || Unmet.includes(Own))
      Unmet = Own;
  }
  return llvm::createStringError("the target lacks " + Unmet.str() +
                                 ", so it accepts no program that --only and --without ask for");
}

/// Null if there is no such program.
static lane::OwnedProgram draftAvoiding(MLIRContext &Context, Random &Draw, lane::Arch Target,
                                        const FeatureFilter &Filter, const Route &Way,
                                        ArrayRef<FeatureSet> Avoided) {
  constexpr unsigned MostSteeredDrafts = 20;
  lane::OwnedProgram Program;
  if (!Avoided.empty())
    Program = draftUntilAccepted(Context, Draw, Target, steered(Draw, Filter, Avoided), Way,
                                 MostSteeredDrafts);
  return Program ? std::move(Program)
                 : draftUntilAccepted(Context, Draw, Target, Filter, Way, MostDrafts);
}

static bool isOftenRefused(lane::ProgramOp Program, const Route &Way) {
  if (Way.OftenRefused.empty())
    return false;
  const FeatureSet Has = featuresOf(Program);
  return llvm::any_of(Way.OftenRefused, [&](const FeatureSet &Set) { return Has.includes(Set); });
}

llvm::Expected<lane::OwnedProgram> generate(MLIRContext &Context, uint64_t Seed, uint64_t Index,
                                            const GeneratorOptions &Options) {
  Random Draw(Seed, Index);
  // A route may take every feature that is asked for and still have no such program, as when none
  // of its layouts has split lanes.
  for (const Route *Way : drawRoutes(Draw, Options.Routes, Options.Filter)) {
    const std::optional<FeatureFilter> Filter = Options.Filter.without(~Way->Accepted);
    if (!Filter)
      continue;
    std::vector<FeatureSet> Avoided = Options.Avoided;
    lane::OwnedProgram Program =
        draftAvoiding(Context, Draw, Options.Target, *Filter, *Way, Avoided);
    // Steering every program would cost each member of a set much of its reach.
    if (Program && isOftenRefused(*Program, *Way) && !Draw.chance(VisitPercentage)) {
      llvm::append_range(Avoided, Way->OftenRefused);
      Program = draftAvoiding(Context, Draw, Options.Target, *Filter, *Way, Avoided);
    }
    if (Program) {
      setRoute(*Program, Way->Name);
      return Program;
    }
  }
  if (llvm::Error Unfit = checkSomeRouteFits(Options))
    return Unfit;
  return llvm::createStringError("none of " + Twine(MostDrafts) +
                                 " drafts has what --only and --without ask for");
}

} // namespace lanesmith
