#include "compiler/Passes.h"
#include "compiler/emit/Access.h"
#include "compiler/emit/Hardware.h"
#include "compiler/memory/Frames.h"
#include "compiler/profile/Records.h"
#include "ir/dialect/CallGraph.h"
#include "ir/dialect/MemoryPlan.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using lanesmith::lane::GlobalBuffer;

namespace lanesmith::compiler {

namespace {
/// The pointers that a function takes after its own arguments.
struct HiddenArguments {
  llvm::SmallVector<GlobalBuffer, lane::NumGlobalBuffers> Globals;
  bool Frame = false;
};
using Signatures = llvm::DenseMap<Operation *, HiddenArguments>;

class FunctionLowering {
public:
  FunctionLowering(func::FuncOp Function, const lane::CallGraph &Graph, const Signatures &Hidden,
                   const FaultSet &Faults)
      : Function(Function), Graph(Graph), Hidden(Hidden), Faults(Faults), E(Function) {}

  void run();

private:
  void addArguments();
  /// Returns false for an op that stays.
  bool lower(Operation *Op);
  void passHiddenArguments(func::CallOp Call);
  Value pointerOf(Operation *Definition);
  template <typename AccessOp>
  Registers access(AccessOp Op, ValueRange Stored);
  /// Runs what `Access` builds from the element's address, under the op's guard.
  template <typename ElementOp>
  void accessElement(ElementOp Op, function_ref<Registers(Value)> Access);
  Value pointer(Value Buffer) const { return Pointers.lookupOrDefault(Buffer); }
  Value global(GlobalBuffer Which) const { return Globals[static_cast<unsigned>(Which)]; }

