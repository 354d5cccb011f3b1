#include "device/launch/Outcome.h"

#include <algorithm>
#include <tuple>

namespace lanesmith {

bool RaceSite::isWithinThread() const {
  return std::tie(First.Cta, First.Warp, First.Lane) ==
         std::tie(Second.Cta, Second.Warp, Second.Lane);
}

bool RaceSite::isOfOneStore() const {
  return First.Writes && Second.Writes && !isWithinThread() &&
         std::ranges::equal(First.Stack, Second.Stack, {}, &StackFrame::Line, &StackFrame::Line);
}

Verdict verdictOf(const std::vector<Problem> &Problems) {
  Verdict First = Verdict::Pass;
  for (const Problem &P : Problems)
    First = std::min(First, P.Kind);
  return First;
}

bool Outcome::isApproximate(size_t Buffer, uint64_t Offset, uint64_t Size) const {
  if (Buffer >= Approximate.size() || Approximate[Buffer].empty())
    return false;
  const uint8_t *First = Approximate[Buffer].data() + Offset;
  return std::any_of(First, First + Size, [](uint8_t Mask) { return Mask != 0; });
}

} // namespace lanesmith
