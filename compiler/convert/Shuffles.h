#pragma once

#include "compiler/emit/Emitter.h"

namespace lanesmith::compiler {

/// A conversion that stays within each warp: each thread reorders its registers, one shuffle moves
/// each, and each thread reorders what it got. Any of the three may fall away.
class ShufflePlan {
public:
  /// None if the data must leave the warp, or shared memory would be cheaper. The registers of
  /// both layouts are distinct.
  static std::optional<ShufflePlan> find(const Layout &From, const Layout &To);

  Registers emit(Emitter &E, Registers Values) const;

private:
  /// For each bit of the thread: how it flips the registers that it sends, the lane that it reads,
  /// and the registers that it fills.
  BitsList Before, SourceLane, After;
  /// For each bit of the shuffle's number: how it flips the register sent and the lane read.
  BitsList StepRegister, StepLane;
};

} // namespace lanesmith::compiler
