#include "device/simulator/Simulator.h"

namespace lanesmith {

struct Simulator::State {
  SimulatorOptions Options;
};

Simulator::Simulator(SimulatorOptions Options) : Reused(std::make_unique<State>(Options)) {}
Simulator::~Simulator() = default;

llvm::Expected<Outcome> Simulator::run(const Launch &) {
  return Outcome{{{Verdict::Unsupported, "the simulator knows no instruction yet", ""}}};
}

} // namespace lanesmith
