#pragma once

#include "ir/interpreter/Memory.h"

#include <variant>

namespace lanesmith {

/// What any correct run of a program shows.
struct Interpretation {
  using ByOp = llvm::DenseMap<mlir::Operation *, TensorRef>;

  /// The values of each `lane.load` that runs or has rank 0, and the first contents of each array
  /// whose op runs. A ragged input has no padding here, and a ragged output has zeros.
  ByOp Inputs;
  /// For each program of the grid, the last value of each `lane.store` that it runs. The first
  /// program also has the last contents of the arrays that are written.
  std::vector<ByOp> Outputs;
  /// The markers that each kernel passes, in order.
  std::vector<std::vector<lane::RecordOp>> Markers;
  lane::Decisions Decisions;
};

/// Runs a verified case. An error says where and why it has no single defined result.
llvm::Expected<Interpretation> interpret(lane::ProgramOp Program);

/// Makes each array end with the last element that is accessed, for a program whose offsets have
/// changed. Returns false if the program has arrays and no defined result.
bool fitArrays(lane::ProgramOp Program);

/// Runs one op at a time, for those who build a program as they go.
class Interpreter {
public:
  /// The most elements that a whole program, or one `execute`, may read and compute.
  static constexpr uint64_t ElementBudget = uint64_t{1} << 26;

  /// Starts to run a kernel as one program of the grid. Shared memory does not outlive that.
  void startKernel(lane::ProgramOp Program, unsigned Index = 0);
  /// Runs `Op`, whose operands have values. If it fails, memory is as it was before.
  llvm::Error execute(mlir::Operation *Op);
  llvm::Error executeKernels(lane::ProgramOp Program);
  /// Runs the kernels until `Op` is next. False if they end or fail before that.
  bool executeUpTo(mlir::Operation *Op);
  /// Gives `To` what `From` holds.
  void bind(mlir::Value To, mlir::Value From);
  const Tensor &tensor(mlir::Value V) const { return *std::get<TensorRef>(Values.at(V)); }

  Memory &memory() { return Contents; }
  Interpretation takeInterpretation() { return std::move(Seen); }

  /// If set, it sees each op once its operands have values.
  std::function<void(mlir::Operation *)> BeforeStep;

private:
  using Held = std::variant<TensorRef, Memory::Address>;

  llvm::Error step(mlir::Operation *Op);
  llvm::Error stepControl(mlir::Operation *Op);
  llvm::Error runLoop(mlir::scf::ForOp Loop);
  llvm::Error stepBuffer(mlir::Operation *Op);
  llvm::Error stepArray(lane::ArrayOp Op);
  llvm::Error stepHandover(lane::HandoverOp Op);
  llvm::Error defineNumber(mlir::Value Scalar, int64_t Number);
  llvm::Error checkRanges(mlir::Operation *Op) const;
  llvm::Error stepLoad(lane::LoadOp Load);
  llvm::Error stepTensor(mlir::Operation *Op);
  llvm::SmallVector<const Tensor *> operandsOf(mlir::Operation *Op) const;
  /// Runs a block and binds `Results` to the operands of its terminator.
  llvm::Error runBlock(mlir::Block &Body, mlir::ValueRange Results);
  void bindAll(mlir::ValueRange To, mlir::ValueRange From);
  llvm::Error define(mlir::Value V, llvm::Expected<Tensor> Computed);
  llvm::Error defineAll(mlir::Operation *Op, llvm::Expected<std::vector<Tensor>> Computed);
  Memory::Address address(mlir::Value V) const { return std::get<Memory::Address>(Values.at(V)); }

  llvm::DenseMap<mlir::Value, Held> Values;
  llvm::DenseMap<mlir::Attribute, mlir::func::FuncOp> Callees;
  Memory Contents;
  Memory::Address Arena;
  Interpretation Seen;
  uint64_t Spent = 0;
  mlir::Operation *Breakpoint = nullptr;
  /// The index of the program that runs. The first axis of the grid counts fastest.
  unsigned Running = 0;
};

} // namespace lanesmith
