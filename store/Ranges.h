#pragma once

#include "device/launch/Verdict.h"
#include "store/Sqlite.h"

// Which programs of a campaign got which verdict, as ranges of their positions in the shard. Each
// position counts once. Steering can put another program there in another copy of the campaign,
// and then the verdict that takes precedence stays.

namespace lanesmith::record {

/// The block of a campaign from schema 2, which counted programs and did not say which.
inline constexpr int64_t UnplacedBlock = -1;

void addVerdicts(Sqlite &Db, int64_t Campaign, uint64_t FirstPosition,
                 llvm::ArrayRef<Verdict> Verdicts);

/// Adds all of another database's.
void uniteRanges(Sqlite &Db, Sqlite &Other);

} // namespace lanesmith::record
