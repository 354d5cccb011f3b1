#include "store/Schema.h"

#include "store/Tables.h"
#include "support/Output.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <thread>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace lanesmith {

static constexpr StringRef ApplicationId = "LANE";
static constexpr uint32_t OldestSchema = 2;

// Besides the record of Tables.cpp, a database has the numbers that it gave to campaigns and
// findings, what Derivation.cpp makes of the record, and views of both.
static constexpr const char *Derived = R"sql(
CREATE INDEX runs_by_build ON runs (build, first_turn);
CREATE INDEX hits_by_failure ON hits (failure);
CREATE INDEX reductions_by_cause ON reductions (cause);
CREATE INDEX waiting_failures ON failures (failure) WHERE fate = 0;

CREATE TABLE campaign_numbers (
  number INTEGER PRIMARY KEY, campaign INTEGER NOT NULL UNIQUE, turn_here INTEGER);
CREATE TABLE findings (
  id INTEGER PRIMARY KEY AUTOINCREMENT, target TEXT NOT NULL, key TEXT, title TEXT, traits TEXT,
  status TEXT, reduction INTEGER, note TEXT, link TEXT, pass TEXT);
CREATE TABLE former_findings (id INTEGER PRIMARY KEY, cause INTEGER NOT NULL);
CREATE TABLE members (cause INTEGER PRIMARY KEY, finding INTEGER NOT NULL REFERENCES findings);
CREATE INDEX members_by_finding ON members (finding);
CREATE TABLE events (
  finding INTEGER NOT NULL REFERENCES findings, time TEXT NOT NULL, kind TEXT NOT NULL,
  text TEXT NOT NULL, campaign INTEGER REFERENCES campaign_numbers);
CREATE INDEX events_by_finding ON events (finding);

CREATE VIEW campaigns AS
SELECT number AS id, campaign AS uid, seed, shard, shards, target, compiler_version, compiler_build,
  target_options, generator, placement, settings, version, ptxas, gpu, routes, started, updated,
  finished, tally
FROM campaign_numbers JOIN runs ON runs.id = campaign;
CREATE VIEW verdicts AS
SELECT number AS campaign, verdict, sum(programs) AS programs
FROM ranges JOIN campaign_numbers USING (campaign) GROUP BY number, verdict;
CREATE VIEW keys AS SELECT target, key, finding FROM members JOIN causes ON id = cause;
CREATE VIEW symptoms AS SELECT DISTINCT finding, symptom FROM members JOIN cause_symptoms USING (cause);
CREATE VIEW sightings AS
SELECT finding, number AS campaign,
  sum(unnamed_hits) + (SELECT count(DISTINCT failure) FROM members AS o CROSS JOIN hits USING (cause)
                       WHERE o.finding = m.finding AND campaign = meetings.campaign) AS hits,
  min(first_second) AS first_second, min(first_seen) AS first_seen, max(last_seen) AS last_seen,
  nullif(max(known_case), '') AS known_case
FROM members AS m CROSS JOIN meetings USING (cause) JOIN campaign_numbers USING (campaign)
GROUP BY finding, number;
CREATE VIEW cases AS
SELECT f.id AS finding, number AS campaign, program, origin, original, reduced, minimal, verdict,
  ops, calls, evidence, blame, problems
FROM findings AS f JOIN reductions AS v ON v.id = reduction JOIN campaign_numbers USING (campaign);
CREATE VIEW files AS
SELECT id AS finding, name, executable, contents FROM findings JOIN reduction_files USING (reduction);
CREATE VIEW pending AS
SELECT min(number) AS campaign, program, verdict, symptom, origin, original
FROM failures JOIN campaign_numbers USING (campaign) WHERE fate = 0 GROUP BY failure;

CREATE VIEW finding_list AS
SELECT f.id, status, target, f.title, verdict,
  (SELECT coalesce(sum(unnamed_hits), 0) FROM members JOIN meetings USING (cause) WHERE finding = f.id)
  + (SELECT count(DISTINCT failure) FROM members JOIN hits USING (cause) WHERE finding = f.id) AS hits,
  ops, calls,
  (SELECT min(first_seen) FROM members JOIN meetings USING (cause) WHERE finding = f.id) AS first_seen,
  (SELECT max(last_seen) FROM members JOIN meetings USING (cause) WHERE finding = f.id) AS last_seen,
  note, link
FROM findings AS f JOIN reductions AS v ON v.id = reduction;
CREATE VIEW campaign_list AS
SELECT c.id, started, target, compiler_version, compiler_build, seed, shard, shards, finished,
  (SELECT coalesce(sum(programs), 0) FROM ranges WHERE campaign = uid) AS programs,
  (SELECT coalesce(sum(programs), 0) FROM ranges
   WHERE campaign = uid AND verdict NOT IN ('pass', 'compiled', 'refused', 'unsupported')) AS failures,
  (SELECT count(DISTINCT finding) FROM members CROSS JOIN meetings USING (cause)
   WHERE campaign = uid) AS findings
FROM campaigns AS c;
)sql";

void createTables(Sqlite &Db) {
  for (const record::Table *T : record::allTables())
    Db.runScript(T->Create.c_str());
  Db.runScript(Derived);
  Db.runScript(llvm::formatv("PRAGMA application_id = {0}; PRAGMA user_version = {1}",
                             llvm::support::endian::read32be(ApplicationId.data()), SchemaVersion)
                   .str()
                   .c_str());
}

