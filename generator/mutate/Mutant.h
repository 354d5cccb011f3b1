#pragma once

#include "generator/Generator.h"
#include "generator/Layouts.h"

namespace lanesmith {

/// A copy of a program, being changed.
class Mutant : public mlir::ImplicitLocOpBuilder {
public:
  Mutant(lane::ProgramOp Original, Random &Draw, const GeneratorOptions &Options);

  /// Those in the functions and outside the combiners.
  llvm::SmallVector<mlir::Operation *> ops();
  /// One of them that `Fits`, or null.
  mlir::Operation *pickOp(llvm::function_ref<bool(mlir::Operation *)> Fits);
  template <typename Op>
  Op pick() {
    return llvm::cast_if_present<Op>(pickOp(llvm::IsaPred<Op>));
  }
  mlir::Type pickElementType();
  mlir::Value load(mlir::Type Tensor);
  /// Stores the tensors that `Op` gives and nothing uses.
  void observe(mlir::Operation *Op);

  /// Erases what no longer has an effect.
  void sweep();
  /// Numbers the functions and temporaries afresh, after `Prefix`.
  void rename(llvm::StringRef Prefix = "");

  lane::OwnedProgram Program;
  Random &Draw;
  const FeatureFilter Filter;
  /// The route that the original takes.
  const Route Way;
  Policy Mix;
  LayoutSource Layouts;
};

// A mutation returns false if it found nothing to change. It may leave a program that is invalid or
// has no defined result: `admit` alone decides that.

bool redrawLayout(Mutant &M);
bool moveCopies(Mutant &M);
bool changeExtent(Mutant &M);
bool changeRank(Mutant &M);
bool changeThreads(Mutant &M);
bool changeElementType(Mutant &M);
bool changeCombiner(Mutant &M);
bool changeStrategy(Mutant &M);
bool redrawInput(Mutant &M);
bool redrawHint(Mutant &M);

bool growOps(Mutant &M);
bool reduceAnotherAxis(Mutant &M);
bool eraseOp(Mutant &M);
bool moveOp(Mutant &M);
bool repeatOp(Mutant &M);
bool rewireOperand(Mutant &M);
bool outlineOps(Mutant &M);
bool inlineCall(Mutant &M);
bool wrapInLoop(Mutant &M);
bool wrapInBranch(Mutant &M);

struct Mutation {
  llvm::StringRef Name;
  bool (*Apply)(Mutant &);
  unsigned Weight;
};
llvm::ArrayRef<Mutation> mutations();

} // namespace lanesmith
