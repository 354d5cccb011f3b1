#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith {

class Interpreter;

/// The ops that a route does not take, though it takes their features. Each rule is a few words,
/// such as "cmpf ueq" or "reduce maxnumf nan", and declines the ops that all of them describe.
struct Declined {
  /// The first word of a rule that describes no op, if there is one.
  std::optional<std::string> unknownWord() const;

  /// The rule that declines `Op`. Words for values count only if `Machine` has its operands.
  std::optional<llvm::StringRef> ruleFor(mlir::Operation *Op, const Interpreter *Machine) const;
  /// The same for any op of a program, as it runs.
  std::optional<llvm::StringRef> ruleIn(lane::ProgramOp Program) const;

  std::vector<std::string> Rules;
};

void fields(auto &Visit, Declined &D) { Visit(D.Rules); }

} // namespace lanesmith
