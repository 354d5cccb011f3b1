#pragma once

#include "ir/interpreter/Tensor.h"

namespace lanesmith {

/// An element, or none where the op has no single defined result.
using Maybe = std::optional<Element>;

/// The operands of an elementwise op, and the loop over their elements.
class Mapper {
public:
  Mapper(mlir::Operation *Op, llvm::ArrayRef<const Tensor *> Operands);

  /// `Apply` takes an exact element of each operand. For a range it is tried at both ends and at
  /// zero, so it must be monotonic in each operand on either side of zero.
  template <typename Function>
  llvm::Expected<Tensor> operator()(llvm::StringRef Otherwise, Function Apply) const {
    return map(Otherwise, [&](Members Own) { return overRanges(Own, spread(Apply)); });
  }

  /// `Apply` takes the elements as they are.
  template <typename Function>
  llvm::Expected<Tensor> withRanges(llvm::StringRef Otherwise, Function Apply) const {
    return map(Otherwise, spread(Apply));
  }

  mlir::Operation *const Op;
  const llvm::ArrayRef<const Tensor *> Operands;
  const ElementType Result;
  /// Whether a float that has to be rounded is a defined result.
  const bool MayRound;

private:
  using Members = std::array<Element, 3>;
  using OnMembers = llvm::function_ref<Maybe(Members)>;

  template <typename Function>
  static auto spread(Function &Apply) {
    return [&](Members Own) -> Maybe {
      if constexpr (std::is_invocable_v<Function, Element>)
        return Apply(Own[0]);
      else if constexpr (std::is_invocable_v<Function, Element, Element>)
        return Apply(Own[0], Own[1]);
      else
        return Apply(Own[0], Own[1], Own[2]);
    };
  }

  llvm::Expected<Tensor> map(llvm::StringRef Otherwise, OnMembers Apply) const;
  Maybe overRanges(Members Own, OnMembers Apply) const;
  Maybe hull(Element A, Element B) const;
};

} // namespace lanesmith
