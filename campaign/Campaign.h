#pragma once

#include "campaign/ProgramStream.h"
#include "campaign/Tally.h"
#include "corpus/Grouping.h"
#include "corpus/Store.h"

namespace lanesmith {

/// How a campaign's owner follows it, and ends it.
struct CampaignObserver {
  virtual ~CampaignObserver() = default;

  /// Asked often, also while a failure is being reduced.
  virtual bool shouldStop(const Tally &SoFar, bool Reducing) = 0;
  virtual void newFinding(int64_t Id, llvm::StringRef Title, uint64_t Index) = 0;
  /// A program that was neither a pass nor a failure.
  virtual void notJudged(uint64_t Index, const Judgement &Why) = 0;
};

/// Judges a stream of programs, and reduces and logs those that fail.
class Campaign {
public:
  Campaign(ProgramSource &Programs, Store &Db, int64_t Id, CampaignObserver &Observer)
      : Programs(Programs), Db(Db), Id(Id), Observer(Observer) {}

  llvm::Expected<Tally> run();

private:
  llvm::Error logFailure(uint64_t Index, const Ruling &Failure);

  ProgramSource &Programs;
  Store &Db;
  int64_t Id;
  CampaignObserver &Observer;
  Tally Counts;
  Grouping Groups;
  llvm::DenseSet<int64_t> Announced;
};

} // namespace lanesmith
