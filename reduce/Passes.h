#pragma once

#include "ir/dialect/Case.h"
#include "ir/dialect/Feature.h"
#include "ir/dialect/Lane.h"

namespace lanesmith::reduce {

/// The number of profiling records that a case need not mention.
inline constexpr unsigned DefaultRecords = 16;

/// One change to the program that it was listed for. It need not keep that valid.
using Edit = std::function<void()>;
using Edits = std::vector<Edit>;

/// One way to make a program simpler.
struct Pass {
  enum class Search {
    /// Delta debugging: any run of its edits can be made together, in their order.
    Runs,
    EachAlone,
    /// There are many, and only a few of those that take a feature away are worth trying.
    Features,
  };

  llvm::StringRef Name;
  /// Lists the same edits for the same text, the boldest first.
  Edits (*List)(lane::ProgramOp);
  Search How = Search::EachAlone;
  /// The features that it may bring in, in exchange for others.
  FeatureSet MayGain;
};

// Each is in the file of its name.
Pass dropStages(), removeOps(), bypassOps(), inlineRegions(), unrollLoops(), dropMembers(),
    plainRows(), cutValues(), freezeValues(), plainTypes(), plainCombiners(), plainInputs(),
    plainAttributes(), plainBuffers(), fewerThreads(), shrinkExtents(), plainLayouts(), moveBases(),
    growAxes(), plainAccesses(), plainNumbers(), plainLaunch(), plainExtents();

/// The ops outside combiners, inner ones before outer and later ones before earlier. In that order
/// an edit may erase its op, what is inside it and what uses it.
llvm::SmallVector<mlir::Operation *> opsBackwards(lane::ProgramOp Program);

/// Erases an op whose results are tensors. Their outputs go too, and other users get a new input.
void removeOp(mlir::Operation *Op);
/// Removes a buffer's op with its views and accesses, unless a call takes one of them.
void removeBuffer(mlir::Value Buffer);

/// Replaces a read or a write by one of the whole of `Buffer`, whose extents are powers of two.
void accessWhole(mlir::Operation *Access, mlir::Value Buffer);

/// Stores the op's computed operands, and removes it. Users get an operand of their type if it has
/// one.
void bypassOp(mlir::Operation *Op);
/// Replaces a call, a loop or a branch by `Times` copies of the body of a region, or of the callee.
void inlineBody(mlir::Operation *Op, unsigned Region = 0, unsigned Times = 1);

/// Erases what nothing observes: unused values, arguments, results and functions, and empty
/// kernels.
void eraseDeadCode(lane::ProgramOp Program);

/// The integer that a constant or an argument has, if it is either.
std::optional<int64_t> numberOf(mlir::Operation *Op);
/// Gives the users of an op's integers that number instead.
void replaceByConstant(mlir::Operation *Op, int64_t Number);

/// Recipes, the plainest first.
llvm::SmallVector<lane::RecipeAttr> plainRecipes(mlir::MLIRContext *Context, uint32_t Seed);
/// An input that keeps most arithmetic exact, and differs from the program's other inputs.
mlir::Value freshInput(mlir::ImplicitLocOpBuilder &B, mlir::Type Tensor);
/// Gives the inputs among `Values` the plain recipe at this position.
void setInputs(llvm::ArrayRef<mlir::Value> Values, unsigned Position);

/// Consecutive elements lie in consecutive lanes, then warps, then CTAs, then registers.
Layout plainLayout(const Shape &S, unsigned WarpBits, unsigned BlockBits);

/// Gives each basis one bit of its own, or none if it only made copies.
Layout asPermutation(Layout L);

} // namespace lanesmith::reduce
