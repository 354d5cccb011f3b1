#include "store/Numbering.h"
#include "store/Ranges.h"
#include "store/Store.h"
#include "store/Tables.h"
#include "store/Writing.h"

namespace lanesmith {

using namespace record;

/// A finding of theirs that is unknown here keeps its id, if that was never given here.
static void numberFindings(Sqlite &Db, Sqlite &Other) {
  const int64_t LastId = lastFindingId(Db);
  // Those that can keep their id come first, so that no other takes it from them.
  Other.run("SELECT id, target FROM findings ORDER BY id <= ?, id", {LastId}, [&](Sqlite::Row R) {
    const int64_t Theirs = R.integer();
    const std::vector<int64_t> Members = homesOf(Other, Theirs);
    int64_t Ours = 0;
    for (int64_t Cause : Members)
      Ours = Ours ? Ours : findingOf(Db, Cause);
    if (!Ours)
      Ours = addFinding(Db, R.text(), Theirs > LastId ? Theirs : 0);
    for (int64_t Cause : Members)
      addToFinding(Db, Cause, Ours);
  });
}

static void unite(Sqlite &Db, Sqlite &Other) {
  const int64_t Before = Db.changes();
  for (const Table *T : allTables())
    if (T != &Ranges)
      Other.run(T->Select, {}, [&](Sqlite::Row R) { T->unite(Db, R.values()); });
  uniteRanges(Db, Other);
  if (Db.changes() == Before)
    return;
  for (int64_t Campaign : Other.integers("SELECT campaign FROM campaign_numbers ORDER BY number"))
    Db.run("INSERT OR IGNORE INTO campaign_numbers (campaign) VALUES (?)", {Campaign});
  numberFindings(Db, Other);
  placeVariants(Db);
  joinFindings(Db);
  releaseFiledFailures(Db);
  publishFindings(Db);
}

llvm::Error Store::merge(Store &Other) {
  // From a copy, so that neither database is locked while the other is awaited.
  llvm::Expected<Sqlite> Theirs = Other.Db.copyInMemory();
  if (!Theirs)
    return Theirs.takeError();
  return Db.write([&] { Db.fail(Theirs->read([&] { unite(Db, *Theirs); })); });
}

} // namespace lanesmith
