#pragma once

#include "ir/interpreter/Element.h"

namespace lanesmith {

/// An element's value, with the freedom that a correct compiler has in it. Any NaN stands for all.
struct Element {
  /// Any float from `Least` to `Most`.
  static Element range(uint64_t Least, uint64_t Most) { return {Least, false, true, Most}; }
  Element least() const { return {Value, EitherZero}; }
  Element most() const { return IsRange ? Element{Most} : *this; }

  uint64_t Value = 0;
  /// The value is a zero whose sign is not defined.
  bool EitherZero = false;
  /// It is a finite float from `Value` to `Most`, since something on the way to it rounded.
  bool IsRange = false;
  uint64_t Most = 0;
};

/// The range from one float to another, or their one value. None for a NaN or an unbounded range.
std::optional<Element> between(ElementType T, uint64_t Least, uint64_t Most);

/// A logical tensor in row-major order. It knows nothing of layouts.
struct Tensor {
  explicit Tensor(mlir::Type T);

  /// Whether a correct run may give `Found` for the element at `Index`.
  bool admits(size_t Index, uint64_t Found) const;
  /// For people: what `admits` asks of that element.
  std::string describe(size_t Index) const;
  bool hasRanges() const;

  ElementType Type;
  std::vector<Element> Elements;
  /// An addition on the way to it overflowed, which one on pointers would not have.
  bool HasWrapped = false;

  /// They are multiples of `Unit`, add up to at most `Magnitude`, and are summed in so many bits.
  struct Terms {
    double Unit, Magnitude;
    int Precision;
  };
  /// If it is the result of a product that started from zeros.
  std::optional<Terms> Product;
};

using TensorRef = std::shared_ptr<const Tensor>;

/// The program has no single defined result, or the interpreter cannot show that it has.
inline llvm::Error undefined(const llvm::Twine &Why) { return llvm::createStringError(Why); }
inline llvm::Error unknownOp() { return undefined("has no meaning in the interpreter"); }

} // namespace lanesmith
