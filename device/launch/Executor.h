#pragma once

#include "device/launch/Outcome.h"

#include "llvm/Support/Error.h"

namespace lanesmith {

/// Somewhere that kernels run.
class Executor {
public:
  virtual ~Executor() = default;

  /// Whatever the kernel does is an outcome. An error means that the executor itself is unusable,
  /// or that the launch does not fit its PTX.
  virtual llvm::Expected<Outcome> run(const Launch &L) = 0;
};

} // namespace lanesmith
