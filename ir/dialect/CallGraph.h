#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::lane {

/// Who calls whom in a program, as it stood when this was made.
class CallGraph {
public:
  explicit CallGraph(ProgramOp Program);

  /// Every function that leads to no recursion, each after those that it calls.
  llvm::ArrayRef<mlir::func::FuncOp> calleesFirst() const { return Order; }
  mlir::func::FuncOp calleeOf(mlir::func::CallOp Call) const;
  llvm::ArrayRef<mlir::func::CallOp> callsIn(mlir::func::FuncOp Function) const;
  llvm::ArrayRef<mlir::func::CallOp> callsOf(mlir::func::FuncOp Function) const;
  /// The longest chain of calls that starts in `Function`. None if it leads to recursion.
  std::optional<unsigned> depthOf(mlir::func::FuncOp Function) const;

  /// The functions that hold an op of kind `Op`, themselves or in a callee.
  template <typename Op>
  llvm::DenseSet<mlir::Operation *> reaching() const {
    return reaching([](mlir::Operation *Candidate) { return llvm::isa<Op>(Candidate); });
  }
  llvm::DenseSet<mlir::Operation *>
  reaching(llvm::function_ref<bool(mlir::Operation *)> IsWanted) const;

private:
  struct Node {
    llvm::SmallVector<mlir::func::CallOp, 2> Outgoing, Incoming;
    std::optional<unsigned> Depth;
  };

  llvm::DenseMap<mlir::StringAttr, mlir::func::FuncOp> ByName;
  llvm::DenseMap<mlir::Operation *, Node> Nodes;
  llvm::SmallVector<mlir::func::FuncOp> Order;
};

} // namespace lanesmith::lane
