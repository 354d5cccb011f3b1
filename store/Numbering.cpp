#include "store/Numbering.h"

#include "store/Records.h"
#include "store/Tables.h"

using llvm::StringRef;

namespace lanesmith::record {

int64_t causeId(StringRef Target, StringRef Key) { return contentId({Target, Key}); }

int64_t addCause(Sqlite &Db, StringRef Target, StringRef Key, int64_t Failure) {
  const int64_t Id = causeId(Target, Key);
  Causes.unite(Db, {Id, Target, Key, Failure});
  return Id;
}

int64_t findingOf(Sqlite &Db, int64_t Cause) {
  return Db.integer("SELECT finding FROM members WHERE cause = ?", {Cause});
}

void addToFinding(Sqlite &Db, int64_t Cause, int64_t FindingId) {
  Db.run("INSERT OR IGNORE INTO members VALUES (?, ?)", {Cause, FindingId});
}

int64_t addFinding(Sqlite &Db, StringRef Target, int64_t Id) {
  return Db.integer("INSERT INTO findings (id, target) VALUES (nullif(?, 0), ?) RETURNING id",
                    {Id, Target});
}

int64_t lastFindingId(Sqlite &Db) {
  return Db.integer("SELECT seq FROM sqlite_sequence WHERE name = 'findings'");
}

int64_t homeOf(Sqlite &Db, int64_t Cause) {
  const int64_t Home =
      Db.integer("SELECT home FROM placements WHERE cause = ? ORDER BY generation", {Cause});
  return Home ? Home : Cause;
}

std::vector<int64_t> homesOf(Sqlite &Db, int64_t FindingId) {
  return Db.integers("SELECT cause FROM members WHERE finding = ?"
                     " AND cause NOT IN (SELECT cause FROM placements) ORDER BY cause",
                     {FindingId});
}

void placeVariants(Sqlite &Db) {
  // SQLite takes the home from the row that has the maximum.
  Db.run("INSERT OR REPLACE INTO members SELECT last.cause, finding FROM"
         " (SELECT cause, home, max(generation) FROM placements GROUP BY cause) AS last"
         " JOIN members ON members.cause = home");
}

std::set<int64_t> joinFindings(Sqlite &Db) {
  // An unreduced finding has the signature that its failure was found to have, wherever that was.
  Db.run("INSERT OR IGNORE INTO joins SELECT id, coalesce(home, hits.cause)"
         " FROM causes CROSS JOIN hits USING (failure)"
         " LEFT JOIN placements ON placements.cause = hits.cause AND generation = 0"
         " WHERE id != hits.cause");
  std::set<int64_t> Grown;
  for (;;) {
    int64_t From = 0, Into = 0;
    Db.run("SELECT a.finding, b.finding FROM joins JOIN members AS a USING (cause)"
           " JOIN members AS b ON b.cause = same_as WHERE a.finding != b.finding LIMIT 1",
           {}, [&](Sqlite::Row R) { R.into(From, Into); });
    if (!From)
      return Grown;
    Db.run("INSERT INTO former_findings VALUES (?, ?)", {From, homesOf(Db, From).front()});
    Db.run("UPDATE members SET finding = ? WHERE finding = ?", {Into, From});
    Db.run("DELETE FROM events WHERE finding = ?", {From});
    Db.run("DELETE FROM findings WHERE id = ?", {From});
    Grown.erase(From);
    Grown.insert(Into);
  }
}

} // namespace lanesmith::record
