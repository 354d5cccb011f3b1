#pragma once

#include "device/launch/Executor.h"

#include <memory>

namespace lanesmith {

namespace sim {
struct Machine;
} // namespace sim

struct SimulatorOptions {
  /// Treat volatile accesses as PTX does, as relaxed ones at system scope, not as plain ones.
  bool TrustVolatile = false;
  /// Warp instructions that one cluster (or lone CTA) may run before the verdict is `timeout`.
  uint64_t StepBudget = 100'000'000;
  /// Use the host's vector instructions where it has them. Results are the same either way.
  bool UseHostVectors = true;
};

/// Runs PTX on the CPU and reports the hazards that any schedule could show on the path taken; see
/// docs/simulator.md. Keep one for many launches: it reuses its memory.
class Simulator final : public Executor {
public:
  explicit Simulator(SimulatorOptions Options = {});
  ~Simulator() override;

  llvm::Expected<Outcome> run(const Launch &L) override;

private:
  std::unique_ptr<sim::Machine> Reused;
};

} // namespace lanesmith
