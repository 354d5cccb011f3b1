#include "corpus/Schema.h"
#include "corpus/Store.h"

#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace lanesmith {

// A campaign is the same in two databases if its uid is, and the later revision holds all that the
// earlier does. Only those that are new or later there bring their counts.
static constexpr const char *MergeCampaigns = R"sql(
CREATE TEMP TABLE later AS
SELECT theirs.id AS theirs FROM other.campaigns AS theirs LEFT JOIN main.campaigns AS ours USING (uid)
WHERE theirs.revision > coalesce(ours.revision, -1);
INSERT INTO main.campaigns
SELECT NULL, uid, 1, seed, shard, shards, target, compiler_version, compiler_build, target_options,
  generator, placement, settings, version, ptxas, gpu, routes, started, updated, finished, revision,
  tally FROM other.campaigns WHERE id IN later ORDER BY id
ON CONFLICT (uid) DO UPDATE SET updated = excluded.updated, finished = excluded.finished,
  revision = excluded.revision, tally = excluded.tally;
CREATE TEMP TABLE campaign_map (
  theirs INTEGER PRIMARY KEY, ours INTEGER UNIQUE, is_later INTEGER, is_whole INTEGER);
INSERT INTO campaign_map
SELECT theirs.id, ours.id, theirs.id IN later, theirs.revision = ours.revision
FROM other.campaigns AS theirs JOIN main.campaigns AS ours USING (uid);

INSERT OR REPLACE INTO main.verdicts SELECT ours, verdict, programs
FROM other.verdicts JOIN campaign_map ON theirs = campaign WHERE is_later;
DELETE FROM main.sightings WHERE campaign IN (SELECT ours FROM campaign_map WHERE is_later);
DELETE FROM main.pending
WHERE campaign IN (SELECT ours FROM campaign_map WHERE is_later) AND original IS NOT NULL;
INSERT INTO main.pending SELECT ours, program, verdict, origin, original
FROM other.pending JOIN campaign_map ON theirs = campaign WHERE is_later OR original IS NULL
ON CONFLICT DO UPDATE SET original = NULL WHERE original IS NOT NULL;
CREATE TEMP TABLE finding_map (theirs INTEGER PRIMARY KEY, ours INTEGER);
)sql";

static constexpr const char *MergeSightings = R"sql(
INSERT OR IGNORE INTO main.symptoms SELECT ours, symptom
FROM other.symptoms JOIN finding_map ON theirs = finding;
INSERT INTO main.sightings SELECT f.ours, c.ours, hits, first_second, first_seen, last_seen
FROM other.sightings JOIN finding_map AS f ON f.theirs = finding
JOIN campaign_map AS c ON c.theirs = campaign WHERE is_later
ON CONFLICT DO UPDATE SET hits = hits + excluded.hits,
  first_second = min(first_second, excluded.first_second),
  first_seen = min(first_seen, excluded.first_seen), last_seen = max(last_seen, excluded.last_seen);
)sql";

// Each shard of a campaign sees for itself that a finding is fixed, or back. Only the first to say
// so counts: a shard that starts late must not fix what another has already met again.
static constexpr const char *MergeEvents = R"sql(
CREATE TEMP TABLE incoming AS
SELECT f.ours AS finding, time, kind, text, c.ours AS campaign, is_later
FROM other.events JOIN finding_map AS f ON f.theirs = events.finding
LEFT JOIN campaign_map AS c ON c.theirs = events.campaign ORDER BY events.rowid;
CREATE TEMP TABLE echoes AS
SELECT t.rowid AS theirs, o.rowid AS ours, t.time < o.time AS is_theirs_first
FROM incoming AS t JOIN main.events AS o USING (finding, kind)
JOIN main.campaigns AS a ON a.id = t.campaign JOIN main.campaigns AS b ON b.id = o.campaign
WHERE a.shard != b.shard AND b.id NOT IN (SELECT ours FROM campaign_map)
AND (a.seed, a.shards, a.target_options, a.compiler_build)
  = (b.seed, b.shards, b.target_options, b.compiler_build)
AND (is_later OR t.time >= o.time);
DELETE FROM main.events WHERE rowid IN (SELECT ours FROM echoes WHERE is_theirs_first);
INSERT OR IGNORE INTO main.events SELECT finding, time, kind, text, campaign FROM incoming
WHERE rowid NOT IN (SELECT theirs FROM echoes WHERE NOT is_theirs_first) ORDER BY rowid;
)sql";

// What one database took for fixed, the other may have seen since.
static constexpr const char *ReviveFindings = R"sql(
INSERT OR IGNORE INTO main.events
SELECT id, last_seen, 'back', '',
  (SELECT campaign FROM main.sightings WHERE finding = id ORDER BY last_seen DESC LIMIT 1)
FROM main.finding_list WHERE status = 'fixed'
AND last_seen > (SELECT max(time) FROM main.events WHERE finding = id AND kind = 'fixed');
)sql";

