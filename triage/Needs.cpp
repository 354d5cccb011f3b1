#include "triage/Needs.h"

#include "ir/features/Detect.h"
#include "ir/features/Route.h"
#include "reduce/Removable.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace lanesmith {

FeatureSet withoutDirection(FeatureSet Features) {
  using enum Feature;
  Features.addIf(Max, Features.has(Min));
  Features.addIf(ArgMax, Features.has(ArgMin));
  return Features & ~FeatureSet{Min, ArgMin};
}

std::string kindOf(Operation *Op) {
  if (!isActive(Op))
    return "";
  const lane::Movement Moves = lane::movementOf(Op);
  if (Moves == lane::Movement::Elementwise)
    return isa<CastOpInterface, lane::ToFp8Op, lane::FromFp8Op>(Op) ? "cast" : "elementwise";
  if (Moves == lane::Movement::Access || Moves == lane::Movement::Buffer)
    return "buffer";
  if (isa<lane::ReduceOp>(Op) && withoutDirection(lane::featuresOfOp(Op)).has(Feature::ArgMax))
    return "argmax";
  return Op->getName().stripDialect().str();
}

static bool isSpecialInput(Operation *Op) {
  auto Load = dyn_cast<lane::LoadOp>(Op);
  // Offsets and masks are listed only because no recipe keeps them in bounds, and factors because
  // none keeps their sums exact.
  if (Load && llvm::all_of(Op->getUsers(), llvm::IsaPred<lane::ArrayOp, lane::DotOp>))
    return false;
  auto Recipe = Load ? dyn_cast<lane::RecipeAttr>(Load.getSource()) : nullptr;
  return Load && (!Recipe || Recipe.getPattern() == lane::Pattern::Edges);
}

Needs Needs::of(lane::ProgramOp Reduced) {
  Needs Result{.Route = routeOf(Reduced).str(), .Arch = stringifyArch(Reduced.getArch()).str()};
  for (const auto &[Op, Own] : removableFeaturesByOp(Reduced)) {
    Result.Features = Result.Features | Own;
    Result.HasSpecialInputs |= isSpecialInput(Op) || Own.has(Feature::SpecialFloats);
    if (!isActive(Op))
      continue;
    const std::string Name = Op->getName().stripDialect().str();
    ++Result.ActiveOps;
    Result.Ops.insert(Name);
    Result.Kinds.insert(kindOf(Op));
    const lane::Movement Moves = lane::movementOf(Op);
    if (Moves == lane::Movement::Elementwise) {
      Result.Arithmetic.insert(Name);
      const Type Element = getElementTypeOrSelf(Op->getOperand(0));
      Result.ComputesOnIntegers |= Element.isInteger() && !Element.isInteger(1);
    }
    if (Moves == lane::Movement::Control)
      Result.ControlKinds.insert(kindOf(Op));
    // Some compilers take every conversion through memory.
    if (Own.has(Feature::SharedMemory) || isa<lane::ConvertOp>(Op)) {
      ++Result.MemoryUsers;
      Result.MemoryKinds.insert(kindOf(Op));
    } else if (Moves == lane::Movement::Exchange || Moves == lane::Movement::InThread) {
      ++Result.MovesInRegisters;
    }
  }
  return Result;
}

FeatureSet Needs::traits() const {
  FeatureSet Traits = Features & ~commonFeatures();
  for (Feature F : Features.members())
    Traits = Traits & ~(withPrerequisites({F}) & ~FeatureSet{F});
  return Traits;
}

std::string Needs::describe() const {
  std::vector<std::string> Names;
  for (const std::string &Kind : Kinds)
    if (Kind != "cast" && Kind != "elementwise")
      Names.push_back(Kind == "for" ? "loop" : Kind == "if" ? "branch" : Kind);
  llvm::append_range(Names, Arithmetic);
  using enum Feature;
  const FeatureSet SaidByOps{
      Elementwise, Casts,     Calls,          Loops,    Branches, Buffers,    Markers,    Broadcast,
      ArgMax,      ArgMin,    SharedMemory,   Division, Splats,   Transposes, Flips,      Scans,
      Sorts,       Addresses, Atomics,        Reshapes, Joins,    Gathers,    Histograms, Handovers,
      Assumptions, Maths,     Approximations, Fp8,      Products, Descriptors};
  const FeatureSet Traits = traits() & ~SaidByOps;
  return (Names.empty() ? "load and store" : llvm::join(Names, ", ")) +
         (Traits.empty() ? "" : " (" + llvm::join(llvm::split(Traits.str(), ','), ", ") + ")");
}

} // namespace lanesmith
