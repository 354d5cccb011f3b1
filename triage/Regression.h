#pragma once

#include "device/launch/Verdict.h"

namespace lanesmith {

/// Whether a compiler that gives `Now` is worse for its users than one that gave `Before`. A
/// failure is worse than a pass, and than a failure that they would notice sooner.
inline bool isWorse(Verdict Now, Verdict Before) {
  enum class Noticed { WhenCompiled, WhenRun, Never };
  auto When = [](Verdict V) {
    if (V == Verdict::CompileCrash || V == Verdict::CompileError || V == Verdict::Refused)
      return Noticed::WhenCompiled;
    return V == Verdict::DeviceFault || V == Verdict::Timeout ? Noticed::WhenRun : Noticed::Never;
  };
  return isFailure(Now) && Before != Verdict::Unsupported &&
         (isClean(Before) || When(Now) > When(Before));
}

} // namespace lanesmith
