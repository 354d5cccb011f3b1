#pragma once

#include "store/Sqlite.h"

#include <set>

// The numbers that one database gives to campaigns and findings. A finding is a set of causes that
// the record joins. Its id may be quoted in a bug report, so it never comes to name another.

namespace lanesmith::record {

/// Adds a key to the record, and returns its name there. `Failure` is the one that an unreduced
/// finding stands for.
int64_t addCause(Sqlite &Db, llvm::StringRef Target, llvm::StringRef Key, int64_t Failure = 0);
int64_t causeId(llvm::StringRef Target, llvm::StringRef Key);

/// 0 if it is in none yet.
int64_t findingOf(Sqlite &Db, int64_t Cause);
/// Does nothing to a cause that is in a finding already.
void addToFinding(Sqlite &Db, int64_t Cause, int64_t FindingId);
/// With `Id` 0, it gets the next.
int64_t addFinding(Sqlite &Db, llvm::StringRef Target, int64_t Id = 0);
int64_t lastFindingId(Sqlite &Db);

/// The cause through which a variant belongs to its finding. Any other cause is its own.
int64_t homeOf(Sqlite &Db, int64_t Cause);
/// The causes of a finding that are no variants, in order.
std::vector<int64_t> homesOf(Sqlite &Db, int64_t FindingId);
/// Moves each variant to the finding of its home.
void placeVariants(Sqlite &Db);

/// Makes one finding of those whose causes are the same. Returns the findings that grew.
std::set<int64_t> joinFindings(Sqlite &Db);

} // namespace lanesmith::record
