// From schema 2, which kept conclusions: counts of hits, one case for each finding, and events in
// the order of their times. Two copies of one such database migrate to rows that unite.

#include "store/Derivation.h"
#include "store/Numbering.h"
#include "store/ProblemJson.h"
#include "store/Ranges.h"
#include "store/Schema.h"
#include "store/Tables.h"
#include "store/Writing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace lanesmith {
namespace {

using namespace record;

constexpr std::array OldTables = {"files", "cases",   "events",   "sightings", "symptoms",
                                  "keys",  "pending", "findings", "verdicts",  "campaigns"};

class Migration {
public:
  explicit Migration(Sqlite &Db) : Db(Db) {}

  void run() {
    const int64_t LastId = lastFindingId(Db);
    Db.runScript("DROP VIEW finding_list; DROP VIEW campaign_list");
    for (const char *Name : OldTables)
      Db.runScript(llvm::formatv("ALTER TABLE {0} RENAME TO old_{0}", Name).str().c_str());
    createTables(Db);
    Db.run("INSERT INTO sqlite_sequence VALUES ('findings', ?)", {LastId});

    copyCampaigns();
    Db.run("SELECT id, target, key, title, traits FROM old_findings", {},
           [&](Sqlite::Row R) { copyFinding(R); });
    for (const char *Name : OldTables)
      Db.runScript(llvm::formatv("DROP TABLE old_{0}", Name).str().c_str());
    publishFindings(Db);
  }

private:
  static Verdict verdictIn(Sqlite::Row &R) {
    return parseVerdict(R.text()).value_or(Verdict::Unsupported);
  }

  void copyCampaigns() {
    int64_t Turn = 0;
    Db.run("SELECT id, uid, seed, merged, shard, shards, target, compiler_version, compiler_build,"
           " target_options, generator, placement, settings, version, ptxas, gpu, routes, started,"
           " updated, finished, tally FROM old_campaigns ORDER BY started, id",
           {}, [&](Sqlite::Row R) {
             const int64_t Number = R.integer();
             CampaignRecord &C = Campaigns[Number];
             C.Id = contentId({R.text()});
             C.Turn = ++Turn;
             llvm::to_integer(R.text(), C.Seed);
             const bool WasMerged = R.integer();
             R.into(C.Shard, C.Shards, C.Target, C.CompilerVersion, C.CompilerBuild,
                    C.TargetOptions, C.Generator, C.Placement, C.Settings, C.Version,
                    C.PtxasVersion, C.Gpu, C.Routes, C.Started, C.Updated, C.IsFinished, C.Tally);
             Db.run("INSERT INTO campaign_numbers VALUES (?, ?, nullif(?, 0))",
                    {Number, C.Id, WasMerged ? 0 : C.Turn});
             copyCounts(Number, C);
           });
  }

  void copyCounts(int64_t Number, CampaignRecord &C) {
    Db.run("SELECT verdict, programs FROM old_verdicts WHERE campaign = ?", {Number},
           [&](Sqlite::Row R) {
             const Verdict Kind = verdictIn(R);
             const uint64_t Programs = C.Verdicts[static_cast<unsigned>(Kind)] = R.integer();
             Ranges.unite(Db, {C.Id, UnplacedBlock, verdictName(Kind), Programs, ""});
           });
    addRun(Db, C);
    // One with no program was dealt with by another campaign, and must not come back by a merge.
    Db.run("SELECT verdict, program, origin, original FROM old_pending WHERE campaign = ?",
           {Number}, [&](Sqlite::Row R) {
             PendingFailure F{.Campaign = C.Id, .Kind = verdictIn(R)};
             R.into(F.Index, F.Origin, F.Text);
             F.Id = contentId({llvm::itostr(C.Id), llvm::utostr(F.Index)});
             F.Symptom = verdictName(F.Kind);
             addFailure(Db, F, F.Text.empty() ? Fate::Filed : Fate::Waiting);
           });
  }

  /// "unreduced SEED INDEX" would also name another build's failure at that place.
  std::string distinctKey(int64_t FindingId, StringRef Key) {
    StringRef Place = Key;
    if (!Place.consume_front("unreduced "))
      return Key.str();
    const int64_t Number =
        Db.integer("SELECT campaign FROM old_sightings JOIN old_campaigns ON id = campaign"
                   " WHERE finding = ? AND seed = ? ORDER BY first_seen LIMIT 1",
                   {FindingId, Place.split(' ').first});
    return llvm::formatv("{0} of {1}", Key, Number ? Campaigns[Number].Id : 0);
  }

  void copyFinding(Sqlite::Row Old) {
    int64_t Id = 0;
    std::string Target, Key, Title, Traits;
    Old.into(Id, Target, Key, Title, Traits);
    addFinding(Db, Target, Id);
    const int64_t Cause = addCause(Db, Target, distinctKey(Id, Key));
    addToFinding(Db, Cause, Id);
    Db.run("SELECT key FROM old_keys WHERE finding = ? AND key != ?", {Id, Key},
           [&](Sqlite::Row R) {
             const int64_t Earlier = addCause(Db, Target, distinctKey(Id, R.text()));
             addToFinding(Db, Earlier, Id);
             Joins.unite(Db, {Earlier, Cause});
           });
    Db.run("SELECT symptom FROM old_symptoms WHERE finding = ?", {Id},
           [&](Sqlite::Row R) { Symptoms.unite(Db, {Cause, R.text()}); });
    copyCase(Id, Cause, Title, Traits);
    copyHistory(Id, Cause);
  }

