#include "compiler/Passes.h"
#include "compiler/simt/Simt.h"
#include "ir/dialect/CallGraph.h"
#include "ir/dialect/MemoryPlan.h"

using namespace mlir;

namespace lanesmith::compiler {

/// The kernel's buffer is allocated like any other, and lives from its start to its return.
static Value openBuffer(func::FuncOp Kernel, lane::BufferType Type) {
  auto B = ImplicitLocOpBuilder::atBlockBegin(Kernel.getLoc(), &Kernel.front());
  Value Buffer = lane::AllocOp::create(B, Type, IntegerAttr());
  simt::InitOp::create(B, Buffer);
  return Buffer;
}

static Value receiveBuffer(func::FuncOp Callee, lane::BufferType Type) {
  std::ignore = Callee.insertArgument(Callee.getNumArguments(), Type, {}, Callee.getLoc());
  return Callee.getArguments().back();
}

LogicalResult instrument(lane::ProgramOp Program, const FaultSet &Faults) {
  lane::CallGraph Graph(Program);
  auto Recording = Graph.reaching<lane::RecordOp>();
  if (Recording.empty())
    return success();
  lane::MemoryPlan Plan(Program);
  SmallVector<func::FuncOp> Kernels = Program.getKernels();
  auto Type = lane::BufferType::get(
      Program.getContext(), {Program.getWarps(), lane::ProfileSegment::words(Program.getRecords())},
      IntegerType::get(Program.getContext(), 32), lane::Space::Shared, false);

  for (func::FuncOp Function : Graph.calleesFirst()) {
    if (!Recording.contains(Function))
      continue;
    Value Buffer = Function.isPublic() ? openBuffer(Function, Type) : receiveBuffer(Function, Type);
    Operation *LastRecord = nullptr;
    Function.walk([&](Operation *Op) {
      if (auto Record = dyn_cast<lane::RecordOp>(Op)) {
        ImplicitLocOpBuilder B(Op->getLoc(), Op);
        LastRecord = simt::CircularRecordOp::create(B, Buffer, Plan.tagOf(Record));
        Record.erase();
      } else if (auto Call = dyn_cast<func::CallOp>(Op);
                 Call && Recording.contains(Graph.calleeOf(Call))) {
        Call.getOperandsMutable().append(Buffer);
        LastRecord = Call;
      }
    });
    if (Function.isPublic()) {
      ImplicitLocOpBuilder B(Function.getLoc(),
                             Faults.has(Fault::WriteBackHoisted)
                                 ? Function.front().findAncestorOpInBlock(*LastRecord)
                                 : Function.front().getTerminator());
      simt::FinalizeOp::create(B, Buffer, llvm::find(Kernels, Function) - Kernels.begin());
    }
  }
  return success();
}

} // namespace lanesmith::compiler
