#include "compiler/Passes.h"
#include "compiler/backend/Scalars.h"
#include "compiler/emit/Hardware.h"

using namespace mlir;

namespace lanesmith::compiler {

static bool isTensor(Type T) { return isa<TensorType>(T); }

static SmallVector<Type> registerTypes(TypeRange Types) {
  SmallVector<Type> Flat;
  for (Type T : Types)
    Flat.append(isTensor(T) ? lane::numRegistersOf(T) : 1, getElementTypeOrSelf(T));
  return Flat;
}

static Registers flatten(Emitter &E, ValueRange Values) {
  Registers Flat;
  for (Value V : Values)
    Flat.append(isTensor(V.getType()) ? E.unpack(V) : Registers{V});
  return Flat;
}

/// Replaces each of `Values` by the next of `Flat`, or by a tensor of the next few.
static void replaceByFlat(Emitter &E, ValueRange Values, ValueRange Flat) {
  for (Value V : Values) {
    size_t Count = registerTypes(V.getType()).size();
    V.replaceAllUsesWith(isTensor(V.getType()) ? E.pack(V.getType(), Flat.take_front(Count))
                                               : Flat.front());
    Flat = Flat.drop_front(Count);
  }
}

static void flattenArguments(Emitter &E, Block &Body) {
  unsigned Count = Body.getNumArguments();
  for (Type T : registerTypes(Body.getArgumentTypes()))
    Body.addArgument(T, E.getLoc());
  E.setInsertionPointToStart(&Body);
  replaceByFlat(E, Body.getArguments().take_front(Count), Body.getArguments().drop_front(Count));
  Body.eraseArguments(0, Count);
}

/// A copy of `Op` on other values, which takes its regions.
static Operation *recreate(Emitter &E, Operation *Op, ValueRange Operands, TypeRange Results) {
  Operation *New = E.insert(Operation::create(Op->getLoc(), Op->getName(), Results, Operands,
                                              Op->getRawDictionaryAttrs(),
                                              Op->getPropertiesStorage(), {}, Op->getNumRegions()));
  for (auto [To, From] : llvm::zip_equal(New->getRegions(), Op->getRegions()))
    To.takeBody(From);
  return New;
}

static Registers iota(Emitter &E, lane::IotaOp Iota) {
  Layout L = lane::layoutOf(Iota.getType());
  Layout Position = positionsAlong(L, Iota.getAxis());
  Value OfThread = E.linear(Position.threadBases());
  Type Element = Iota.getType().getElementType();
  return llvm::map_to_vector(llvm::seq(L.numRegisters()), [&](unsigned R) -> Value {
    Value Index = E.flip(OfThread, sumOf(Position[Level::Register], R));
    if (Element.getIntOrFloatBitWidth() < 32)
      return arith::TruncIOp::create(E, Element, Index);
    return Element.isInteger(32) ? Index : arith::ExtUIOp::create(E, Element, Index);
  });
}

static Registers broadcast(Emitter &E, lane::BroadcastOp Broadcast) {
  Layout Whole = lane::layoutOf(Broadcast.getType());
  BitsList Sources;
  unsigned Next = 0;
  for (Bits Basis : Whole[Level::Register])
    Sources.push_back(Basis & ~Whole.shape().mask(Broadcast.getAxis()) ? bit(Next++) : 0);
  return reindex(E.unpack(Broadcast.getInput()), Sources);
}

static Registers elementwise(Emitter &E, Operation *Op, const FaultSet &Faults) {
  Type Result = Op->getResult(0).getType();
  if (auto Constant = dyn_cast<arith::ConstantOp>(Op))
    return Registers(
        lane::numRegistersOf(Result),
        E.constant(cast<DenseElementsAttr>(Constant.getValue()).getSplatValue<TypedAttr>()));
  auto Operands = llvm::map_to_vector(Op->getOperands(), [&](Value V) { return E.unpack(V); });
  return llvm::map_to_vector(llvm::seq(lane::numRegistersOf(Result)), [&](unsigned R) -> Value {
    Registers Scalars = llvm::map_to_vector(Operands, [&](const Registers &All) { return All[R]; });
    return scalarOp(E, Op, Scalars, Faults);
  });
}

/// The registers of all the results of `Op`.
static FailureOr<Registers> distributeOp(Emitter &E, Operation *Op, const FaultSet &Faults) {
  if (isa<simt::UnpackOp, lane::ScalarOp, lane::TransposeOp>(Op))
    return E.unpack(Op->getOperand(0));
  if (auto Splat = dyn_cast<lane::SplatOp>(Op))
    return Registers(lane::numRegistersOf(Splat.getType()), Splat.getInput());
  if (auto Iota = dyn_cast<lane::IotaOp>(Op))
    return iota(E, Iota);
  if (auto Broadcast = dyn_cast<lane::BroadcastOp>(Op))
    return broadcast(E, Broadcast);
  if (lane::isArithmetic(Op) || isa<lane::ToFp8Op, lane::FromFp8Op>(Op))
    return elementwise(E, Op, Faults);
  return Op->emitOpError() << "has no lowering to the registers of one thread";
}

/// What stands for an op on scalars that LLVM lacks. Null for any other op.
static Value lowerScalar(Emitter &E, Operation *Op, const FaultSet &Faults) {
  // A kernel's parameters are the launch's buffers, so an instruction hides the value instead.
  if (auto Argument = dyn_cast<lane::ArgumentOp>(Op))
    return instruction(E, "mov.b32 $0, $1;", "=r,r", E.getI32Type(),
                       E.constant(Argument.getValueAttr()));
  if (auto Id = dyn_cast<lane::ProgramIdOp>(Op))
    return programId(E, Faults.has(Fault::ProgramIdOfFirstAxis) ? 0 : Id.getAxis());
  if (auto Count = dyn_cast<lane::NumProgramsOp>(Op))
    return numPrograms(E, Count.getAxis());
  const bool MayBeMinimum = isa<arith::SelectOp>(Op) &&
                            Op->getOperand(0).getDefiningOp<arith::CmpFOp>() &&
                            isa<FloatType>(Op->getResult(0).getType());
  if ((isa<math::MathDialect>(Op->getDialect()) || isa<lane::ClampFOp>(Op) || MayBeMinimum) &&
      !isTensor(Op->getResult(0).getType()))
    return scalarOp(E, Op, Op->getOperands(), Faults);
  return {};
}

static void lowerScalars(Emitter &E, func::FuncOp Function, const FaultSet &Faults) {
  Function.walk([&](Operation *Op) {
    E.moveTo(Op);
    if (auto Loop = dyn_cast<scf::ForOp>(Op);
        Loop && !lane::constantTripCount(Loop) && Faults.has(Fault::EmptyRangeRunsOnce))
      Loop.setUpperBound(arith::MaxSIOp::create(
          E, Loop.getUpperBound(), arith::AddIOp::create(E, Loop.getLowerBound(), E.i32(1))));
    Value Lowered = lowerScalar(E, Op, Faults);
    if (Lowered)
      Op->getResult(0).replaceAllUsesWith(Lowered);
    if (Lowered || isa<lane::AssumeOp>(Op))
      Op->erase();
  });
}

static LogicalResult distributeBlock(Emitter &E, Block &Body, const FaultSet &Faults) {
  if (llvm::any_of(Body.getArgumentTypes(), isTensor))
    flattenArguments(E, Body);
  for (Operation &Next : llvm::make_early_inc_range(Body)) {
    Operation *Op = &Next;
    if (!isa<simt::PackOp>(Op) && (llvm::any_of(Op->getOperandTypes(), isTensor) ||
                                   llvm::any_of(Op->getResultTypes(), isTensor))) {
      E.moveTo(Op);
      if (isa<func::FuncDialect, scf::SCFDialect>(Op->getDialect())) {
        Op = recreate(E, Op, flatten(E, Op->getOperands()), registerTypes(Op->getResultTypes()));
        replaceByFlat(E, Next.getResults(), Op->getResults());
      } else {
        FailureOr<Registers> Flat = distributeOp(E, std::exchange(Op, nullptr), Faults);
        if (failed(Flat))
          return failure();
        replaceByFlat(E, Next.getResults(), *Flat);
      }
      Next.erase();
    }
    for (Region &Nested : Op ? Op->getRegions() : MutableArrayRef<Region>())
      for (Block &Inner : Nested)
        if (failed(distributeBlock(E, Inner, Faults)))
          return failure();
  }
  return success();
}

LogicalResult distribute(lane::ProgramOp Program, const FaultSet &Faults) {
  for (func::FuncOp Function : Program.getOps<func::FuncOp>()) {
    Emitter E(Function);
    lowerScalars(E, Function, Faults);
    // In program order, every tensor has become a pack by the time that it is used.
    if (failed(distributeBlock(E, Function.front(), Faults)))
      return failure();
    Function.setType(E.getFunctionType(registerTypes(Function.getArgumentTypes()),
                                       registerTypes(Function.getResultTypes())));
    Function.walk([](simt::PackOp Pack) { Pack.erase(); });
  }
  return success();
}

} // namespace lanesmith::compiler
