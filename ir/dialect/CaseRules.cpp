#include "ir/dialect/CaseRules.h"

#include "ir/dialect/Hints.h"
#include "ir/dialect/MemoryPlan.h"
#include "ir/dialect/Ragged.h"

using namespace mlir;

namespace lanesmith::lane {

/// Flags license other results than the one that the interpreter computes.
static bool hasFlags(Operation *Op) {
  return llvm::any_of(Op->getAttrDictionary(), [](NamedAttribute Named) {
    if (auto Fast = dyn_cast<arith::FastMathFlagsAttr>(Named.getValue()))
      return Fast.getValue() != arith::FastMathFlags::none;
    if (auto Overflow = dyn_cast<arith::IntegerOverflowFlagsAttr>(Named.getValue()))
      return Overflow.getValue() != arith::IntegerOverflowFlags::none;
    return Named.getName() != "value" && Named.getName() != "predicate";
  });
}

static LogicalResult verifyArithmetic(Operation *Op) {
  if (hasFlags(Op))
    return Op->emitOpError() << "may have no flags in a case";
  Type Result = Op->getResult(0).getType();
  if (!isLaneTensor(Result) && !isElementType(Result))
    return Op->emitOpError() << "needs a lane tensor or element, found " << Result;
  for (Type Operand : Op->getOperandTypes())
    if (auto Tensor = dyn_cast<RankedTensorType>(Result);
        Tensor && Operand != Tensor.clone(getElementTypeOrSelf(Operand)))
      return Op->emitOpError() << "needs operands with the shape and layout of " << Result
                               << ", found " << Operand;
  if (isa<math::ExpOp, math::LogOp>(Op) && getElementTypeOrSelf(Result).isF64())
    return Op->emitOpError() << "needs floats of at most 32 bits";
  if (featuresOfOp(Op).has(Feature::Approximations) && !programOf(Op).getInexact())
    return Op->emitOpError() << "needs a program that is marked 'inexact'";
  if (auto Constant = dyn_cast<arith::ConstantOp>(Op);
      Constant && isLaneTensor(Result) && !isa<SplatElementsAttr>(Constant.getValue()))
    return Op->emitOpError() << "needs one value for all elements; lane.load takes several";
  return success();
}

static LogicalResult verifyLoop(scf::ForOp Loop) {
  if (!Loop.getStep().getType().isInteger(32))
    return Loop.emitOpError() << "must count in i32";
  std::optional<int64_t> Count = constantTripCount(Loop);
  if (Count > MaxTripCount)
    return Loop.emitOpError() << "may have " << MaxTripCount << " trips, found " << *Count;
  // By name, since MLIR 21 has no such attribute.
  if (!Count && Loop->hasAttr("unsignedCmp"))
    return Loop.emitOpError() << "must compare its bounds as signed";
  unsigned Depth = 0;
  for (scf::ForOp Outer = Loop; Outer; Outer = Outer->getParentOfType<scf::ForOp>())
    ++Depth;
  if (Depth > MaxLoopDepth)
    return Loop.emitOpError() << "may be nested " << MaxLoopDepth << " deep, found " << Depth;
  return success();
}

static LogicalResult verifyFunction(func::FuncOp Function) {
  StringRef Name = Function.getName();
  if (Name.empty() || !llvm::all_of(Name, [](char C) { return llvm::isAlnum(C) || C == '_'; }))
    return Function.emitOpError() << "needs a name of letters, digits and '_'";
  if (Function.getArgAttrs() || Function.getResAttrs())
    return Function.emitOpError() << "may have no attributes on its arguments or results";
  if (Function.isPublic() && (Function.getNumArguments() || Function.getNumResults()))
    return Function.emitOpError() << "is a kernel, which has no arguments or results";
  for (Type T : Function.getArgumentTypes())
    if (auto Buffer = dyn_cast<BufferType>(T);
        Buffer ? Buffer.getSpace() != Space::Shared : !isa<TensorType>(T))
      return Function.emitOpError() << "may take tensors and shared buffers, found " << T;
  for (Type T : Function.getResultTypes())
    if (!isa<TensorType>(T))
      return Function.emitOpError() << "may only return tensors, found " << T;
  return success();
}

/// The parser checks an encoding, but a rewrite that builds a type does not.
static LogicalResult verifyLayouts(Operation *Op, llvm::DenseSet<Type> &Checked) {
  for (Type T : Op->getResultTypes()) {
    auto Tensor = dyn_cast<RankedTensorType>(T);
    auto Encoding = Tensor ? dyn_cast_if_present<LayoutAttr>(Tensor.getEncoding()) : nullptr;
    if (Encoding && Checked.insert(T).second &&
        failed(Encoding.verifyEncoding(Tensor.getShape(), Tensor.getElementType(),
                                       [Op] { return Op->emitOpError(); })))
      return failure();
  }
  return success();
}

static LogicalResult verifyCaseOp(Operation *Op) {
  if (isa<ProgramOp>(Op->getParentOp()) && !isa<func::FuncOp>(Op))
    return Op->emitOpError() << "must stand in a function";
  if (failed(verifyHints(Op)))
    return failure();
  if (mixesPadding(Op))
    return Op->emitOpError() << "would mix the padding of a ragged extent with its elements";
  if (isArithmetic(Op))
    return verifyArithmetic(Op);
  if (auto Loop = dyn_cast<scf::ForOp>(Op))
    return verifyLoop(Loop);
  if (auto Function = dyn_cast<func::FuncOp>(Op))
    return verifyFunction(Function);
  if (auto Alloc = dyn_cast<AllocOp>(Op); Alloc && Alloc.getOffset())
    return Op->emitOpError() << "may not choose its offset in a case";
  return success();
}

static bool isKnown(Operation *Op, NamedAttribute Named) {
  if (isa<ProgramOp>(Op) && Named.getName() == RouteAttribute)
    return isa<StringAttr>(Named.getValue());
  return llvm::any_of(hintsFor(Op), [&](const Hint *H) { return Named.getName() == H->Name; });
}

LogicalResult verifyCaseVocabulary(ProgramOp Program) {
  unsigned Ops = 0, Functions = 0;
  auto VerifyOp = [&](Operation *Op) -> LogicalResult {
    if (!isa<CaseOp>(Op) || (Op != Program && isa<ProgramOp>(Op)))
      return Op->emitOpError() << "cannot stand in a case";
    for (NamedAttribute Named : Op->getDiscardableAttrs())
      if (!isKnown(Op, Named))
        return Op->emitOpError() << "has an unknown attribute '" << Named.getName().getValue()
                                 << "'";
    if (size_t Most = std::max(Op->getNumOperands(), Op->getNumResults()); Most > MaxMembers)
      return Op->emitOpError() << "may have " << MaxMembers << " operands or results, found "
                               << Most;
    if (++Ops > MaxOps)
      return Op->emitOpError() << "is past the " << MaxOps << " ops that a case may have";
    if (isa<func::FuncOp>(Op) && ++Functions > MaxFunctions)
      return Op->emitOpError() << "is past the " << MaxFunctions
                               << " functions that a case may have";
    return success();
  };
  WalkResult Walk =
      Program->walk<WalkOrder::PreOrder>([&](Operation *Op) { return WalkResult(VerifyOp(Op)); });
  return failure(Walk.wasInterrupted());
}

LogicalResult verifyCaseRules(ProgramOp Program) {
  if (failed(verifyCaseVocabulary(Program)) || failed(verifyHints(Program)))
    return failure();
  uint64_t BufferBytes = 0;
  llvm::DenseSet<Type> Checked;
  WalkResult Walk = Program.getBodyRegion().walk([&](Operation *Op) {
    if (auto Alloc = dyn_cast<AllocOp>(Op))
      BufferBytes += Alloc.getType().getBytes();
    return WalkResult(
        success(succeeded(verifyLayouts(Op, Checked)) && succeeded(verifyCaseOp(Op))));
  });
  if (Walk.wasInterrupted())
    return failure();
  if (uint64_t Bytes = MemoryPlan(Program).totalBytes() + BufferBytes; Bytes > MaxGlobalBytes)
    return Program.emitOpError() << "may have " << MaxGlobalBytes
                                 << " bytes of inputs, outputs and buffers, found " << Bytes;
  return success();
}

} // namespace lanesmith::lane
