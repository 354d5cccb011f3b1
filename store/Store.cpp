// What campaigns add to the record. Marks.cpp adds what people say, Queries.cpp reads it, and
// Merge.cpp unites two.

#include "store/Store.h"

#include "store/Derivation.h"
#include "store/Numbering.h"
#include "store/Ranges.h"
#include "store/Tables.h"
#include "store/Writing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace lanesmith {

using namespace record;

std::string Store::systemTime() {
  using namespace std::chrono;
  const auto Now = system_clock::now().time_since_epoch();
  return llvm::formatv("{0:%Y-%m-%dT%H:%M:%S}.{1:d3}Z",
                       llvm::sys::UtcTime<seconds>(duration_cast<seconds>(Now)),
                       duration_cast<milliseconds>(Now).count() % 1000);
}

llvm::Expected<Store> Store::open(StringRef Path, Access Wanted, Clock Now) {
  llvm::Expected<Sqlite> Db = openDatabase(Path, Wanted);
  if (!Db)
    return Db.takeError();
  return Store(std::move(*Db), std::move(Now));
}

static int64_t freshId(Sqlite &Db, const CampaignRecord &C) {
  const std::string Numbers =
      llvm::formatv("{0} {1} {2}/{3}", C.buildId(), C.Seed, C.Shard, C.Shards);
  for (unsigned Round = 0;; ++Round) {
    const int64_t Id =
        contentId({Numbers, C.Version, C.Generator, C.Placement, C.Settings, llvm::utostr(Round)});
    if (!Db.integer("SELECT TRUE FROM runs WHERE id = ?", {Id}))
      return Id;
  }
}

llvm::Error Store::begin(CampaignRecord &C) {
  return Db.write([&] {
    C.Updated = Now();
    if (!C.Id) {
      C.Id = freshId(Db, C);
      C.Started = C.Updated;
    }
    C.Turn = lastTurn(Db) + 1;
    addRun(Db, C);
    C.BuildFirstTurn =
        Db.integer("SELECT min(first_turn) FROM runs WHERE build = ?", {C.buildId()});
    Db.run("INSERT INTO campaign_numbers VALUES (NULL, ?, ?)"
           " ON CONFLICT DO UPDATE SET turn_here = excluded.turn_here",
           {C.Id, C.Turn});
    publishFindings(Db, C.Target);
  });
}

namespace {
/// One transaction of a campaign.
class Save {
public:
  Save(Sqlite &Db, CampaignRecord Campaign, std::string Time) : Db(Db), C(std::move(Campaign)) {
    C.Updated = std::move(Time);
  }

