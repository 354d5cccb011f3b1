#pragma once

#include "device/launch/Outcome.h"
#include "device/simulator/Options.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <atomic>
#include <memory>

namespace lanesmith {

namespace sim {
struct Module;
} // namespace sim

/// Memory of the caller's, all of it written. Two buffers do not overlap.
struct LentBuffer {
  std::string Name;
  llvm::MutableArrayRef<uint8_t> Memory;
};

/// Where a kernel finds the buffer with this index. Buffers lie far apart.
uint64_t addressOfBuffer(size_t Index);

struct InPlaceOptions {
  unsigned Threads = 1;
  /// A grid of fewer warp instructions is not worth a second thread.
  uint64_t LeastStepsToShare = 100'000;
  /// Another thread may set it to end the run as `unsupported`.
  const std::atomic<bool> *Cancelled = nullptr;
};

/// PTX that is parsed once, and whose kernels run on the caller's own memory. They find the same
/// problems as on a `Simulator`. Several threads may launch at once.
class LoadedModule {
public:
  LoadedModule(std::string Ptx, std::string Name, SimulatorOptions Options = {});
  ~LoadedModule();

  /// The outcome has no buffers, and an error means that the launch does not fit the PTX.
  llvm::Expected<Outcome> launch(const Kernel &K, llvm::ArrayRef<LentBuffer> Buffers,
                                 const InPlaceOptions &How = {}) const;
  /// The same launch, with a copy of each buffer.
  Launch copyOfLaunch(const Kernel &K, llvm::ArrayRef<LentBuffer> Buffers) const;

  /// "file:line:column" of a line of the PTX, and then of each call that it was inlined at.
  std::vector<std::string> sourcesOf(uint32_t Line) const;

private:
  const std::string Ptx, Name;
  const SimulatorOptions Options;
  std::unique_ptr<sim::Module> Code;
  std::optional<Problem> Unparsed;
};

} // namespace lanesmith
