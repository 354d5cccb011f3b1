#include "corpus/Schema.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using llvm::StringRef;

namespace lanesmith {

static constexpr StringRef ApplicationId = "LANE";

static constexpr const char *Tables = R"sql(
CREATE TABLE campaigns (
  id INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, merged INTEGER NOT NULL DEFAULT 0,
  seed TEXT NOT NULL, shard INTEGER NOT NULL, shards INTEGER NOT NULL,
  target TEXT NOT NULL, compiler_version TEXT NOT NULL, compiler_build TEXT NOT NULL,
  target_options TEXT NOT NULL, generator TEXT NOT NULL, placement TEXT NOT NULL,
  settings TEXT NOT NULL, version TEXT NOT NULL, ptxas TEXT NOT NULL, gpu TEXT NOT NULL,
  routes TEXT NOT NULL, started TEXT NOT NULL, updated TEXT NOT NULL,
  finished INTEGER NOT NULL, revision INTEGER NOT NULL, tally TEXT NOT NULL);
CREATE TABLE verdicts (
  campaign INTEGER NOT NULL REFERENCES campaigns, verdict TEXT NOT NULL, programs INTEGER NOT NULL,
  PRIMARY KEY (campaign, verdict));
CREATE TABLE pending (
  campaign INTEGER NOT NULL REFERENCES campaigns, program INTEGER NOT NULL,
  verdict TEXT NOT NULL, origin TEXT NOT NULL, original TEXT, PRIMARY KEY (campaign, program));
CREATE TABLE findings (
  id INTEGER PRIMARY KEY AUTOINCREMENT, target TEXT NOT NULL, key TEXT NOT NULL,
  title TEXT NOT NULL, traits TEXT NOT NULL);
CREATE TABLE keys (
  target TEXT NOT NULL, key TEXT NOT NULL, finding INTEGER NOT NULL REFERENCES findings,
  PRIMARY KEY (target, key));
CREATE INDEX keys_by_finding ON keys (finding);
CREATE TABLE symptoms (
  finding INTEGER NOT NULL REFERENCES findings, symptom TEXT NOT NULL,
  PRIMARY KEY (finding, symptom));
CREATE TABLE sightings (
  finding INTEGER NOT NULL REFERENCES findings, campaign INTEGER NOT NULL REFERENCES campaigns,
  hits INTEGER NOT NULL, first_second REAL NOT NULL, first_seen TEXT NOT NULL,
  last_seen TEXT NOT NULL, PRIMARY KEY (finding, campaign));
CREATE INDEX sightings_by_campaign ON sightings (campaign);
CREATE TABLE events (
  finding INTEGER NOT NULL REFERENCES findings, time TEXT NOT NULL, kind TEXT NOT NULL,
  text TEXT NOT NULL, campaign INTEGER REFERENCES campaigns, UNIQUE (finding, time, kind, text));
CREATE TABLE cases (
  finding INTEGER PRIMARY KEY REFERENCES findings, campaign INTEGER NOT NULL REFERENCES campaigns,
  program INTEGER NOT NULL, origin TEXT NOT NULL, original TEXT NOT NULL, reduced TEXT NOT NULL,
  minimal INTEGER NOT NULL, verdict TEXT NOT NULL, ops INTEGER NOT NULL, calls INTEGER NOT NULL,
  evidence TEXT NOT NULL, blame TEXT NOT NULL, problems TEXT NOT NULL, passes_on TEXT NOT NULL);
CREATE TABLE files (
  finding INTEGER NOT NULL REFERENCES findings, name TEXT NOT NULL, executable INTEGER NOT NULL,
  contents BLOB NOT NULL, PRIMARY KEY (finding, name));

CREATE VIEW finding_list AS
SELECT f.id,
  coalesce((SELECT kind FROM events WHERE finding = f.id AND kind NOT IN ('note', 'link')
            ORDER BY time DESC, rowid DESC LIMIT 1), 'new') AS status,
  f.target, title, verdict,
  (SELECT coalesce(sum(hits), 0) FROM sightings WHERE finding = f.id) AS hits, ops, calls,
  (SELECT min(first_seen) FROM sightings WHERE finding = f.id) AS first_seen,
  (SELECT max(last_seen) FROM sightings WHERE finding = f.id) AS last_seen,
  (SELECT text FROM events WHERE finding = f.id AND kind = 'note'
   ORDER BY time DESC, rowid DESC LIMIT 1) AS note,
  (SELECT text FROM events WHERE finding = f.id AND kind = 'link'
   ORDER BY time DESC, rowid DESC LIMIT 1) AS link
FROM findings AS f JOIN cases ON finding = f.id;
CREATE VIEW campaign_list AS
SELECT c.id, started, target, compiler_version, compiler_build, seed, shard, shards, finished,
  (SELECT coalesce(sum(programs), 0) FROM verdicts WHERE campaign = c.id) AS programs,
  (SELECT coalesce(sum(programs), 0) FROM verdicts
   WHERE campaign = c.id AND verdict NOT IN ('pass', 'refused', 'unsupported')) AS failures,
  (SELECT count(*) FROM sightings WHERE campaign = c.id) AS findings
FROM campaigns AS c;
)sql";

