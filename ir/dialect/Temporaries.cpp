#include "ir/dialect/Temporaries.h"

#include "ir/dialect/CallGraph.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace lanesmith::lane {

bool Temporary::fitsInThread() const {
  return llvm::all_of(Uses, [](TemporaryOp Use) {
    return Use.getType().getNumElements() == 1 && Use->getParentOfType<func::FuncOp>().isPublic();
  });
}

SmallVector<Temporary> temporariesOf(ProgramOp Program) {
  llvm::MapVector<StringAttr, Temporary> ByName;
  Program.walk([&](TemporaryOp Use) { ByName[Use.getNameAttr()].Uses.push_back(Use); });
  if (ByName.empty())
    return {};
  CallGraph Graph(Program);
  SmallVector<Temporary> Result;
  for (auto &[Name, T] : ByName) {
    auto Users = Graph.reaching([&](Operation *Op) {
      return isa<TemporaryOp>(Op) && cast<TemporaryOp>(Op).getNameAttr() == Name;
    });
    T.Kernels = llvm::count_if(Program.getKernels(),
                               [&](func::FuncOp Kernel) { return Users.contains(Kernel); });
    Result.push_back(std::move(T));
  }
  return Result;
}

} // namespace lanesmith::lane