  func::FuncOp Function;
  const lane::CallGraph &Graph;
  const Signatures &Hidden;
  const FaultSet &Faults;
  Emitter E;
  std::array<Value, lane::NumGlobalBuffers> Globals;
  Value Frame;
  IRMapping Pointers;
};
} // namespace

/// A kernel takes every buffer of the launch; a callee, those that it or its callees use.
static Signatures findHiddenArguments(const lane::CallGraph &Graph) {
  Signatures Result;
  for (func::FuncOp Function : Graph.calleesFirst())
    Result[Function].Frame = Function.isPrivate() && frameBytes(Function);
  for (unsigned I = 0; I < lane::NumGlobalBuffers; ++I) {
    auto Which = static_cast<GlobalBuffer>(I);
    auto Users = Graph.reaching([&](Operation *Op) {
      return isa<simt::GlobalOp>(Op) && cast<simt::GlobalOp>(Op).getBuffer() == Which;
    });
    for (func::FuncOp Function : Graph.calleesFirst())
      if (Function.isPublic() || Users.contains(Function))
        Result[Function].Globals.push_back(Which);
  }
  return Result;
}

void FunctionLowering::addArguments() {
  auto Append = [&](lane::Space Where) {
    return Function.front().addArgument(pointerType(E.getContext(), Where), E.getLoc());
  };
  for (GlobalBuffer Which : Hidden.at(Function).Globals)
    Globals[static_cast<unsigned>(Which)] = Append(lane::Space::Global);
  Frame = Hidden.at(Function).Frame ? Append(lane::Space::Shared) : sharedMemory(E);
}

void FunctionLowering::passHiddenArguments(func::CallOp Call) {
  auto Operands = llvm::map_to_vector(Call.getOperands(), [&](Value V) { return pointer(V); });
  const HiddenArguments &Callee = Hidden.at(Graph.calleeOf(Call));
  for (GlobalBuffer Which : Callee.Globals)
    Operands.push_back(global(Which));
  if (Callee.Frame)
    Operands.push_back(
        advance(E, Frame, Faults.has(Fault::CalleeBaseDropped) ? 0 : frameOffset(Call)));
  Call->setOperands(Operands);
  Call->removeAttr(OffsetAttribute);
}

Value FunctionLowering::pointerOf(Operation *Definition) {
  return llvm::TypeSwitch<Operation *, Value>(Definition)
      .Case([&](lane::AllocOp Alloc) {
        if (Alloc.getOffset())
          return advance(E, Frame, *Alloc.getOffset());
        return localMemory(E, Alloc.getType().getElementType());
      })
      .Case([&](lane::SliceOp Slice) { return advance(E, sharedMemory(E), Slice.getOffset()); })
      .Case([&](lane::ViewOp View) {
        return advance(E, pointer(View->getOperand(0)), View.getOffset());
      })
      .Case([&](simt::GlobalOp Global) {
        Value First = advance(E, global(Global.getBuffer()), Global.getOffset());
        if (!Global.getStride())
          return First;
        return advance(E, First,
                       arith::MulIOp::create(E, programIndex(E), E.i32(Global.getStride())));
      });
}

template <typename AccessOp>
Registers FunctionLowering::access(AccessOp Op, ValueRange Stored) {
  lane::BufferType Buffer = Op.getBuffer().getType();
  Layout Map = accessMap(E.program(), Op.getMap(), Buffer);
  unsigned Bytes = lane::bytesOf(Buffer.getElementType());
  auto CtaOf = [&](Bits Column) { return Map.shape().coordinate(Column, 0); };
  auto OffsetOf = [&](Bits Column) { return Map.shape().coordinate(Column, 1) * Bytes; };
  BitsList Threads = Map.threadBases();
  Bits Varying = 0;
  for (auto [I, Column] : llvm::enumerate(Threads)) {
    if (Op.getIdle() & bit(I))
      Column = 0;
    Varying |= OffsetOf(Column);
  }
  bool Remote = Buffer.getSpace() == lane::Space::Shared && leavesCta(Map, Op.getIdle());

  Value Active = Op.getIdle() ? E.isZero(E.masked(E.thread(), Op.getIdle())) : Value();
  if (Value Guard = Op.getGuard())
    Active = Active ? arith::AndIOp::create(E, Active, Guard) : Guard;
  return E.guarded(Active, Op->getResultTypes(), [&] {
    Value Offset = E.linear(llvm::map_to_vector(Threads, OffsetOf));
    Value Cta = Remote ? E.linear(llvm::map_to_vector(Threads, CtaOf)) : Value();
    llvm::SmallDenseMap<std::pair<Bits, Bits>, Value> Starts;
    Registers Loaded;
    for (unsigned R = 0; R < Map.numRegisters(); R += Op.getWidth()) {
      // Bits that no thread sets are added, so they become the instruction's own offset.
      Bits Column = sumOf(Map[Level::Register], R) ^ Op.getFlip();
      Value &Start = Starts[{OffsetOf(Column) & Varying, CtaOf(Column)}];
      if (!Start) {
        Start = advance(E, pointer(Op.getBuffer()), E.flip(Offset, OffsetOf(Column) & Varying));
        if (Remote)
          Start = inCta(E, Start, E.flip(Cta, CtaOf(Column)));
      }
      Value Address = advance(E, Start, OffsetOf(Column) & ~Varying);
      if (!Op.getIndices().empty())
        Address = advance(E, Address, arith::MulIOp::create(E, Op.getIndices()[R], E.i32(Bytes)));
      if (auto Scatter = dyn_cast<simt::ScatterOp>(*Op); Scatter && Scatter.getAdds())
        atomic(E, lane::Combiner::AddI, lane::Ordering::Relaxed, Address, Stored[R]);
      else if (Stored.empty())
        Loaded.append(
            loadVector(E, Address, Buffer.getElementType(), Op.getWidth(), Buffer.getIsVolatile()));
      else
        storeVector(E, Address, Stored.slice(R, Op.getWidth()), Buffer.getIsVolatile());
    }
    return Loaded;
  });
}

template <typename ElementOp>
void FunctionLowering::accessElement(ElementOp Op, function_ref<Registers(Value)> Access) {
  Value Bytes = E.constant(E.getIntegerAttr(
      Op.getIndex().getType(), lane::bytesOf(Op.getBuffer().getType().getElementType())));
  Value Address =
      advance(E, pointer(Op.getBuffer()), arith::MulIOp::create(E, Op.getIndex(), Bytes));
  Value Guard = matchPattern(Op.getGuard(), m_One()) ? Value() : Op.getGuard();
  Op->replaceAllUsesWith(E.guarded(Guard, Op->getResultTypes(), [&] { return Access(Address); }));
}

static void emitRelay(Emitter &E, Value Flag, simt::Scope Released) {
  using lane::Combiner, lane::Ordering;
  auto Acquire = [&](OpBuilder &, Location, ValueRange) {
    Value Before = advance(E, Flag, E.i32(-uint32_t{sizeof(int32_t)}));
    Value Found = atomic(E, Combiner::OrI, Ordering::Acquire, Before, E.i32(0));
    scf::ConditionOp::create(E, E.isZero(Found), ValueRange());
  };
  synchronize(E, Released);
  E.guarded(E.isZero(E.thread()), {}, [&] {
    atomic(E, Combiner::OrI, Ordering::Release, Flag, E.i32(1));
    Value Follows = arith::CmpIOp::create(E, arith::CmpIPredicate::ne, programIndex(E), E.i32(0));
    return E.guarded(Follows, {}, [&] {
      scf::WhileOp::create(E, TypeRange(), ValueRange(), Acquire,
                           [&](OpBuilder &, Location, ValueRange) { scf::YieldOp::create(E); });
      return Registers();
    });
  });
  synchronize(E, E.program().getCtas() > 1 ? simt::Scope::Cluster : simt::Scope::Cta);
}

bool FunctionLowering::lower(Operation *Op) {
  if (auto Call = dyn_cast<func::CallOp>(Op)) {
    passHiddenArguments(Call);
    return false;
  }
  if (isa<lane::AllocOp, lane::SliceOp, lane::ViewOp, simt::GlobalOp>(Op))
    Pointers.map(Op->getResult(0), pointerOf(Op));
  else if (auto Scatter = dyn_cast<simt::ScatterOp>(Op))
    access(Scatter, Scatter.getRegisters());
  else if (auto Gather = dyn_cast<simt::GatherOp>(Op))
    Gather.replaceAllUsesWith(access(Gather, {}));
  else if (auto Load = dyn_cast<simt::LoadOp>(Op))
    accessElement(Load, [&](Value At) { return loadVector(E, At, Load.getType(), 1); });
  else if (auto Store = dyn_cast<simt::StoreOp>(Op))
    accessElement(Store, [&](Value At) {
      storeVector(E, At, Store.getValue());
      return Registers();
    });
  else if (auto Update = dyn_cast<simt::AtomicOp>(Op))
    accessElement(Update, [&](Value At) -> Registers {
      return {atomic(E, Update.getCombiner(), Update.getOrdering(), At, Update.getValue())};
    });
  else if (auto Relay = dyn_cast<simt::RelayOp>(Op))
    emitRelay(E, pointer(Relay.getFlag()), Relay.getReleased());
  else if (auto Barrier = dyn_cast<simt::BarrierOp>(Op))
    synchronize(E, Faults.has(Fault::CtaBarrierForCluster)
                       ? std::min(Barrier.getScope(), simt::Scope::Cta)
                       : Barrier.getScope());
  else if (auto Init = dyn_cast<simt::InitOp>(Op))
    emitInit(E, pointer(Init.getBuffer()));
  else if (auto Record = dyn_cast<simt::CircularRecordOp>(Op))
    emitRecord(E, pointer(Record.getBuffer()), Record.getTag());
  else if (auto Finalize = dyn_cast<simt::FinalizeOp>(Op))
    emitFinalize(E, pointer(Finalize.getBuffer()), global(GlobalBuffer::Profile),
                 Finalize.getKernel());
  else
    return false;
  return true;
}

void FunctionLowering::run() {
  addArguments();
  // A buffer argument keeps its type until its users, which read it, are gone.
  SmallVector<BlockArgument> Buffers = llvm::filter_to_vector(
      Function.getArguments(), [](BlockArgument A) { return isa<lane::BufferType>(A.getType()); });
  for (BlockArgument Buffer : Buffers)
    Pointers.map(Buffer, Function.front().insertArgument(Buffer.getArgNumber(), Frame.getType(),
                                                         E.getLoc()));

  SmallVector<Operation *> Lowered;
  Function.walk([&](Operation *Op) {
    E.moveTo(Op);
    if (lower(Op))
      Lowered.push_back(Op);
  });
  for (Operation *Op : llvm::reverse(Lowered))
    Op->erase();
  for (BlockArgument Buffer : Buffers)
    Function.front().eraseArgument(Buffer.getArgNumber());
  Function.setType(
      E.getFunctionType(Function.front().getArgumentTypes(), Function.getResultTypes()));
}

LogicalResult lowerMemory(lane::ProgramOp Program, const FaultSet &Faults) {
  lane::CallGraph Graph(Program);
  Signatures Hidden = findHiddenArguments(Graph);
  declareSharedMemory(Program);
  for (func::FuncOp Function : Graph.calleesFirst())
    FunctionLowering(Function, Graph, Hidden, Faults).run();
  return success();
}

} // namespace lanesmith::compiler