// Schema 1 grouped by title and knew only the reference compiler. Each finding keeps its id and its
// smallest case, which the next campaign reduces further. The others wait as pending failures.
static constexpr const char *SetAside1 = R"sql(
ALTER TABLE campaigns RENAME TO campaigns1; ALTER TABLE verdicts RENAME TO verdicts1;
ALTER TABLE findings RENAME TO findings1; ALTER TABLE cases RENAME TO cases1;
)sql";
static constexpr const char *CopyFrom1 = R"sql(
INSERT INTO campaigns
SELECT id, started || ' ' || seed || ' ' || id, 0, seed, 0, 1, 'reference', '', '', target,
  generator, placement, '', version, ptxas, gpu, '', started, started, 1, 1, '{}' FROM campaigns1;
INSERT INTO verdicts SELECT * FROM verdicts1;
INSERT INTO findings SELECT id, 'reference', 'unreduced ' || target || ' ' || title, title, ''
FROM findings1;
INSERT INTO keys SELECT target, key, id FROM findings;
INSERT INTO sightings SELECT finding, campaign, count(*), 0, started, started
FROM hits JOIN campaigns ON id = campaign GROUP BY finding, campaign;
CREATE TEMP VIEW ranked AS
SELECT c.*, row_number() OVER (PARTITION BY finding ORDER BY ops, c.id) AS place,
  'lanesmith gen --seed ' || seed || ' --index ' || program || ' ' || generator AS origin
FROM cases1 AS c JOIN campaigns1 ON campaigns1.id = campaign;
INSERT INTO cases SELECT finding, campaign, program, origin, original, reduced, 0, verdict, ops,
  calls, evidence, '', '[]', '' FROM ranked WHERE place = 1;
INSERT INTO files SELECT finding, 'kernel.ptx', 0, ptx FROM ranked WHERE place = 1 AND ptx != '';
INSERT INTO pending SELECT campaign, program, verdict, origin, original FROM ranked WHERE place > 1;
DROP VIEW ranked; DROP TABLE hits; DROP TABLE cases1; DROP TABLE findings1; DROP TABLE verdicts1;
DROP TABLE campaigns1;
)sql";

/// Reads the header as plain bytes: SQLite may write to a file that it only opens, to recover it.
static llvm::Error checkOwnership(StringRef Path, bool MayCreate) {
  constexpr size_t HeaderBytes = 100, VersionAt = 60, ApplicationAt = 68;
  auto Fail = [&](const llvm::Twine &Cause) {
    return llvm::createStringError(Path + ": " + Cause);
  };
  llvm::sys::fs::file_status Status;
  if (std::error_code Code = llvm::sys::fs::status(Path, Status))
    return MayCreate && Code == std::errc::no_such_file_or_directory ? llvm::Error::success()
                                                                     : Fail(Code.message());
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
      Version == 0 || Version > SchemaVersion)
    return Fail(
        llvm::formatv("this lanesmith reads schemas 1 to {0}, found {1}; it was left untouched",
                      SchemaVersion, Version));
  return llvm::Error::success();
}

static void bringUpToDate(Sqlite &Db) {
  // Another process may have been here first.
  int64_t Version = Db.integer("PRAGMA user_version");
  if (Version == SchemaVersion)
    return;
  if (Version == 1)
    Db.runScript(SetAside1);
  Db.runScript(Tables);
  if (Version == 1)
    Db.runScript(CopyFrom1);
  Db.runScript(llvm::formatv("PRAGMA application_id = {0}; PRAGMA user_version = {1}",
                             llvm::support::endian::read32be(ApplicationId.data()), SchemaVersion)
                   .str()
                   .c_str());
}

llvm::Expected<Sqlite> openDatabase(StringRef Path, bool MayCreate) {
  if (llvm::Error Foreign = checkOwnership(Path, MayCreate))
    return Foreign;
  llvm::Expected<Sqlite> Db = Sqlite::open(Path, MayCreate);
  if (!Db)
    return Db;
  int64_t Version = 0;
  // Read before any write. This also makes SQLite undo a write that was cut short.
  if (llvm::Error Failure = Db->read([&] {
        Db->run("SELECT count(*) FROM sqlite_schema");
        Version = Db->integer("PRAGMA user_version");
        // SQLite notices a missing page, but reads zeros for the missing end of one. While there is
        // a log, that holds the rest.
        constexpr uint64_t SmallestPage = 512;
        if (uint64_t Size = 0; !llvm::sys::fs::file_size(Path, Size) && Size % SmallestPage &&
                               !llvm::sys::fs::exists(Path + "-wal"))
          Db->fail("the database is truncated; it was left untouched");
      }))
    return Failure;
  if (Version == SchemaVersion)
    return Db;
  if (Version != 0)
    if (llvm::Error Failure = Db->copyTo(llvm::formatv("{0}.v{1}.bak", Path, Version).str()))
      return Failure;
  if (llvm::Error Failure = Db->write([&] { bringUpToDate(*Db); }))
    return Failure;
  return Db;
}

} // namespace lanesmith
