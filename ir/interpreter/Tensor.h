#pragma once

#include "ir/interpreter/Element.h"

namespace lanesmith {

/// An element's value, with the freedom that a correct compiler has in it. Any NaN stands for all.
struct Element {
  uint64_t Value = 0;
  /// The value is a zero whose sign is not defined.
  bool EitherZero = false;
};

/// Where an inexact sum must fall, whatever the order of its additions.
struct Interval {
  long double Center = 0, Radius = 0;
};

/// A logical tensor in row-major order. It knows nothing of layouts.
struct Tensor {
  explicit Tensor(mlir::Type T);

  /// Whether a correct run may give `Found` for the element at `Index`.
  bool admits(size_t Index, uint64_t Found) const;
  /// For people: what `admits` asks of that element.
  std::string describe(size_t Index) const;

  ElementType Type;
  std::vector<Element> Elements;
  /// The elements that are inexact sums; their values mean nothing.
  llvm::DenseMap<size_t, Interval> Inexact;
  /// An addition on the way to it overflowed, which one on pointers would not have.
  bool HasWrapped = false;
};

using TensorRef = std::shared_ptr<const Tensor>;

/// The program has no single defined result, or the interpreter cannot show that it has.
inline llvm::Error undefined(const llvm::Twine &Why) { return llvm::createStringError(Why); }
inline llvm::Error unknownOp() { return undefined("has no meaning in the interpreter"); }

} // namespace lanesmith
