#include "corpus/Store.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using llvm::StringRef;

namespace lanesmith {

static constexpr StringRef ApplicationId = "LANE";
static constexpr uint32_t SchemaVersion = 1;

static constexpr const char *Schema = R"sql(
CREATE TABLE campaigns (
  id INTEGER PRIMARY KEY,
  started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
  seed TEXT NOT NULL,
  target TEXT NOT NULL, generator TEXT NOT NULL, placement TEXT NOT NULL,
  version TEXT NOT NULL, ptxas TEXT NOT NULL, gpu TEXT NOT NULL);
CREATE TABLE verdicts (
  campaign INTEGER NOT NULL REFERENCES campaigns, verdict TEXT NOT NULL, programs INTEGER NOT NULL,
  PRIMARY KEY (campaign, verdict));
CREATE TABLE findings (
  id INTEGER PRIMARY KEY, target TEXT NOT NULL, title TEXT NOT NULL, UNIQUE (target, title));
CREATE TABLE hits (
  campaign INTEGER NOT NULL REFERENCES campaigns, program INTEGER NOT NULL,
  finding INTEGER NOT NULL REFERENCES findings, verdict TEXT NOT NULL,
  PRIMARY KEY (campaign, program));
CREATE INDEX hits_by_finding ON hits (finding, campaign);
CREATE TABLE cases (
  id INTEGER PRIMARY KEY, finding INTEGER NOT NULL REFERENCES findings,
  campaign INTEGER NOT NULL REFERENCES campaigns, program INTEGER NOT NULL, verdict TEXT NOT NULL,
  original TEXT NOT NULL, reduced TEXT NOT NULL, evidence TEXT NOT NULL, ptx TEXT NOT NULL,
  ops INTEGER NOT NULL, calls INTEGER NOT NULL);
CREATE INDEX cases_by_finding ON cases (finding, ops);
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
      Version != SchemaVersion)
    return Fail(llvm::formatv("this lanesmith reads schema {0}, found {1}; it was left untouched",
                              SchemaVersion, Version));
  return llvm::Error::success();
}

static llvm::Error createSchema(Sqlite &Db) {
  llvm::Expected<int64_t> Version = Db.integer("PRAGMA user_version");
  if (!Version || *Version != 0)
    return Version.takeError();
  return Db.runScript(llvm::formatv("PRAGMA application_id = {0}; PRAGMA user_version = {1}; {2}",
                                    llvm::support::endian::read32be(ApplicationId.data()),
                                    SchemaVersion, Schema)
                          .str()
                          .c_str());
}

llvm::Expected<Store> Store::open(StringRef Path, bool MayCreate) {
  if (llvm::Error Foreign = checkOwnership(Path, MayCreate))
    return Foreign;
  llvm::Expected<Sqlite> Db = Sqlite::open(Path, MayCreate);
  if (!Db)
    return Db.takeError();
  // Read before any write. This also makes SQLite undo a write that was cut short.
  llvm::Expected<int64_t> Tables = Db->integer("SELECT count(*) FROM sqlite_schema");
  if (!Tables)
    return Tables.takeError();
  // SQLite notices a missing page, but reads zeros for the missing end of one.
  constexpr uint64_t SmallestPage = 512;
  if (uint64_t Size = 0; !llvm::sys::fs::file_size(Path, Size) && Size % SmallestPage)
    return llvm::createStringError(Path + ": the database is truncated; it was left untouched");
  if (MayCreate && *Tables == 0)
    if (llvm::Error Failure = Db->transaction([&] { return createSchema(*Db); }))
      return Failure;
  return Store(std::move(*Db));
}

llvm::Expected<int64_t> Store::beginCampaign(const CampaignRecord &C) {
  return Db.integer(
      "INSERT INTO campaigns (seed, target, generator, placement, version, ptxas, gpu)"
      " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
      {std::to_string(C.Seed), C.Target, C.Generator, C.Placement, C.Version, C.PtxasVersion,
       C.Gpu});
}

llvm::Error Store::recordVerdicts(int64_t Campaign, llvm::ArrayRef<uint64_t> CountByVerdict) {
  return Db.transaction([&]() -> llvm::Error {
    for (auto [Kind, Count] : llvm::enumerate(CountByVerdict))
      if (Count)
        if (llvm::Error Failure = Db.run(
                "INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)",
                {Campaign, verdictName(static_cast<Verdict>(Kind)), static_cast<int64_t>(Count)}))
          return Failure;
    return llvm::Error::success();
  });
}

llvm::Error Store::addHit(int64_t Campaign, int64_t FindingId, uint64_t Index, Verdict Kind) {
  return Db.run("INSERT INTO hits VALUES (?, ?, ?, ?)",
                {Campaign, static_cast<int64_t>(Index), FindingId, verdictName(Kind)});
}

llvm::Expected<int64_t> Store::addCase(int64_t Campaign, StringRef Title, const CaseRecord &Case) {
  int64_t Id = 0;
  if (llvm::Error Failure = Db.transaction([&]() -> llvm::Error {
        if (llvm::Error Failure =
                Db.integer("INSERT INTO findings (target, title) SELECT target, ? FROM campaigns "
                           "WHERE id = ?"
                           " ON CONFLICT DO UPDATE SET title = title RETURNING id",
                           {Title, Campaign})
                    .moveInto(Id))
          return Failure;
        if (llvm::Error Failure = addHit(Campaign, Id, Case.Index, Case.Kind))
          return Failure;
        return Db.run("INSERT INTO cases VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      {Id, Campaign, static_cast<int64_t>(Case.Index), verdictName(Case.Kind),
                       Case.Original, Case.Reduced, Case.Evidence, Case.Ptx, int64_t{Case.Ops},
                       int64_t{Case.Calls}});
      }))
    return Failure;
  return Id;
}

llvm::Expected<std::vector<Finding>> Store::select(int64_t Id, int64_t Campaign) {
  std::vector<Finding> Found;
  if (llvm::Error Failure = Db.run(
          R"sql(
SELECT f.id, title, (SELECT count(*) FROM hits WHERE finding = f.id AND ?2 IN (0, campaign)) AS met,
       program, verdict, original, reduced, evidence, ptx, ops, calls,
       seed, f.target, generator, placement, version, ptxas, gpu
FROM findings AS f
JOIN cases AS c ON c.id = (SELECT id FROM cases WHERE finding = f.id ORDER BY ops, id LIMIT 1)
JOIN campaigns ON campaigns.id = c.campaign
WHERE ?1 IN (0, f.id) AND met > 0 ORDER BY f.id)sql",
          {Id, Campaign}, [&](Sqlite::Row R) {
            auto Count = [&] { return static_cast<uint64_t>(R.integer()); };
            // A braced list is evaluated in order.
            Found.push_back({R.integer(),
                             R.text(),
                             Count(),
                             {Count(), parseVerdict(R.text()).value_or(Verdict::Unsupported),
                              R.text(), R.text(), R.text(), R.text(),
                              static_cast<unsigned>(Count()), static_cast<unsigned>(Count())},
                             {std::strtoull(R.text().c_str(), nullptr, 10), R.text(), R.text(),
                              R.text(), R.text(), R.text(), R.text()}});
          }))
    return Failure;
  return Found;
}

llvm::Expected<std::optional<Finding>> Store::finding(int64_t Id) {
  llvm::Expected<std::vector<Finding>> Found = select(Id, 0);
  if (!Found)
    return Found.takeError();
  return Found->empty() ? std::nullopt : std::optional(std::move(Found->front()));
}

} // namespace lanesmith
