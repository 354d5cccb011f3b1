#include "campaign/WaitingList.h"

namespace lanesmith {

size_t WaitingList::countAlike(const Waiting &Next) const {
  return llvm::count_if(Failures, [&](const Waiting &Earlier) {
    return Earlier.IsLikeAFinding == Next.IsLikeAFinding &&
           Earlier.Case.Failure.Symptom == Next.Case.Failure.Symptom;
  });
}

bool WaitingList::hasRoomFor(const Waiting &Next) const {
  constexpr size_t AlwaysKept = 10;
  return Failures.size() < MostFailures || countAlike(Next) < AlwaysKept;
}

void WaitingList::add(Waiting Next) {
  // A thousand judgements would take much memory. Only the first few, and the first with a symptom,
  // can become a finding with no reduction.
  constexpr size_t WholeJudgements = 12;
  if (Next.Seen && Failures.size() >= WholeJudgements) {
    if (Next.IsLikeAFinding)
      Next.Seen.reset();
    else if (countAlike(Next))
      std::string().swap(Next.Seen->Ptx);
  }
  const auto Place = Next.IsLikeAFinding ? Failures.end() : Failures.begin();
  Failures.insert(Place, std::move(Next));
}

} // namespace lanesmith
