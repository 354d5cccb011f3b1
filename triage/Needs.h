#pragma once

#include "ir/dialect/Case.h"
#include "ir/dialect/Feature.h"

#include <set>

namespace lanesmith {

/// An op's name in the protocol, but "cast" or "elementwise" for arithmetic, "argmax" for a
/// reduction with an index, and "buffer" for the ops on buffers. Empty for an op that is not
/// active.
std::string kindOf(mlir::Operation *Op);

/// What a reduced case cannot lose.
struct Needs {
  static Needs of(lane::ProgramOp Reduced);

  /// Its features without the common ones, and those that follow from others.
  FeatureSet traits() const;
  /// "reduce (i8, split-lanes)", "maxui, shli (i16)".
  std::string describe() const;

  /// The names of its active ops in the protocol, and their kinds.
  std::set<std::string> Ops, Kinds;
  /// The same for its arithmetic alone.
  std::set<std::string> Arithmetic;
  /// The kinds of the ops that use shared memory.
  std::set<std::string> MemoryKinds;
  /// Those of the calls, loops and branches.
  std::set<std::string> ControlKinds;
  unsigned ActiveOps = 0, MemoryUsers = 0;
  /// The ops that move elements and, in the case's layouts, need no shared memory for that.
  unsigned MovesInRegisters = 0;
  FeatureSet Features;
  /// Some of its arithmetic is on integers, and not only on conditions.
  bool ComputesOnIntegers = false;
  /// An input holds the extremes of its type, NaNs, or values that no recipe gives.
  bool HasSpecialInputs = false;
  std::string Route, Arch;
};

/// Takes every op out of `Program` that is not like one of `Reduced`, and the cluster and the forms
/// of reduction that `Reduced` does without. If it then still fails, it needs nothing that the
/// reduced case lacks. Null if that leaves no such case with a defined result.
lane::OwnedProgram isolate(lane::ProgramOp Program, lane::ProgramOp Reduced,
                           const FeatureSet &Ignored = {});

/// Without its branches and its accesses to arrays, and with the values that steered them as
/// outputs. Null if that has no defined result.
lane::OwnedProgram withDecisionsStored(lane::ProgramOp Program);

/// A copy that stores its program ids and the counters of its loops with general bounds, and
/// nothing else. Null if it has none, or if the copy has no defined result.
lane::OwnedProgram countersAlone(lane::ProgramOp Program);

/// For each reduction or conversion that may use shared memory, the case with no other op but what
/// brings its operands in and its results out.
std::vector<lane::OwnedProgram> eachMemoryUserAlone(lane::ProgramOp Program);

/// With a maximum for each minimum, which is what the reducer leaves if the direction is no matter.
FeatureSet withoutDirection(FeatureSet Features);

} // namespace lanesmith
