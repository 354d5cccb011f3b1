#include "ir/dialect/CallGraph.h"
#include "ir/dialect/Hints.h"
#include "ir/interpreter/Interpreter.h"
#include "ir/rewrite/Reshape.h"
#include "reduce/Passes.h"
#include "reduce/Removable.h"
#include "triage/Needs.h"

using namespace mlir;

namespace lanesmith {

namespace {
struct OpSummary {
  bool isLike(const OpSummary &Needed) const {
    return Kind == Needed.Kind && Features.includes(Needed.Features);
  }

  std::string Kind;
  FeatureSet Features;
};
} // namespace

/// Accesses and views go with their buffer, and have no entry.
static llvm::MapVector<Operation *, OpSummary> summarise(lane::ProgramOp Program) {
  llvm::MapVector<Operation *, OpSummary> All;
  for (const auto &[Op, Own] : removableFeaturesByOp(Program))
    if (isActive(Op) && lane::movementOf(Op) != lane::Movement::Access && !isa<lane::ViewOp>(Op))
      All[Op] = {kindOf(Op), withoutDirection(Own) & ~commonFeatures()};
  return All;
}

/// Inner ops before outer ones, and callees before callers, so a body is copied once it is done.
static SmallVector<Operation *> opsUnlike(ArrayRef<OpSummary> Parts, lane::ProgramOp Program) {
  llvm::MapVector<Operation *, OpSummary> Own = summarise(Program);
  SmallVector<Operation *> Unlike;
  lane::CallGraph Graph(Program);
  for (func::FuncOp Function : Graph.calleesFirst())
    Function.walk([&](Operation *Op) {
      if (Own.contains(Op) &&
          llvm::none_of(Parts, [&](const OpSummary &Part) { return Own[Op].isLike(Part); }))
        Unlike.push_back(Op);
    });
  return Unlike;
}

static bool hasOneResult(lane::ProgramOp Case) {
  return !llvm::errorToBool(lane::verifyCase(Case)) && fitArrays(Case) &&
         !llvm::errorToBool(interpret(Case).takeError());
}

/// A cluster, a ragged shape or a form of a reduction, brings in code of its own, which may have
/// another bug.
static void dropFormsOutside(const FeatureSet &Needed, lane::ProgramOp Program) {
  Program.walk([&](lane::ReduceOp Reduce) {
    if (!Needed.has(Feature::Partial) && !Needed.has(Feature::UnitAxis))
      Reduce.removeFirstAttr();
    if (!Needed.has(Feature::AllReduce))
      Reduce.setAllreduce(false);
  });
  if (!Needed.has(Feature::Ragged))
    Program.removeRaggedAttr();
  if (!Needed.has(Feature::RaggedThreads))
    Program->removeAttr(lane::ThreadsHint);
  while (!Needed.has(Feature::Clusters) && Program.getCtas() > 1)
    lane::halveThreads(lane::Ties(Program), Level::Block, Program.getBlockBits() - 1);
}

lane::OwnedProgram isolate(lane::ProgramOp Program, lane::ProgramOp Reduced,
                           const FeatureSet &Ignored) {
  const llvm::MapVector<Operation *, OpSummary> Needed = summarise(Reduced),
                                                Own = summarise(Program);
  auto Parts = llvm::to_vector(llvm::make_second_range(Needed));
  for (OpSummary &Part : Parts)
    Part.Features = Part.Features & ~Ignored;
  for (const OpSummary &Part : Parts)
    if (llvm::none_of(Own, [&](const auto &Entry) { return Entry.second.isLike(Part); }))
      return {};

  lane::OwnedProgram Copy = Program.clone();
  auto HoldsOps = [](Operation *Op) { return lane::movementOf(Op) == lane::Movement::Control; };
  for (Operation *Op : llvm::filter_to_vector(opsUnlike(Parts, *Copy), HoldsOps))
    reduce::inlineBody(Op);
  reduce::eraseDeadCode(*Copy);
  if (llvm::errorToBool(lane::verifyCase(*Copy)))
    return {};
  for (Operation *Op : opsUnlike(Parts, *Copy)) {
    if (llvm::any_of(Op->getResultTypes(), llvm::IsaPred<lane::BufferType>))
      reduce::removeBuffer(Op->getResult(0));
    else if (!HoldsOps(Op))
      reduce::bypassOp(Op);
  }
  reduce::eraseDeadCode(*Copy);
  if (llvm::errorToBool(lane::verifyCase(*Copy)))
    return {};
  dropFormsOutside(Needs::of(Reduced).Features, *Copy);
  return hasOneResult(*Copy) ? std::move(Copy) : lane::OwnedProgram();
}

static void storeSplatOf(ImplicitLocOpBuilder &B, lane::ProgramOp Program, Value Scalar) {
  const Layout Plain = reduce::plainLayout(Shape(2), Program.getWarpBits(), Program.getBlockBits());
  B.setInsertionPointAfterValue(Scalar);
  lane::StoreOp::create(B, lane::SplatOp::create(B, lane::tensorOf(Plain, B.getI32Type()), Scalar));
}

lane::OwnedProgram countersAlone(lane::ProgramOp Program) {
  lane::OwnedProgram Copy = Program.clone();
  bool HasCounters = false;
  for (Operation *Op : reduce::opsBackwards(*Copy)) {
    ImplicitLocOpBuilder B(Op->getLoc(), Op);
    if (isa<lane::ProgramIdOp>(Op)) {
      storeSplatOf(B, *Copy, Op->getResult(0));
      HasCounters = true;
    } else if (auto Loop = dyn_cast<scf::ForOp>(Op); Loop && !lane::constantTripCount(Loop)) {
      storeSplatOf(B, *Copy, Loop.getInductionVar());
      // This shows a trip too many with no op that could be to blame.
      lane::StoreOp::create(B, reduce::freshInput(B, RankedTensorType::get({}, B.getF32Type())));
      HasCounters = true;
    } else if (const lane::Movement Moves = lane::movementOf(Op);
               !Op->getNumResults() && Moves != lane::Movement::Structure &&
               Moves != lane::Movement::Control) {
      Op->erase();
    }
  }
  reduce::eraseDeadCode(*Copy);
  return HasCounters && hasOneResult(*Copy) ? std::move(Copy) : lane::OwnedProgram();
}

lane::OwnedProgram withDecisionsStored(lane::ProgramOp Program) {
  lane::OwnedProgram Copy = Program.clone();
  for (Operation *Op : reduce::opsBackwards(*Copy)) {
    ImplicitLocOpBuilder B(Op->getLoc(), Op);
    if (auto Scalar = dyn_cast<lane::ScalarOp>(Op))
      lane::StoreOp::create(B, Scalar.getInput());
    else if (isa<lane::ArrayOp, scf::IfOp>(Op) &&
             llvm::all_of(Op->getResultTypes(), llvm::IsaPred<TensorType>))
      reduce::bypassOp(Op);
  }
  reduce::eraseDeadCode(*Copy);
  return hasOneResult(*Copy) ? std::move(Copy) : lane::OwnedProgram();
}

static lane::OwnedProgram alone(Operation *Op) {
  lane::OwnedProgram Case = lane::programOf(Op).cloneWithoutRegions();
  auto B = ImplicitLocOpBuilder::atBlockEnd(Op->getLoc(), &Case->getBodyRegion().emplaceBlock());
  B.setInsertionPointToEnd(
      func::FuncOp::create(B, "main", B.getFunctionType({}, {})).addEntryBlock());
  IRMapping Inputs;
  for (Value Operand : Op->getOperands())
    Inputs.map(Operand, reduce::freshInput(B, Operand.getType()));
  for (Value Result : B.clone(*Op, Inputs)->getResults())
    lane::StoreOp::create(B, Result);
  func::ReturnOp::create(B);
  lane::fitArenaToSlices(*Case);
  return Case;
}

std::vector<lane::OwnedProgram> eachMemoryUserAlone(lane::ProgramOp Program) {
  std::vector<lane::OwnedProgram> Cases;
  for (const auto &[Op, Own] : removableFeaturesByOp(Program))
    if (lane::movementOf(Op) == lane::Movement::Exchange && Own.has(Feature::SharedMemory))
      if (lane::OwnedProgram Case = alone(Op); hasOneResult(*Case))
        Cases.push_back(std::move(Case));
  return Cases;
}

} // namespace lanesmith