  void copyCase(int64_t Id, int64_t Cause, StringRef Title, StringRef Traits) {
    int64_t Reduction = 0;
    Db.run("SELECT campaign, verdict, problems, program, origin, original, reduced, minimal, ops,"
           " calls, evidence, blame, passes_on FROM old_cases WHERE finding = ?",
           {Id}, [&](Sqlite::Row R) {
             const CampaignRecord &C = Campaigns[R.integer()];
             CaseRecord Case{.Kind = verdictIn(R)};
             Case.Problems = problemsFromJson(R.text()).value_or(std::vector<Problem>());
             R.into(Case.Index, Case.Origin, Case.Original, Case.Reduced, Case.IsMinimal, Case.Ops,
                    Case.Calls, Case.Evidence, Case.Blame, Case.Baseline);
             // Schema 2 said only in prose which executor had seen a problem.
             for (Problem &P : Case.Problems)
               P.SeenOnGpu = C.Placement == "--on gpu" || StringRef(P.Summary).starts_with("GPU: ");
             Case.RanOnGpu = !C.Gpu.empty() && Case.Kind > Verdict::CompileError;
             Reduction = addReduction(Db, Cause, C.Id, /*Generation=*/0, Title, Traits, Case);
           });
    Db.run("SELECT name, executable, contents FROM old_files WHERE finding = ?", {Id},
           [&](Sqlite::Row R) {
             llvm::SmallVector<Sqlite::Value> Row = R.values();
             Row.insert(Row.begin(), Reduction);
             ReductionFiles.unite(Db, Row);
           });
  }

  /// In the order that gives the status that schema 2 showed.
  std::vector<Event> eventsOf(int64_t Id, int64_t Cause) {
    Db.run("SELECT campaign, hits, first_second, first_seen, last_seen, '' FROM old_sightings"
           " WHERE finding = ?",
           {Id}, [&](Sqlite::Row R) {
             llvm::SmallVector<Sqlite::Value> Row = R.values();
             Row.front() = Campaigns[R.integer()].Id;
             Row.insert(Row.begin(), Cause);
             Meetings.unite(Db, Row);
           });
    std::vector<Event> All;
    std::optional<size_t> LastBack;
    Db.run("SELECT kind, text, time, campaign, rowid FROM old_events WHERE finding = ?1 UNION ALL"
           " SELECT 'met', '', last_seen, campaign, -1 FROM old_sightings WHERE finding = ?1"
           " ORDER BY 3, 5",
           {Id}, [&](Sqlite::Row R) {
             const auto *Name = llvm::find(EventNames, R.text());
             if (Name == EventNames.end())
               return Db.fail("the table 'events' is damaged");
             Event E{static_cast<EventKind>(Name - EventNames.begin())};
             R.into(E.Text, E.Time);
             if (const int64_t Number = R.integer())
               std::tie(E.Campaign, E.Turn) =
                   std::tie(Campaigns[Number].Id, Campaigns[Number].Turn);
             else
               E.Turn = Db.integer("SELECT max(turn) FROM runs WHERE started <= ?", {E.Time});
             if (E.Kind == EventKind::Fixed && E.Campaign)
               E.Kind = EventKind::Passed;
             // Meetings that did not change the status go before the event that set it.
             const size_t Place = E.Kind == EventKind::Met && LastBack ? (*LastBack)++ : All.size();
             if (E.Kind <= EventKind::Back || E.Kind == EventKind::Passed)
               LastBack = E.Kind == EventKind::Back ? std::optional(Place) : std::nullopt;
             All.insert(All.begin() + static_cast<ptrdiff_t>(Place), std::move(E));
           });
    return All;
  }

  void copyHistory(int64_t Id, int64_t Cause) {
    std::vector<int64_t> Last, Heads;
    for (const Event &E : eventsOf(Id, Cause)) {
      if (E.Kind == EventKind::Met) {
        Heads.push_back(addEvent(Db, Cause, E, Last, llvm::itostr(E.Campaign)).first);
        continue;
      }
      // Not by what it follows, which another copy may hold more of.
      const int64_t Own = contentId({eventName(E.Kind), E.Text, E.Time});
      Events.unite(Db, {Cause, Own, formatFollows(Heads), eventName(E.Kind), E.Text, E.Campaign,
                        E.Turn, E.Time});
      Heads = Last = {Own};
    }
  }

  Sqlite &Db;
  /// By their ids in schema 2.
  std::map<int64_t, CampaignRecord> Campaigns;
};

} // namespace

void migrateFromSchema2(Sqlite &Db) { Migration(Db).run(); }

} // namespace lanesmith