// A reduced case beats one that is not. Otherwise theirs must come from a campaign that is news
// here. It wins if they chose it though they knew ours, if only it is from after the last fix, or
// else if it is smaller.
static constexpr const char *IsTheirCaseBetter = R"sql(
SELECT CASE
  WHEN o.finding IS NULL THEN TRUE
  WHEN t.minimal != o.minimal THEN t.minimal
  WHEN NOT is_later OR t.reduced = o.reduced THEN FALSE
  WHEN o.campaign IN (SELECT ours FROM campaign_map WHERE is_whole) THEN TRUE
  ELSE (tc.updated < fixed, t.ops, length(t.reduced)) < (oc.updated < fixed, o.ops, length(o.reduced))
  END
FROM other.cases AS t JOIN campaign_map ON theirs = t.campaign
JOIN main.campaigns AS tc ON tc.id = ours
LEFT JOIN main.cases AS o ON o.finding = ?2 LEFT JOIN main.campaigns AS oc ON oc.id = o.campaign,
(SELECT coalesce(max(time), '') AS fixed FROM main.events WHERE finding = ?2 AND kind = 'fixed')
WHERE t.finding = ?1)sql";

static void mergeCase(Sqlite &Db, int64_t Theirs, int64_t Ours) {
  if (!Db.integer(IsTheirCaseBetter, {Theirs, Ours}))
    return;
  Db.run("INSERT OR REPLACE INTO main.cases SELECT ?2, ours, program, origin, original, reduced,"
         " minimal, verdict, ops, calls, evidence, blame, problems, passes_on"
         " FROM other.cases JOIN campaign_map ON theirs = campaign WHERE finding = ?1",
         {Theirs, Ours});
  Db.run("UPDATE main.findings SET (key, title, traits) ="
         " (SELECT key, title, traits FROM other.findings WHERE id = ?) WHERE id = ?",
         {Theirs, Ours});
  Db.run("DELETE FROM main.files WHERE finding = ?", {Ours});
  Db.run("INSERT INTO main.files SELECT ?2, name, executable, contents FROM other.files"
         " WHERE finding = ?1",
         {Theirs, Ours});
}

void Store::mergeFindings() {
  std::vector<int64_t> All;
  // An id that was ever given here may be quoted somewhere, so it never names another finding.
  const int64_t LastId = Db.integer("SELECT seq FROM main.sqlite_sequence WHERE name = 'findings'");
  // Those that can keep their id come first, so that no other takes it from them.
  Db.run("SELECT id FROM other.findings ORDER BY id <= ?, id", {LastId},
         [&](Sqlite::Row R) { All.push_back(R.integer()); });
  for (int64_t Theirs : All) {
    std::vector<int64_t> Same;
    Db.run("SELECT DISTINCT o.finding FROM other.keys AS t JOIN main.keys AS o USING (target, key)"
           " JOIN main.cases AS c ON c.finding = o.finding WHERE t.finding = ?"
           " ORDER BY minimal DESC, o.finding",
           {Theirs}, [&](Sqlite::Row R) { Same.push_back(R.integer()); });
    if (Same.empty())
      Same.push_back(
          Db.integer("INSERT INTO main.findings SELECT iif(id > ?, id, NULL), target, key,"
                     " title, traits FROM other.findings WHERE id = ? RETURNING id",
                     {LastId, Theirs}));
    int64_t Ours = Same.front();
    for (int64_t Duplicate : llvm::drop_begin(Same)) {
      absorb(Duplicate, Ours);
      Db.run("UPDATE finding_map SET ours = ?2 WHERE ours = ?1", {Duplicate, Ours});
    }
    Db.run("INSERT INTO finding_map VALUES (?, ?)", {Theirs, Ours});
    Db.run("INSERT OR IGNORE INTO main.keys SELECT target, key, ?2 FROM other.keys"
           " WHERE finding = ?1",
           {Theirs, Ours});
    mergeCase(Db, Theirs, Ours);
  }
}

llvm::Expected<std::vector<CampaignRecord>> Store::merge(StringRef OtherPath) {
  if (llvm::Error Unfit = openDatabase(OtherPath, /*MayCreate=*/false).takeError())
    return Unfit;
  if (llvm::Error Failure =
          Db.attempt([&] { Db.run("ATTACH ? AS other", {Sqlite::fileName(OtherPath)}); }))
    return Failure;
  std::vector<CampaignRecord> Theirs;
  // Not `write`, which would lock the other database for writing too. The first statement that
  // touches this one writes to it, and so waits for its turn.
  llvm::Error Failure = Db.read([&] {
    Db.run("DELETE FROM main.verdicts WHERE FALSE");
    Db.runScript(MergeCampaigns);
    mergeFindings();
    for (const char *Script : {MergeSightings, MergeEvents, ReviveFindings})
      Db.runScript(Script);
    Theirs = selectCampaigns("id IN (SELECT ours FROM campaign_map)");
    Db.runScript("DROP TABLE later; DROP TABLE campaign_map; DROP TABLE finding_map;"
                 "DROP TABLE incoming; DROP TABLE echoes");
  });
  Failure = llvm::joinErrors(std::move(Failure), Db.attempt([&] { Db.run("DETACH other"); }));
  if (Failure)
    return Failure;
  return Theirs;
}

} // namespace lanesmith
