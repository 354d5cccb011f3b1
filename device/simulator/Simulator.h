#pragma once

#include "device/launch/Outcome.h"
#include "device/simulator/Options.h"

#include "llvm/Support/Error.h"

#include <memory>

namespace lanesmith {

namespace sim {
struct Machine;
} // namespace sim

/// Runs PTX on the CPU and reports the hazards that any schedule could show on the paths taken;
/// see docs/simulator.md. Keep one for many launches: it reuses its memory.
class Simulator {
public:
  explicit Simulator(SimulatorOptions Options = {});
  ~Simulator();

  /// Whatever the kernel does is an outcome. An error means that the launch does not fit its PTX.
  llvm::Expected<Outcome> run(const Launch &L);

private:
  std::unique_ptr<sim::Machine> Reused;
};

} // namespace lanesmith
