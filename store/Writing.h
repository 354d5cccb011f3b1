#pragma once

#include "store/Records.h"
#include "store/Sqlite.h"

// The rows that a campaign, a merge and the migration all write.

namespace lanesmith::record {

int64_t lastTurn(Sqlite &Db);
void addRun(Sqlite &Db, const CampaignRecord &Campaign);

/// Returns its id.
int64_t addReduction(Sqlite &Db, int64_t Cause, int64_t Campaign, int64_t Generation,
                     llvm::StringRef Title, llvm::StringRef Traits, const CaseRecord &Case);

/// Adds an event after those that `Follows` names. Two of one kind and `Identity` that follow the
/// same are one. Returns its id, and whether it is new.
std::pair<int64_t, bool> addEvent(Sqlite &Db, int64_t Cause, const Event &E,
                                  std::vector<int64_t> Follows, llvm::StringRef Identity);

void addFailure(Sqlite &Db, const PendingFailure &Failure, Fate Became);
/// A failure that has joined a finding waits no longer, in whichever campaign it came.
void releaseFiledFailures(Sqlite &Db);

/// Publishes every finding of a target, or with none of all.
void publishFindings(Sqlite &Db, llvm::StringRef Target = "");

} // namespace lanesmith::record