/// Reads the header as plain bytes: SQLite may write to a file that it only opens, to recover it.
static llvm::Error checkOwnership(StringRef Path, bool MayCreate) {
  constexpr size_t HeaderBytes = 100, VersionAt = 60, ApplicationAt = 68;
  auto Fail = [&](const llvm::Twine &Cause) {
    return llvm::createStringError(Path + ": " + Cause);
  };
  if (Path.empty())
    return llvm::createStringError("the path of the database is empty");
  fs::file_status Status;
  if (std::error_code Code = fs::status(Path, Status)) {
    if (!MayCreate || Code != std::errc::no_such_file_or_directory)
      return Fail(Code.message());
    return fs::is_symlink_file(Path) ? Fail("this link leads nowhere") : llvm::Error::success();
  }
  if (!is_regular_file(Status))
    return Fail("not a regular file, so not a lanesmith database");
  if (MayCreate && Status.getSize() == 0)
    return llvm::Error::success();
  auto File = llvm::MemoryBuffer::getFileSlice(Path, HeaderBytes, 0, /*IsVolatile=*/true);
  if (!File)
    return Fail(File.getError().message());
  StringRef Header = (*File)->getBuffer();
  if (!Header.starts_with("SQLite format 3") || Header.substr(ApplicationAt, 4) != ApplicationId)
    return Fail("not a lanesmith database; it was left untouched");
  if (uint32_t Version = llvm::support::endian::read32be(Header.data() + VersionAt);
      Version < OldestSchema || Version > SchemaVersion)
    return Fail(
        llvm::formatv("this lanesmith reads schemas {0} to {1}, found {2}; it was left untouched",
                      OldestSchema, SchemaVersion, Version));
  return llvm::Error::success();
}

/// It also makes SQLite undo a write that was cut short.
static llvm::Expected<int64_t> versionOf(Sqlite &Db, StringRef Path) {
  int64_t Version = 0;
  if (llvm::Error Failure = Db.read([&] {
        Db.run("SELECT count(*) FROM sqlite_schema");
        Version = Db.integer("PRAGMA user_version");
        // SQLite notices a missing page, but reads zeros for the missing end of one. While there is
        // a log, that holds the rest.
        constexpr uint64_t SmallestPage = 512;
        if (uint64_t Size = 0;
            !fs::file_size(Path, Size) && Size % SmallestPage && !fs::exists(Path + "-wal"))
          Db.fail("the database is truncated; it was left untouched");
      }))
    return Failure;
  return Version;
}

/// A campaign of schema 2 that was killed leaves its database with a write-ahead log. That keeps
/// recent writes out of the file itself, and is unsafe on a network disk.
static llvm::Error foldLogIntoFile(Sqlite &Db) {
  // This statement does not wait for a lock by itself.
  constexpr std::chrono::milliseconds Pause{100};
  for (auto Left = Sqlite::DefaultLockWait;; Left -= Pause) {
    llvm::Error Failure = Db.attempt([&] { Db.runScript("PRAGMA journal_mode = DELETE"); });
    if (!Db.wasLocked() || Left < Pause)
      return Failure;
    llvm::consumeError(std::move(Failure));
    std::this_thread::sleep_for(Pause);
  }
}

static llvm::Error migrateInPlace(Sqlite &Db, StringRef Path) {
  if (llvm::Error Failure = foldLogIntoFile(Db))
    return Failure;
  std::string Backup;
  llvm::Error Failure = Db.write([&] {
    // Another process may have been here first.
    if (Db.integer("PRAGMA user_version") != OldestSchema)
      return;
    Backup = unusedPath(Path + ".v2.bak");
    Db.fail(writeFile(Backup, Db.serialize()));
    migrateFromSchema2(Db);
  });
  if (Failure && !Backup.empty())
    std::ignore = fs::remove(Backup);
  return Failure;
}

static llvm::Expected<Sqlite> migrateInMemory(Sqlite &Db) {
  llvm::Expected<Sqlite> Copy = Db.copyInMemory();
  if (!Copy)
    return Copy;
  if (llvm::Error Failure = Copy->write([&] { migrateFromSchema2(*Copy); }))
    return Failure;
  if (llvm::Error Failure = Copy->attempt([&] { Copy->runScript("PRAGMA query_only = ON"); }))
    return Failure;
  return Copy;
}

llvm::Expected<Sqlite> openDatabase(StringRef Path, Access Wanted) {
  if (llvm::Error Foreign = checkOwnership(Path, Wanted == Access::Create))
    return Foreign;
  llvm::Expected<Sqlite> Db = Sqlite::open(Path, Wanted == Access::Create);
  if (!Db)
    return Db;
  llvm::Expected<int64_t> Version = versionOf(*Db, Path);
  if (!Version)
    return Version.takeError();
  if (*Version == SchemaVersion)
    return Db;
  if (*Version == OldestSchema && (Wanted == Access::Read || Db->isReadOnly()))
    return migrateInMemory(*Db);
  auto CreateUnlessMade = [&] {
    if (Db->integer("PRAGMA user_version") == 0)
      createTables(*Db);
  };
  if (llvm::Error Failure =
          *Version == OldestSchema ? migrateInPlace(*Db, Path) : Db->write(CreateUnlessMade))
    return Failure;
  return Db;
}

} // namespace lanesmith
