#pragma once

#include "ir/dialect/Lane.h"
#include "ir/features/Feature.h"

namespace lanesmith::reduce {

/// How far a case is from the simplest. It falls with every change that is kept, so a reduction
/// ends.
struct Weight {
  /// With `TraitsFirst`, more ops are a fair price for one trait fewer.
  Weight(lane::ProgramOp Program, bool TraitsFirst);

  bool operator<(const Weight &Other) const { return Measures < Other.Measures; }

  FeatureSet Traits;
  unsigned ActiveOps = 0;

private:
  /// The weightiest first.
  std::vector<uint64_t> Measures;
};

} // namespace lanesmith::reduce
