#pragma once

#include "generator/Layouts.h"
#include "ir/dialect/Case.h"
#include "ir/features/Declined.h"
#include "ir/interpreter/Interpreter.h"

namespace lanesmith {

/// How deep loops and branches nest in one function.
inline constexpr unsigned MaxNesting = 2;

/// Hands out the arena like a stack: what a scope took is free again when it ends.
class ArenaStack {
public:
  /// None if the arena is full.
  std::optional<uint64_t> push(uint64_t Bytes, uint64_t Alignment) {
    uint64_t Offset = llvm::alignTo(Top, Alignment);
    if (Offset + Bytes > MaxArenaBytes)
      return std::nullopt;
    Top = Offset + Bytes;
    return Offset;
  }
  uint64_t top() const { return Top; }
  void popTo(uint64_t Mark) { Top = Mark; }

private:
  uint64_t Top = 0;
};

/// What the next op may use.
struct Visible {
  llvm::SmallVector<mlir::Value> Tensors, Buffers, Counters;
  unsigned CallDepth = 0, Nesting = 0;
};

/// A program being written. Every op runs on the interpreter as it is added, and is taken out again
/// if its result is not defined, so the generator needs no rules for what is safe.
class Draft : public mlir::ImplicitLocOpBuilder {
public:
  Draft(mlir::MLIRContext &Context, Random &Draw, const FeatureFilter &Filter,
        const Declined &Declines, lane::Arch Target);
  /// To go on with a finished program, at the place that `resumeBefore` gives.
  Draft(lane::OwnedProgram Finished, Random &Draw, const Policy &Mix, const FeatureFilter &Filter,
        const Declined &Declines);

  /// Runs the program until it first reaches `Site`. False if it never does.
  bool resumeBefore(mlir::Operation *Site);

  /// Keeps `Op`, which was just built, if it is allowed and defined. Its results become visible.
  bool commit(mlir::Operation *Op);
  /// Builds an op with one result and commits it. Null if an operand is null, or if that fails.
  template <typename Op, typename... Arguments>
  mlir::Value add(Arguments... Args) {
    if ((isNull(Args) || ...))
      return {};
    Op Built = Op::create(*this, Args...);
    return commit(Built) ? Built->getResult(0) : mlir::Value();
  }

  /// The same for the op of that name, which is one of `arith` unless it names its dialect.
  mlir::Value addNamed(llvm::StringRef Name, mlir::ValueRange Operands, mlir::Type Result);

  /// Whether the program may have it, even if its mix leaves it out.
  bool allows(Feature F) const { return Filter.Allowed.has(F); }

  mlir::Type pickElementType();
  mlir::RankedTensorType pickTensorType();
  mlir::Value load(mlir::RankedTensorType T);
  mlir::Value splat(mlir::RankedTensorType T, int64_t Number);
  /// One of the visible tensors that `Fits`, most likely a recent one. Null if there is none.
  mlir::Value pickTensor(llvm::function_ref<bool(mlir::RankedTensorType)> Fits);
  /// A visible tensor or a new input.
  mlir::Value operand();
  mlir::Value operand(mlir::RankedTensorType T);

  /// Runs `Body` with the insertion point in `Inner`. Afterwards memory, the arena and what is
  /// visible are as they were, ready for the op that holds or calls `Inner` to be committed.
  void within(mlir::Block &Inner, llvm::function_ref<void()> Body);

  Random &Draw;
  const Policy Mix;
  LayoutSource Layouts;
  lane::OwnedProgram Program;
  Interpreter Machine;
  Visible Scope;
  ArenaStack Arena;
  /// Finished functions, which may be called again.
  llvm::SmallVector<mlir::func::FuncOp> Callees;
  llvm::SmallVector<std::pair<mlir::StringAttr, lane::BufferType>> Temporaries;
  uint64_t BufferBytes = 0;
  unsigned NextName = 0, StepsLeft = 0;

private:
  static bool isNull(mlir::Value V) { return !V; }
  static bool isNull(const auto &) { return false; }

  const FeatureFilter &Filter;
  const Declined &Declines;
};

} // namespace lanesmith
