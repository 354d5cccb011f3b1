#include "device/launch/Outcome.h"

#include <algorithm>
#include <tuple>

namespace lanesmith {

bool RaceSite::isOfOneStore() const {
  // A thread's asynchronous store can race with its own next one.
  const bool OneThread =
      std::tie(First.Cta, First.Warp, First.Lane) == std::tie(Second.Cta, Second.Warp, Second.Lane);
  return First.Writes && Second.Writes && !OneThread &&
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
