#include "campaign/guided/Feedback.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using llvm::StringRef;

namespace lanesmith::guided {

static constexpr StringRef PassesLine = "// changed-by:", SignalsLine = "// signals:",
                           TimeLine = "// milliseconds:";

std::optional<Feedback> Feedback::in(StringRef Case) {
  if (!Case.contains(PassesLine))
    return std::nullopt;
  auto WordsAfter = [&](StringRef Start) {
    llvm::SmallVector<StringRef> Words;
    llvm::SplitString(Case.rsplit(Start).second.split('\n').first, Words);
    return Words;
  };
  Feedback Result;
  for (StringRef Word : WordsAfter(PassesLine))
    Result.ChangedBy.push_back(Word.str());
  for (StringRef Word : WordsAfter(SignalsLine))
    if (uint32_t Signal = 0; llvm::to_integer(Word, Signal, 16))
      Result.Rare.push_back(Signal & INT32_MAX);
  for (StringRef Word : WordsAfter(TimeLine))
    llvm::to_integer(Word, Result.Milliseconds, 10);
  return Result;
}

std::string Feedback::comments() const {
  auto Hex = llvm::map_range(
      Rare, [](uint32_t Signal) { return llvm::utohexstr(Signal, /*LowerCase=*/true); });
  return llvm::formatv("{0} {1}\n{2} {3}\n{4} {5}\n", PassesLine, llvm::join(ChangedBy, " "),
                       SignalsLine, llvm::join(Hex, " "), TimeLine, Milliseconds);
}

bool Feedback::suits(llvm::ArrayRef<std::string> Aims) const {
  return Aims.empty() || std::ranges::find_first_of(Aims, ChangedBy) != Aims.end();
}

Feedback Census::add(const Judgement &Seen) {
  // With a few programs for each signal, a merge has some to choose from.
  constexpr size_t RareUpTo = 4, MostSignals = 1000;
  Feedback Result{.Milliseconds = static_cast<uint64_t>(std::lround(1000 * Seen.Seconds.total()))};
  for (const PassRun &Run : Seen.Passes)
    if ((Run.Changed || Run.Failed) && !llvm::is_contained(Result.ChangedBy, Run.Name))
      Result.ChangedBy.push_back(Run.Name);
  // The mutants of a failure would mostly fail alike, and those of a refusal be refused.
  if (!Result.suits(Aims) || !isClean(Seen.verdict()))
    return Result;
  for (const std::vector<uint32_t> &Signals : Seen.Reached.Signals)
    for (uint32_t Signal : Signals)
      if (Result.Rare.size() < MostSignals && ++Programs[Signal] <= RareUpTo)
        Result.Rare.push_back(Signal);
  return Result;
}

} // namespace lanesmith::guided
