#pragma once

#include "device/cuda/PtxTarget.h"
#include "device/launch/Outcome.h"

#include "llvm/Support/Error.h"

#include <chrono>

namespace lanesmith {

/// What ptxas made of a module.
struct Assembly {
  bool Accepted = false;
  Bytes Cubin;
  /// Its errors and warnings, which call the module kernel.ptx.
  std::string Log;
  /// It was rejected only because this ptxas predates the module's PTX version or architecture.
  bool NeedsNewerPtxas = false;

  /// A rejection as a `compile-error`, or as `unsupported` if the module is not to blame.
  Problem rejection() const;
};

/// NVIDIA's assembler.
class Ptxas {
public:
  explicit Ptxas(std::string Path, std::chrono::milliseconds Time = std::chrono::minutes(2))
      : Path(std::move(Path)), Time(Time) {}

  /// Looks at $LANESMITH_PTXAS, then in PATH, the CUDA Toolkit ($CUDA_HOME, $CUDA_PATH,
  /// /usr/local/cuda) and ../libexec/lanesmith from this executable, where scripts/run puts one.
  static llvm::Expected<Ptxas> find();
  /// All of those, in that order, unless $LANESMITH_PTXAS names one. None is an error.
  static llvm::Expected<std::vector<Ptxas>> findAll();

  /// One that is also given these options whenever it assembles.
  Ptxas with(std::vector<std::string> More) && {
    Options = std::move(More);
    return std::move(*this);
  }

  llvm::StringRef path() const { return Path; }

  /// Such as "13.0.88". Runs ptxas.
  llvm::Expected<std::string> version() const;

  /// Assembles for the module's own `.target`. A rejection is a value. An error means that ptxas
  /// could not be run, was killed, hung or ran out of memory.
  llvm::Expected<Assembly> assemble(llvm::StringRef Ptx, unsigned OptLevel = 3) const;

  /// The same for another target. With none, ptxas chooses.
  llvm::Expected<Assembly> assembleFor(std::optional<PtxTarget> Target, llvm::StringRef Ptx,
                                       unsigned OptLevel = 3) const;

  /// Only parses the module and checks its instructions, in linear time. There is no cubin.
  llvm::Expected<Assembly> validate(llvm::StringRef Ptx) const;

private:
  std::string Path;
  std::chrono::milliseconds Time;
  std::vector<std::string> Options;
};

} // namespace lanesmith
