#pragma once

#include "ir/dialect/Feature.h"
#include "ir/dialect/Lane.h"

namespace lanesmith::reduce {

/// How far a case is from the simplest. It falls with every change that is kept, so a reduction
/// ends.
struct Weight {
  Weight(lane::ProgramOp Program, bool FeaturesFirst);

  bool operator<(const Weight &Other) const { return Measures < Other.Measures; }

  /// The removable ones.
  FeatureSet Features;

private:
  /// The weightiest first.
  std::vector<uint64_t> Measures;
};

} // namespace lanesmith::reduce
