#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::reduce {

/// One way to make a program smaller, at any number of its ops at once.
struct Pass {
  bool (*Applies)(mlir::Operation *);
  /// Called for inner ops before outer ones, and for later ones before earlier. It may erase the op
  /// and what is inside it, and no other.
  void (*Change)(mlir::Operation *);
};

/// Erases ops. Their users get a new input.
extern const Pass RemoveOps;
/// Erases ops. Their users get an operand of the same type, and outputs get their operands.
extern const Pass BypassOps;
/// Replaces a call, a loop or a branch by one copy of its body.
extern const Pass InlineFirstRegion, InlineElseRegion;
/// Drops a combiner of a tuple.
extern const Pass DropFirstMember, DropLastMember;

/// Erases what nothing observes: unused values, arguments, results and functions, and empty
/// kernels.
void eraseDeadCode(lane::ProgramOp Program);

/// An input of the given tensor type that keeps most arithmetic exact.
mlir::Value freshInput(mlir::ImplicitLocOpBuilder &B, mlir::Type Tensor);

} // namespace lanesmith::reduce
