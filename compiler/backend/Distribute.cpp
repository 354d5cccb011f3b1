#include "compiler/Passes.h"
#include "compiler/emit/Emitter.h"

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

/// LLVM 22's NVPTX back end gets conversions between floats and i1 wrong: from sm_90 on a true
/// becomes the bf16 +1 instead of -1, and any float becomes whether its bits are zero.
static Value scalarOp(Emitter &E, Operation *Op, ValueRange Operands, Type Result) {
  if (isa<arith::SIToFPOp>(Op) && Operands.front().getType().isInteger(1))
    return E.select(Operands.front(), E.constant(E.getFloatAttr(Result, -1)), E.zero(Result));
  if (isa<arith::FPToSIOp, arith::FPToUIOp>(Op) && Result.isInteger(1))
    return arith::TruncIOp::create(E, Result,
                                   arith::FPToSIOp::create(E, E.getI32Type(), Operands.front()));
  return recreate(E, Op, Operands, Result)->getResult(0);
}

static Registers elementwise(Emitter &E, Operation *Op) {
  Type Result = Op->getResult(0).getType();
  if (auto Constant = dyn_cast<arith::ConstantOp>(Op))
    return Registers(
        lane::numRegistersOf(Result),
        E.constant(cast<DenseElementsAttr>(Constant.getValue()).getSplatValue<TypedAttr>()));
  auto Operands = llvm::map_to_vector(Op->getOperands(), [&](Value V) { return E.unpack(V); });
  return llvm::map_to_vector(llvm::seq(lane::numRegistersOf(Result)), [&](unsigned R) -> Value {
    Registers Scalars = llvm::map_to_vector(Operands, [&](const Registers &All) { return All[R]; });
    return scalarOp(E, Op, Scalars, getElementTypeOrSelf(Result));
  });
}

/// The registers of all the results of `Op`.
static FailureOr<Registers> distributeOp(Emitter &E, Operation *Op) {
  if (isa<simt::UnpackOp, lane::ScalarOp, lane::TransposeOp>(Op))
    return E.unpack(Op->getOperand(0));
  if (auto Splat = dyn_cast<lane::SplatOp>(Op))
    return Registers(lane::numRegistersOf(Splat.getType()), Splat.getInput());
  if (auto Iota = dyn_cast<lane::IotaOp>(Op))
    return iota(E, Iota);
  if (auto Broadcast = dyn_cast<lane::BroadcastOp>(Op))
    return broadcast(E, Broadcast);
  if (isa<arith::ArithDialect>(Op->getDialect()))
    return elementwise(E, Op);
  return Op->emitOpError() << "has no lowering to the registers of one thread";
}

static LogicalResult distributeBlock(Emitter &E, Block &Body) {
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
        FailureOr<Registers> Flat = distributeOp(E, std::exchange(Op, nullptr));
        if (failed(Flat))
          return failure();
        replaceByFlat(E, Next.getResults(), *Flat);
      }
      Next.erase();
    }
    for (Region &Nested : Op ? Op->getRegions() : MutableArrayRef<Region>())
      for (Block &Inner : Nested)
        if (failed(distributeBlock(E, Inner)))
          return failure();
  }
  return success();
}

LogicalResult distribute(lane::ProgramOp Program, const FaultSet &) {
  for (func::FuncOp Function : Program.getOps<func::FuncOp>()) {
    Emitter E(Function);
    // Nothing here would make use of not knowing an argument's value.
    Function.walk([&](lane::ArgumentOp Argument) {
      Argument.replaceAllUsesWith(E.constant(Argument.getValueAttr()));
      Argument.erase();
    });
    // In program order, every tensor has become a pack by the time that it is used.
    if (failed(distributeBlock(E, Function.front())))
      return failure();
    Function.setType(E.getFunctionType(registerTypes(Function.getArgumentTypes()),
                                       registerTypes(Function.getResultTypes())));
    Function.walk([](simt::PackOp Pack) { Pack.erase(); });
  }
  return success();
}

} // namespace lanesmith::compiler