  void write(const Observations &Seen) {
    addRun(Db, C);
    addVerdicts(Db, C.Id, Seen.FirstPosition, Seen.Verdicts);
    if (Seen.Reduced)
      file(*Seen.Reduced);
    for (const auto &[Key, Meeting] : Seen.Met)
      addHits(causeId(C.Target, Key), Meeting);
    // Before the events, so that they follow those of both findings.
    for (int64_t FindingId : joinFindings(Db))
      Changed.insert(Db.integer("SELECT cause FROM members WHERE finding = ?", {FindingId}));
    for (const std::string &Key : llvm::make_first_range(Seen.Met))
      meet(causeId(C.Target, Key));
    for (const std::string &Key : Seen.Passed)
      pass(causeId(C.Target, Key));

    for (const PendingFailure &Failure : Seen.Waiting)
      addFailure(Db, Failure, Fate::Waiting);
    // What a baseline does says nothing to a campaign that has none.
    for (auto [Failure, Became] : Seen.Settled)
      Db.run("UPDATE failures SET fate = ? WHERE failure = ? AND fate = 0 AND ? IN (0, campaign)",
             {static_cast<int>(Became), Failure, Became == Fate::FailsOnBaseline ? C.Id : 0});
    releaseFiledFailures(Db);

    if (Changed.empty())
      return;
    Derivation Derived(Db);
    for (int64_t Cause : Changed)
      Derived.publish(findingOf(Db, Cause));
  }

private:
  void file(const ReducedFailure &D) {
    const int64_t Cause = addCause(Db, C.Target, D.Key, D.Unreduced);
    int64_t Home = D.SignatureKey.empty() ? Cause : addCause(Db, C.Target, D.SignatureKey);
    if (const int64_t Refined = causeId(C.Target, D.Refines);
        !D.Refines.empty() && Refined != Cause) {
      Joins.unite(Db, {Refined, Home});
      addToFinding(Db, Home, findingOf(Db, Refined));
    }
    if (!D.Renews.empty()) {
      const int64_t Earlier = homeOf(Db, causeId(C.Target, D.Renews));
      // Two findings that people have marked never become one unasked.
      if (findingOf(Db, Home))
        Home = Earlier;
      else
        Joins.unite(Db, {Home, Earlier});
      addToFinding(Db, Home, findingOf(Db, Earlier));
    }
    if (!findingOf(Db, Home))
      addToFinding(Db, Home, addFinding(Db, C.Target));
    if (Home != Cause)
      Placements.unite(Db, {Cause, /*generation=*/0, Home});
    addToFinding(Db, Cause, findingOf(Db, Home));
    for (const std::string &Symptom : D.Symptoms)
      Symptoms.unite(Db, {Cause, Symptom});
    Changed.insert(Cause);
    if (!D.Case)
      return;
    const int64_t Generation =
        Db.integer("SELECT max(generation) + ? FROM members JOIN reductions USING (cause)"
                   " WHERE finding = ?",
                   {D.Supersedes, findingOf(Db, Cause)});
    const int64_t Reduction =
        addReduction(Db, Cause, C.Id, Generation, D.Title, llvm::join(D.Traits, ","), *D.Case);
    for (const NamedFile &File : D.Files)
      ReductionFiles.unite(Db,
                           {Reduction, File.Name, File.IsExecutable, Sqlite::Blob{File.Contents}});
  }

  void addHits(int64_t Cause, const Observations::Meeting &Met) {
    Meetings.unite(Db, {Cause, C.Id, 0, Met.FirstSecond, C.Updated, C.Updated, Met.KnownCase});
    for (int64_t Failure : Met.Failures)
      Hits.unite(Db, {Cause, C.Id, Failure});
    if (!Met.KnownCase.empty())
      Changed.insert(Cause);
  }

  /// It need not follow other meetings, so a campaign adds one event until someone adds a mark.
  void meet(int64_t Cause) {
    std::vector<int64_t> Heads;
    std::set<int64_t> Followed;
    Db.run("SELECT id, follows FROM members JOIN history USING (cause)"
           " WHERE finding = ? AND kind != 'met'",
           {findingOf(Db, Cause)}, [&](Sqlite::Row R) {
             Heads.push_back(R.integer());
             for (int64_t Id : parseFollows(R.text()))
               Followed.insert(Id);
           });
    llvm::erase_if(Heads, [&](int64_t Id) { return Followed.contains(Id); });
    if (addEvent(Db, Cause, eventOf(EventKind::Met), Heads, llvm::itostr(C.Id)).second)
      Changed.insert(Cause);
  }

  /// Shards that start from one database all add the same event.
  void pass(int64_t Cause) {
    const History Events = Derivation(Db).historyOf(findingOf(Db, Cause));
    const Status Before = Events.statusOn(C.build());
    if (Before == Status::Ignored || (Before == Status::Fixed && Events.hasObserved(C.build())))
      return;
    addEvent(Db, homeOf(Db, Cause), eventOf(EventKind::Passed), Events.heads(),
             llvm::itostr(C.buildId()));
    Changed.insert(Cause);
  }

  Event eventOf(EventKind Kind) const { return {Kind, C.CompilerBuild, C.Updated, C.Id, C.Turn}; }

  Sqlite &Db;
  CampaignRecord C;
  /// A cause of each finding that must be published again.
  std::set<int64_t> Changed;
};
} // namespace

llvm::Expected<bool> Store::save(const CampaignRecord &Campaign, const Observations &Seen,
                                 std::chrono::milliseconds LockWait) {
  Db.waitForLocks(LockWait);
  llvm::Error Failure = Db.write([&] { Save(Db, Campaign, Now()).write(Seen); });
  Db.waitForLocks(Sqlite::DefaultLockWait);
  if (Failure && !Db.wasLocked())
    return Failure;
  return !llvm::errorToBool(std::move(Failure));
}

} // namespace lanesmith
