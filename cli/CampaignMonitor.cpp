#include "cli/CampaignMonitor.h"

#include "cli/Interrupt.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"

namespace lanesmith {

bool CampaignMonitor::shouldStop(const Tally &SoFar, bool Reducing) {
  ProgramsAtStart = ProgramsAtStart.value_or(SoFar.Programs);
  auto Line = [&] {
    return llvm::formatv("{0:f0} s  {1} programs  {2:f0}/s  {3}{4}", Watch.seconds(),
                         SoFar.Programs, (SoFar.Programs - *ProgramsAtStart) / Watch.seconds(),
                         VerdictTally(SoFar.Verdicts).describe(), Reducing ? "  reducing" : "")
        .str();
  };
  if (Err.is_displayed() && hasPassed(NextDraw)) {
    NextDraw = deadlineAfter(std::chrono::milliseconds(200));
    // With wrapping off, a narrow terminal cuts the line instead of scrolling.
    clearLine() << "\x1b[?7l" << Line() << "\x1b[?7h";
  } else if (!Err.is_displayed() && Watch.seconds() >= NextLogSecond) {
    constexpr double LongestPause = 60;
    NextLogSecond = Watch.seconds() + std::min(Watch.seconds(), LongestPause);
    (Err << Line() << "\n").flush();
  }
  return wasInterrupted() || isOutOfTime();
}

void CampaignMonitor::met(const Finding &F, llvm::StringRef Where) {
  clearLine() << llvm::formatv("{0}: finding {1}, {2}{3}\n", forOneLine(Where), F.Id,
                               F.State == Status::New ? "" : statusName(F.State).str() + ", ",
                               forOneLine(F.Title));
}

void CampaignMonitor::fixed(const Finding &F) {
  clearLine() << llvm::formatv("replay: finding {0} is fixed\n", F.Id);
}

void CampaignMonitor::notJudged(uint64_t Index, const Judgement &Why) {
  constexpr unsigned MostShown = 5;
  // A refusal is documented behaviour, and the summary counts those.
  if (Why.verdict() != Verdict::Refused && NotJudged++ < MostShown)
    printVerdict(clearLine(), "program " + std::to_string(Index), Why.Problems);
}

} // namespace lanesmith
