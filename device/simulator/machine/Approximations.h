#pragma once

#include "device/simulator/machine/Warp.h"

namespace lanesmith::sim {

/// Follows which registers and bytes depend on the result of an approximate instruction, by data or
/// by control. They have values like any others; only a comparison with exact ones needs to know.
/// It may mark too much, but never too little.
class ApproximationTracker {
public:
  /// Runs an instruction through `Run`, which is null if its guard holds in no lane.
  void run(Warp &W, const Instruction &I, LaneMask Lanes, Handler Run);
  /// Runs the collective of lanes that have met.
  void runCollective(Warp &W, const Instruction &I, LaneMask Lanes);

  /// For the handler of an approximate instruction: PTX does not fix the result in these lanes.
  void markInexact(LaneMask Lanes) { Inexact = Lanes; }

  /// For instructions that work on ranges of memory.
  bool isMarked(const Region &R, uint32_t Offset, size_t Size) const;
  void markRange(Warp &W, Region &R, uint32_t Offset, size_t Size, bool IsMarked);

  /// Whether an approximate value has decided on stores whose places are not known.
  bool marksEverything() const { return Everything; }

private:
  /// What a branch, or a guard, decides on.
  struct Decision {
    CodeRange Range;
    std::vector<Operand> Results;
    std::vector<const Instruction *> Stores;
    /// It has a call, or a store whose address it works out itself.
    bool StoresAnywhere = false;
  };

  const Decision &decisionAt(const Context &Ctx, const Instruction &I);
  void steer(Warp &W, const Instruction &I, LaneMask Lanes);
  LaneMask load(Warp &W, const Instruction &I, LaneMask Lanes, unsigned Skip, unsigned Size) const;
  void store(Warp &W, const Instruction &I, LaneMask Lanes, unsigned Skip, unsigned Size,
             LaneMask Marked);
  void access(Warp &W, const Instruction &I, LaneMask Lanes, Handler Run, LaneMask Steered);

  llvm::DenseMap<const Instruction *, Decision> Decisions;
  LaneMask Inexact = 0;
  bool Everything = false, AnyInMemory = false;
};

} // namespace lanesmith::sim
