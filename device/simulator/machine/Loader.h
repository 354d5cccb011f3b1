#pragma once

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

/// Does what the driver does before a kernel runs: gives variables their addresses and their first
/// values, and passes the arguments.
class Loader {
public:
  /// The machine's globals so far are the launch's buffers.
  explicit Loader(Machine &M);

  /// Makes `K` the machine's current grid. An error if the launch does not fit the PTX; a kernel
  /// that exceeds the device halts the machine instead.
  llvm::Error load(const Kernel &K);

private:
  llvm::Error chooseShape(const Kernel &K, const Function &Entry);
  llvm::Error passArguments(const Kernel &K, const Function &Entry);
  std::vector<uint32_t> variablesUsedBy(const Function &Entry) const;
  void layOutSharedMemory(llvm::ArrayRef<uint32_t> Used);
  void placeLastingVariables(llvm::ArrayRef<uint32_t> Used);
  void checkDeviceLimits();
  void loadConstants(uint32_t Rank);
  uint64_t resolve(const SymbolAddress &Target) const;

  Machine &M;
  const Module &Code;
  const size_t NumBuffers;
  /// Of each variable, in its own state space; zero until it is placed.
  std::vector<uint64_t> Addresses;
};

} // namespace lanesmith::sim
