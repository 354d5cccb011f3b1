#pragma once

#include "corpus/Sqlite.h"

namespace lanesmith {

inline constexpr uint32_t SchemaVersion = 2;

/// The time, as the database writes it.
#define LANESMITH_SQL_NOW "strftime('%Y-%m-%dT%H:%M:%fZ', 'now')"

/// Opens a database at the present schema. An older one is first copied to PATH.vN.bak and then
/// migrated. A file that is not lanesmith's, or is from a newer release, is refused untouched.
llvm::Expected<Sqlite> openDatabase(llvm::StringRef Path, bool MayCreate);

} // namespace lanesmith
