#include "campaign/Ledger.h"

using llvm::StringRef;

namespace lanesmith {

Ledger::Ledger(Store &Db, CampaignRecord Begun)
    : Record(std::move(Begun)), Counts(Tally::of(Record)), Db(Db),
      Unsaved{.FirstPosition = Counts.Programs}, Earlier(Counts.WallSeconds) {}

const Finding *Ledger::withKey(StringRef Key) const {
  auto Found =
      llvm::find_if(Findings, [&](const Finding &F) { return llvm::is_contained(F.Keys, Key); });
  return Found == Findings.end() ? nullptr : &*Found;
}

llvm::Error Ledger::reload() {
  if (llvm::Error Failure = Db.findingsFor(Record).moveInto(Findings))
    return Failure;
  HitsSoFar.clear();
  for (const Finding &F : Findings)
    if (const Sighting *Own = F.sightingIn(Record.Id))
      HitsSoFar[F.Id] = Own->Hits;
  for (const auto &[Key, Met] : Unsaved.Met)
    HitsSoFar[withKey(Key)->Id] += Met.Failures.size();
  return llvm::Error::success();
}

void Ledger::count(const JobResult &R, uint64_t Index, StringRef Gpu) {
  Counts.add(R, Index);
  Unsaved.Verdicts.push_back(R.Result.verdict());
  if (R.Result.RanOnGpu)
    Record.Gpu = Gpu;
}

Observations::Meeting &Ledger::meetingWith(StringRef Key, int64_t Failure) {
  Observations::Meeting &Met =
      Unsaved.Met.try_emplace(Key.str(), Observations::Meeting{.FirstSecond = seconds()})
          .first->second;
  if (Failure)
    Met.Failures.push_back(Failure);
  return Met;
}

void Ledger::meet(StringRef Key, int64_t Failure) {
  meetingWith(Key, Failure);
  HitsSoFar[withKey(Key)->Id] += Failure != 0;
}

void Ledger::matchKnownCase(StringRef Key, StringRef Path) {
  std::string &Known = meetingWith(Key, 0).KnownCase;
  Known = Known.empty() ? Path.str() : Known;
}

void Ledger::settle(const PendingFailure &Failure, Fate Became) {
  Unsaved.Settled.emplace_back(Failure.Id, Became);
}

llvm::Expected<bool> Ledger::trySave(std::chrono::milliseconds LockWait) {
  // On a slow disk, saving must still take a small share of the time.
  constexpr double ShortestPause = 0.5, LongestPause = 10, PausePerSecondSaving = 20;
  const double Start = seconds();
  Counts.advanceTo(Start);
  Counts.storeIn(Record);
  llvm::Expected<bool> IsSaved = Db.save(Record, Unsaved, LockWait);
  IsBroken = !IsSaved;
  if (IsSaved && *IsSaved)
    Unsaved = {.FirstPosition = Counts.Programs};
  NextSave = seconds() +
             std::clamp(PausePerSecondSaving * (seconds() - Start), ShortestPause, LongestPause);
  return IsSaved;
}

llvm::Error Ledger::save() {
  for (;;) {
    llvm::Expected<bool> IsSaved = trySave(Sqlite::DefaultLockWait);
    if (!IsSaved || *IsSaved)
      return IsSaved.takeError();
    IsBroken = ShouldStop();
    if (IsBroken)
      return llvm::createStringError(Db.path() + ": another process keeps the database locked");
  }
}

llvm::Error Ledger::saveIfDue() {
  constexpr std::chrono::milliseconds LockWait{100};
  return seconds() < NextSave ? llvm::Error::success() : trySave(LockWait).takeError();
}

llvm::Error Ledger::file(ReducedFailure Reduced, int64_t Failure) {
  meetingWith(Reduced.Key, Failure);
  Unsaved.Reduced = std::move(Reduced);
  if (llvm::Error Unwritten = save())
    return Unwritten;
  return reload();
}

llvm::Error Ledger::pass(StringRef Key) {
  Unsaved.Passed.push_back(Key.str());
  if (llvm::Error Unwritten = save())
    return Unwritten;
  return reload();
}

} // namespace lanesmith
