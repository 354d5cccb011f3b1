#pragma once

#include "store/Store.h"
#include "tests/process/Scratch.h"

// Campaigns as the store sees them, with no compiler.

namespace lanesmith {

inline Store storeAt(const std::string &Path, Store::Clock Now = Store::systemTime) {
  return valueOf(Store::open(Path, Access::Create, std::move(Now)));
}

inline CampaignRecord begin(Store &Db, CampaignRecord Record) {
  Record.Target = Record.Target.empty() ? "compiler" : Record.Target;
  llvm::cantFail(Db.begin(Record));
  return Record;
}

inline void save(Store &Db, const CampaignRecord &Campaign, const Observations &Seen) {
  if (!valueOf(Db.save(Campaign, Seen)))
    llvm::reportFatalUsageError("the database is locked");
}

/// A failure that was reduced to this key. With `Failure` 0, it was a replayed case.
inline Observations reducedTo(const std::string &Key, int64_t Failure = 0,
                              const std::string &Case = "") {
  Observations Seen{
      .Reduced = ReducedFailure{.Key = Key, .Title = Key, .Case = CaseRecord{.Reduced = Case}}};
  Seen.Met[Key].Failures.assign(Failure != 0, Failure);
  return Seen;
}

} // namespace lanesmith
