#pragma once

#include "store/Sqlite.h"

namespace lanesmith {

inline constexpr uint32_t SchemaVersion = 3;

enum class Access {
  /// An empty database is made if there is none.
  Create,
  Update,
  /// The file stays as it is, and one of the older schema is migrated in memory.
  Read,
};

/// Opens a database at the present schema. One of schema 2 is first copied to PATH.v2.bak and then
/// migrated. A file that is not lanesmith's, or is from a newer release, is refused untouched.
llvm::Expected<Sqlite> openDatabase(llvm::StringRef Path, Access Wanted);

/// The tables and views of an empty database.
void createTables(Sqlite &Db);

/// In Migration.cpp. Inside a transaction, it turns schema 2 into the present one.
void migrateFromSchema2(Sqlite &Db);

} // namespace lanesmith
