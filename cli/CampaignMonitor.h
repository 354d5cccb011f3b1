#pragma once

#include "campaign/Campaign.h"

namespace lanesmith {

/// Keeps one line of progress on a terminal, under the lines that stay, or adds one to a log now
/// and then. It ends the campaign after a signal or when its time is up.
class CampaignMonitor final : public CampaignObserver {
public:
  CampaignMonitor(llvm::raw_ostream &Err, std::chrono::milliseconds Time)
      : Err(Err), End(deadlineAfter(Time)) {}
  ~CampaignMonitor() override { clearLine(); }

  bool isOutOfTime() const { return hasPassed(End); }

  bool shouldStop(const Tally &SoFar, bool Reducing) override;
  void met(const Finding &F, llvm::StringRef Where) override;
  void fixed(const Finding &F) override;
  void notJudged(uint64_t Index, const Judgement &Why) override;

private:
  llvm::raw_ostream &clearLine() { return Err << (Err.is_displayed() ? "\r\x1b[K" : ""); }

  llvm::raw_ostream &Err;
  Deadline End, NextDraw;
  Stopwatch Watch;
  double NextLogSecond = 5;
  std::optional<uint64_t> ProgramsAtStart;
  uint64_t NotJudged = 0;
};

} // namespace lanesmith
