#pragma once

#include <cstdint>

namespace lanesmith {

struct SimulatorOptions {
  /// Treat volatile accesses to shared memory as relaxed, as PTX does, even if no loop waits on
  /// one.
  bool TrustVolatile = false;
  /// Also report what the letter of the ISA forbids, but mainstream compilers emit.
  bool Pedantic = false;
  /// Warp instructions that may run with no cluster finishing before the verdict is `timeout`.
  uint64_t StepBudget = 100'000'000;
  /// Use the host's vector instructions where it has them. Results are the same either way.
  bool UseHostVectors = true;
};

} // namespace lanesmith
