#include "device/launch/Outcome.h"

#include <algorithm>

namespace lanesmith {

Verdict verdictOf(const std::vector<Problem> &Problems) {
  Verdict First = Verdict::Pass;
  for (const Problem &P : Problems)
    First = std::min(First, P.Kind);
  return First;
}

} // namespace lanesmith
