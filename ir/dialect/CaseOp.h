#pragma once

#include "ir/dialect/Mlir.h"

namespace lanesmith {
class FeatureSet;
} // namespace lanesmith

namespace lanesmith::lane {

enum class Movement {
  /// A program, a function or a terminator.
  Structure,
  /// It makes a value from no operand.
  Source,
  /// It makes a value an output.
  Sink,
  /// Each element of the result comes from the same element of the operands.
  Elementwise,
  /// Elements change places, but none leaves its thread.
  InThread,
  /// Elements may pass between threads, for which a compiler may take scratch memory.
  Exchange,
  /// It gives a buffer.
  Buffer,
  /// It reads or writes a buffer.
  Access,
  /// It reads or writes an array in global memory, at computed places.
  Addressed,
  /// It runs a region or a function.
  Control,
  /// It only marks a point in time, or says what holds there.
  Marker,
};

/// What an op says of its types, so that a rewrite can change one and keep the program valid.
class TypeTies {
public:
  virtual ~TypeTies() = default;

  virtual void sameElements(mlir::Value A, mlir::Value B) = 0;
  /// In the leading dimensions that both have.
  virtual void sameShape(mlir::Value A, mlir::Value B) = 0;
  virtual void sameExtent(mlir::Value A, unsigned OfA, mlir::Value B, unsigned OfB) = 0;
  /// Of one shape, too.
  virtual void sameLayout(mlir::Value A, mlir::Value B) = 0;
  /// `Slice` has the type that reducing `Whole` along `Axis` gives.
  virtual void sliced(mlir::Value Whole, mlir::Value Slice, unsigned Axis) = 0;
  /// Dimension I of `To` is dimension `Order[I]` of `From`, in the same registers.
  virtual void transposed(mlir::Value From, mlir::Value To, llvm::ArrayRef<int32_t> Order) = 0;
  /// All the values that are given one name have one type.
  virtual void named(mlir::StringAttr Name, mlir::Value V) = 0;
  virtual mlir::func::FuncOp calleeOf(mlir::func::CallOp Call) const = 0;

  void sameTypes(mlir::ValueRange Some, mlir::ValueRange Others);
};

/// These abort on an op that no case may hold.
Movement movementOf(mlir::Operation *Op);
/// The features that `Op` gives its program by itself, without the ops in its regions.
FeatureSet featuresOfOp(mlir::Operation *Op);

/// The lowest version of the case format that holds `Op` with its hints.
unsigned versionOf(mlir::Operation *Op);
/// The same for `Op` and all the ops in it.
unsigned lowestVersionOf(mlir::Operation *Op);

/// Gives the ops of `arith`, `math`, `scf` and `func` that a case may hold their descriptions.
void describeUpstreamOps(mlir::MLIRContext &Context);

} // namespace lanesmith::lane

#include "ir/dialect/CaseOp.h.inc"
