#pragma once

#include "ir/dialect/Case.h"
#include "ir/features/Feature.h"

namespace lanesmith {

/// What a reduced case cannot do without.
struct Cause {
  static Cause of(lane::ProgramOp Reduced, bool NeedsCopies);

  /// Its traits without those that follow from the others.
  FeatureSet essence() const;
  /// The same with only the traits of the program's structure, and none of the kinds of its ops.
  Cause structure() const;
  /// Two causes are the same if this is.
  std::string key() const;
  /// "an axis whose lane bits are not adjacent, and i8 elements".
  std::string describe() const;

  FeatureSet Traits;
  /// The names of its elementwise ops and casts, in order and each once.
  std::vector<std::string> Arithmetic;
  std::string Route;
  bool NeedsSeveralOps = false;
};

/// Takes every op out of `Program` that is not like one of `Reduced`. If it then still fails, it
/// needs nothing that the reduced case lacks. Null if that leaves no such case with a certain
/// result.
lane::OwnedProgram isolate(lane::ProgramOp Program, lane::ProgramOp Reduced);

} // namespace lanesmith
