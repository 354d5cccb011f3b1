#include "campaign/Ledger.h"

namespace lanesmith {

const Finding *Ledger::withKey(llvm::StringRef Key) const {
  auto Found = std::ranges::find(Findings, Key.str(), &Finding::Key);
  return Found == Findings.end() ? nullptr : &*Found;
}

const Finding &Ledger::withId(int64_t FindingId) const {
  return *std::ranges::find(Findings, FindingId, &Finding::Id);
}

llvm::Error Ledger::reload() {
  if (llvm::Error Failure = Db.findings(Record.Target).moveInto(Findings))
    return Failure;
  HitsSoFar.clear();
  for (const Finding &F : Findings)
    if (const Sighting *Own = F.sightingIn(Record.Id))
      HitsSoFar[F.Id] = Own->Hits;
  for (auto [FindingId, Met] : Unsaved.Sightings)
    HitsSoFar[FindingId] += Met.Hits;
  return llvm::Error::success();
}

uint64_t Ledger::meet(int64_t FindingId, uint64_t Hits) {
  Unsaved.Sightings.try_emplace(FindingId, Checkpoint::Met{0, seconds()}).first->second.Hits +=
      Hits;
  return HitsSoFar[FindingId] += Hits;
}

void Ledger::release(const PendingFailure &Failure) {
  Unsaved.Resolved.emplace_back(Failure.Campaign, Failure.Index);
}

void Ledger::prepareSave() {
  Counts.advanceTo(seconds());
  Counts.storeIn(Record);
  IsBroken = true;
}

llvm::Error Ledger::save() {
  prepareSave();
  if (llvm::Error Failure = Db.save(Record, Unsaved))
    return Failure;
  Unsaved = {};
  IsBroken = false;
  return llvm::Error::success();
}

llvm::Error Ledger::saveIfDue() {
  constexpr double Interval = 0.5;
  return seconds() - Counts.WallSeconds < Interval ? llvm::Error::success() : save();
}

llvm::Expected<int64_t> Ledger::deposit(Deposit Reduced) {
  prepareSave();
  Reduced.Sighting.FirstSecond = seconds();
  llvm::Expected<int64_t> Id = Db.save(Record, Unsaved, Reduced);
  if (!Id)
    return Id;
  Unsaved = {};
  IsBroken = false;
  if (llvm::Error Failure = reload())
    return Failure;
  return Id;
}

llvm::Error Ledger::markFixed(int64_t FindingId) {
  Event Fixed{
      .Kind = statusName(Status::Fixed).str(), .Text = Record.CompilerBuild, .Campaign = Record.Id};
  if (llvm::Error Failure = Db.addEvents(FindingId, Fixed))
    return Failure;
  return reload();
}

} // namespace lanesmith
