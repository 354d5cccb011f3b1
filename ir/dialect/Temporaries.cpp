#include "ir/dialect/Temporaries.h"

#include "ir/dialect/CallGraph.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace lanesmith::lane {

bool Temporary::fitsInThread() const {
  return llvm::all_of(Uses, [](TemporaryOp Use) {
    return Use.getType().getNumElements() == 1 && Use->getParentOfType<func::FuncOp>().isPublic();
  });
}

static bool isUnderUnitExtents(WriteOp Write) {
  for (auto Loop = Write->getParentOfType<scf::ForOp>(); Loop;
       Loop = Loop->getParentOfType<scf::ForOp>())
    if (constantTripCount(Loop) != 1)
      return false;
  auto Reduce = Write.getValue().getDefiningOp<ReduceOp>();
  return !Reduce || Reduce.getExtent() == 1;
}

bool Temporary::isPrivate() const {
  for (TemporaryOp Use : Uses)
    for (Operation *User : Use->getUsers())
      if (auto Write = dyn_cast<WriteOp>(User); Write && !isUnderUnitExtents(Write))
        return false;
  return fitsInThread() && Kernels == 1;
}

SmallVector<Temporary> temporariesOf(ProgramOp Program) {
  llvm::MapVector<StringAttr, Temporary> ByName;
  Program.walk([&](TemporaryOp Use) { ByName[Use.getNameAttr()].Uses.push_back(Use); });
  if (ByName.empty())
    return {};
  CallGraph Graph(Program);
  // The kernels that reach each function, callers first.
  llvm::DenseMap<Operation *, llvm::BitVector> Kernels;
  SmallVector<func::FuncOp> AllKernels = Program.getKernels();
  for (auto [Number, Kernel] : llvm::enumerate(AllKernels))
    Kernels.try_emplace(Kernel, AllKernels.size()).first->second.set(Number);
  for (func::FuncOp Function : llvm::reverse(Graph.calleesFirst())) {
    llvm::BitVector Own = Kernels.lookup(Function);
    for (func::CallOp Call : Graph.callsIn(Function))
      Kernels[Graph.calleeOf(Call)] |= Own;
  }
  SmallVector<Temporary> Result;
  for (auto &[Name, T] : ByName) {
    llvm::BitVector Users;
    for (TemporaryOp Use : T.Uses)
      Users |= Kernels[Use->getParentOfType<func::FuncOp>()];
    T.Kernels = Users.count();
    Result.push_back(std::move(T));
  }
  return Result;
}

} // namespace lanesmith::lane
