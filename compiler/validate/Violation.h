#pragma once

#include <string>
#include <vector>

namespace lanesmith {

/// A rule that the output of a pass breaks.
struct Violation {
  std::string Pass;
  /// What the pass did, to follow its name: "leaves out a barrier".
  std::string Rule;
  /// Phrases to follow the rule. Those that a reduction removes most easily come first, so the
  /// first that a reduced case still has says most about the bug.
  std::vector<std::string> Circumstances;
  /// The ops of the case that it is about.
  std::string Where;
  /// If not, a wrong value beside it is another bug's.
  bool CanSpoilValues = true;
};

void fields(auto &Visit, Violation &V) {
  Visit(V.Pass, V.Rule, V.Circumstances, V.Where, V.CanSpoilValues);
}

} // namespace lanesmith
