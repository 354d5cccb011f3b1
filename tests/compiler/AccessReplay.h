#pragma once

#include "compiler/simt/Simt.h"

namespace lanesmith::test {

/// What happens without one barrier.
enum class Consequence {
  NeverReached,
  None,
  StoresCollide,
  /// Volatile accesses to global memory do not race, though a load may miss its store.
  StrongAccesses,
  Race
};

/// A second opinion that shares nothing with the simulator or with the barrier analysis: it follows
/// the lowered program along the path that it takes, and lists every byte that every thread
/// touches.
class AccessReplay {
public:
  explicit AccessReplay(lane::ProgramOp Case);

  /// The scope of each barrier, in the order of the PTX.
  llvm::SmallVector<simt::Scope> barriers() const;
  Consequence without(size_t Barrier) const;

private:
  mlir::OwningOpRef<mlir::ModuleOp> Module;
  lane::ProgramOp Lowered;
  llvm::SmallVector<mlir::Operation *> Barriers;
  /// Whether each branch that runs is taken, in order.
  std::vector<bool> Decisions;
};

} // namespace lanesmith::test
