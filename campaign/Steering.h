#pragma once

#include "oracle/JudgePool.h"

namespace lanesmith {

class Ledger;

/// How a campaign keeps out of the way of the bugs that it has found.
struct Steering {
  bool operator==(const Steering &) const = default;

  /// Most programs lack some feature of each of these sets.
  std::vector<FeatureSet> Avoided;
  /// Most programs take these, which leaves them as they are.
  std::vector<Detour> Detours;
};

/// From the hits of the campaign's findings so far.
Steering chooseSteering(const Ledger &Book, llvm::ArrayRef<PassInfo> Passes);

} // namespace lanesmith
