#include "generator/mutate/Admission.h"

#include "generator/Policy.h"
#include "generator/ValueFeatures.h"
#include "ir/dialect/CallGraph.h"
#include "ir/features/Detect.h"
#include "ir/interpreter/Interpreter.h"

using namespace mlir;

namespace lanesmith {

static constexpr unsigned MaxOps = 256;
/// In registers of a warp, over all the ops that run. Loops and calls multiply, and a program that
/// outran the simulator's budget would read as a hang.
static constexpr uint64_t MaxWork = 1 << 19;

bool fitToOptions(lane::ProgramOp Program, const GeneratorOptions &Options) {
  FeatureSet Features = featuresOf(Program);
  if (Program.getArch() != Options.Target || !Options.Filter.accepts(Features))
    return false;
  auto Fitting = llvm::make_filter_range(Options.Routes, [&](const Route &R) {
    return R.Accepted.includes(Features) && !R.Declines.ruleIn(Program);
  });
  if (Fitting.empty())
    return false;
  if (llvm::none_of(Fitting, [&](const Route &R) { return R.Name == routeOf(Program); }))
    setRoute(Program, Fitting.begin()->Name);
  return true;
}

static bool isSmallTensor(Type T, bool Multiplies) {
  return !isa<TensorType>(T) ||
         (lane::shapeOf(T).indexBits() <= MaxIndexBits + Multiplies &&
          lane::numRegistersOf(T) <= bit(MaxGeneratedRegisterBits + Multiplies));
}

static bool fitsOneCta(lane::ReduceOp Reduce) {
  return Reduce.getInputType().getNumElements() <= lane::programOf(Reduce).getThreadsPerCta()
                                                       << MaxGeneratedRegisterBits;
}

/// The tiles of a product may be twice as large as other tensors.
static bool fitsEveryGpu(lane::ProgramOp Program, bool Multiplies) {
  bool Fits = Program.getArena() <= MaxArenaBytes;
  int64_t BufferBytes = 0;
  Program.walk([&](Operation *Op) {
    Fits &=
        llvm::all_of(Op->getResultTypes(), [=](Type T) { return isSmallTensor(T, Multiplies); });
    if (lane::movementOf(Op) == lane::Movement::Exchange)
      Fits &= fitsScratch(Op, MaxTupleBytes);
    if (auto Reduce = dyn_cast<lane::ReduceOp>(Op); Reduce && Reduce.getAllreduce())
      Fits &= fitsOneCta(Reduce);
    if (auto Alloc = dyn_cast<lane::AllocOp>(Op))
      BufferBytes += Alloc.getType().getBytes();
  });
  return Fits && BufferBytes <= MaxBufferBytes;
}

/// Stops counting a little past `MaxWork`.
static uint64_t workOf(Region &Body, const lane::CallGraph &Graph) {
  constexpr unsigned PerOp = 8, UsualTrips = 4;
  uint64_t Work = 0;
  for (Operation &Op : Body.getOps()) {
    if (Work > MaxWork)
      break;
    Work += PerOp;
    for (Type T : Op.getOperandTypes())
      Work += isa<TensorType>(T) ? lane::numRegistersOf(T) : 0;
    if (auto Call = dyn_cast<func::CallOp>(Op))
      Work += workOf(Graph.calleeOf(Call).getBody(), Graph);
    else if (auto Loop = dyn_cast<scf::ForOp>(Op))
      Work += lane::constantTripCount(Loop).value_or(UsualTrips) * workOf(Loop.getRegion(), Graph);
    else if (isa<scf::IfOp>(Op))
      Work += std::max(workOf(Op.getRegion(0), Graph), workOf(Op.getRegion(1), Graph));
  }
  return std::min(Work, MaxWork + 1);
}

static bool isQuick(lane::ProgramOp Program) {
  lane::CallGraph Graph(Program);
  uint64_t Work = 0;
  for (func::FuncOp Kernel : Program.getKernels())
    Work += workOf(Kernel.getBody(), Graph);
  return Work * Program.getWarps() * Program.getCtas() * Program.getNumPrograms() <= MaxWork;
}

/// A profiled region ends in the block in which it begins, after those inside it.
static bool hasNestedMarkers(lane::ProgramOp Program) {
  auto Check = [](Block *Body) {
    SmallVector<StringRef> Open;
    for (lane::RecordOp Marker : Body->getOps<lane::RecordOp>())
      if (Marker.getEdge() == lane::Edge::Begin)
        Open.push_back(Marker.getName());
      else if (Open.empty() || Open.pop_back_val() != Marker.getName())
        return WalkResult::interrupt();
    return WalkResult(success(Open.empty()));
  };
  return !Program.walk(Check).wasInterrupted();
}

static bool isDefined(lane::ProgramOp Program, const FeatureSet &Allowed) {
  std::optional<Interpretation> Wanted = llvm::expectedToOptional(interpret(Program));
  return Wanted && !Wanted->Outputs.front().empty() && givesOnly(Allowed, *Wanted);
}

template <typename Op>
static bool has(lane::ProgramOp Program) {
  return Program.walk([](Op) { return WalkResult::interrupt(); }).wasInterrupted();
}

bool keepsBounds(lane::ProgramOp Program) {
  const bool Multiplies = has<lane::DotOp>(Program);
  return (Multiplies || has<lane::ReduceOp>(Program)) && lane::sizeOf(Program).Ops <= MaxOps &&
         fitsEveryGpu(Program, Multiplies) && isQuick(Program) && hasNestedMarkers(Program);
}

bool admit(lane::ProgramOp Program, const GeneratorOptions &Options) {
  if (llvm::errorToBool(lane::verifyCase(Program)) || !keepsBounds(Program) ||
      !fitToOptions(Program, Options) || !fitArrays(Program))
    return false;
  auto Way = llvm::find_if(Options.Routes, [&](auto &R) { return R.Name == routeOf(Program); });
  return isDefined(Program, Options.Filter.Allowed & Way->Accepted);
}

} // namespace lanesmith
