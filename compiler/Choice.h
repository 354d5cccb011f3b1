#pragma once

#include "mlir/IR/Action.h"
#include "mlir/IR/Operation.h"

namespace lanesmith::compiler {

/// A decision of a pass, for the action handler of the op's context to see.
class Choice : public mlir::tracing::ActionImpl<Choice> {
public:
  // NOLINTNEXTLINE(readability-identifier-naming): MLIR looks for this name.
  static constexpr llvm::StringLiteral tag = "lane-choice";

  Choice(llvm::ArrayRef<mlir::IRUnit> Units, llvm::StringRef Strategy, unsigned Amount)
      : ActionImpl(Units), Strategy(Strategy), Amount(Amount) {}

  static void report(mlir::Operation *For, llvm::StringRef Strategy, unsigned Amount = 0) {
    For->getContext()->executeAction<Choice>([] {}, {For}, Strategy, Amount);
  }

  mlir::Operation *op() const { return llvm::cast<mlir::Operation *>(getContextIRUnits().front()); }

  llvm::StringRef Strategy;
  /// How many rounds or repetitions it takes, or how wide it is.
  unsigned Amount;
};

} // namespace lanesmith::compiler
