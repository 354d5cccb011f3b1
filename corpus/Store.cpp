// Writing to the database. StoreQueries.cpp reads it, and Merge.cpp joins two.

#include "corpus/Store.h"

#include "corpus/ProblemJson.h"
#include "corpus/Schema.h"

#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace lanesmith {

llvm::Expected<Store> Store::open(StringRef Path, bool MayCreate) {
  llvm::Expected<Sqlite> Db = openDatabase(Path, MayCreate);
  if (!Db)
    return Db.takeError();
  return Store(std::move(*Db));
}

llvm::Error Store::shareWithReaders() {
  // A killed process loses nothing, and a loss of power at most the last few writes.
  return Db.attempt([&] {
    Db.runScript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                 "PRAGMA wal_autocheckpoint = 256; PRAGMA journal_size_limit = 4194304");
  });
}

llvm::Error Store::beginCampaign(CampaignRecord &C) {
  return Db.write([&] {
    C.Id =
        Db.integer("INSERT INTO campaigns VALUES (NULL, hex(randomblob(16)), 0, ?, ?, ?, ?, ?, ?,"
                   " ?, ?, ?, ?, ?, ?, ?, ?, " LANESMITH_SQL_NOW ", " LANESMITH_SQL_NOW
                   ", 0, 0, '{}') RETURNING id",
                   {std::to_string(C.Seed), C.Shard, C.Shards, C.Target, C.CompilerVersion,
                    C.CompilerBuild, C.TargetOptions, C.Generator, C.Placement, C.Settings,
                    C.Version, C.PtxasVersion, C.Gpu, C.Routes});
  });
}

void Store::addSighting(int64_t Campaign, int64_t FindingId, Checkpoint::Met Met) {
  Db.run("INSERT INTO sightings VALUES (?, ?, ?, ?, " LANESMITH_SQL_NOW ", " LANESMITH_SQL_NOW
         ") ON CONFLICT DO UPDATE SET hits = hits + excluded.hits, last_seen = excluded.last_seen",
         {FindingId, Campaign, Met.Hits, Met.FirstSecond});
  Db.run("INSERT INTO events SELECT id, " LANESMITH_SQL_NOW ", 'back', '', ? FROM finding_list"
         " WHERE id = ? AND status = 'fixed'",
         {Campaign, FindingId});
}

void Store::write(const CampaignRecord &C, const Checkpoint &Done) {
  if (!Db.integer("UPDATE campaigns SET updated = " LANESMITH_SQL_NOW ", finished = ?, tally = ?,"
                  " revision = revision + 1 WHERE id = ? AND revision = ? RETURNING 1",
                  {C.IsFinished, C.Tally, C.Id, C.Revision}))
    Db.fail("another process has resumed this campaign");
  for (auto [Kind, Count] : llvm::enumerate(C.Verdicts))
    if (Count)
      Db.run("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)",
             {C.Id, verdictName(static_cast<Verdict>(Kind)), Count});
  for (auto [FindingId, Met] : Done.Sightings)
    addSighting(C.Id, FindingId, Met);
  for (const PendingFailure &F : Done.Waiting)
    Db.run("INSERT OR REPLACE INTO pending VALUES (?, ?, ?, ?, ?)",
           {F.Campaign, F.Index, verdictName(F.Kind), F.Origin, F.Text});
  // Another campaign's failure leaves its row, so that a merge does not bring it back.
  for (auto [Owner, Index] : Done.Resolved)
    Db.run(Owner == C.Id ? "DELETE FROM pending WHERE campaign = ? AND program = ?"
                         : "UPDATE pending SET original = NULL WHERE campaign = ? AND program = ?",
           {Owner, Index});
}

llvm::Error Store::save(CampaignRecord &Campaign, const Checkpoint &Done) {
  llvm::Error Failure = Db.write([&] { write(Campaign, Done); });
  Campaign.Revision += !Failure;
  return Failure;
}

void Store::absorb(int64_t From, int64_t Into) {
  Db.run("INSERT INTO sightings SELECT ?2, campaign, hits, first_second, first_seen, last_seen"
         " FROM sightings WHERE finding = ?1 ON CONFLICT DO UPDATE SET hits = hits + excluded.hits,"
         " last_seen = max(last_seen, excluded.last_seen)",
         {From, Into});
  for (StringRef Table : {"keys", "symptoms", "events"})
    Db.run(("UPDATE OR IGNORE " + Table + " SET finding = ?2 WHERE finding = ?1").str(),
           {From, Into});
  for (StringRef Table : {"sightings", "symptoms", "events", "cases", "files"})
    Db.run(("DELETE FROM " + Table + " WHERE finding = ?").str(), {From});
  Db.run("DELETE FROM findings WHERE id = ?", {From});
}

int64_t Store::deposit(const CampaignRecord &C, const Deposit &D) {
  int64_t Id =
      Db.integer("SELECT finding FROM keys WHERE target = ? AND key = ?", {C.Target, D.Key});
  if (Id && D.Refines && Id != D.Refines)
    absorb(D.Refines, Id);
  if (!Id) {
    Id =
        Db.integer("INSERT OR REPLACE INTO findings VALUES (nullif(?, 0), ?, ?, ?, ?) RETURNING id",
                   {D.Refines, C.Target, D.Key, D.Title, D.Traits});
    Db.run("INSERT INTO keys VALUES (?, ?, ?)", {C.Target, D.Key, Id});
  }
  for (const std::string &Symptom : D.Symptoms)
    Db.run("INSERT OR IGNORE INTO symptoms VALUES (?, ?)", {Id, Symptom});
  if (const std::optional<CaseRecord> &Case = D.Case) {
    Db.run("UPDATE findings SET title = ?, traits = ? WHERE id = ?", {D.Title, D.Traits, Id});
    Db.run("INSERT OR REPLACE INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           {Id, C.Id, Case->Index, Case->Origin, Case->Original, Case->Reduced, Case->IsMinimal,
            verdictName(Case->Kind), Case->Ops, Case->Calls, Case->Evidence, Case->Blame,
            problemsToJson(Case->Problems), Case->PassesOn});
    Db.run("DELETE FROM files WHERE finding = ?", {Id});
    for (const NamedFile &File : D.Files)
      Db.run("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)",
             {Id, File.Name, File.IsExecutable, Sqlite::Blob{File.Contents}});
  }
  addSighting(C.Id, Id, D.Sighting);
  return Id;
}

llvm::Expected<int64_t> Store::save(CampaignRecord &Campaign, const Checkpoint &Done,
                                    const Deposit &Reduced) {
  int64_t Id = 0;
  if (llvm::Error Failure = Db.write([&] {
        write(Campaign, Done);
        Id = deposit(Campaign, Reduced);
      }))
    return Failure;
  ++Campaign.Revision;
  return Id;
}

llvm::Error Store::addEvents(int64_t FindingId, llvm::ArrayRef<Event> Events) {
  return Db.write([&] {
    for (const Event &E : Events)
      Db.run("INSERT OR REPLACE INTO events VALUES (?, " LANESMITH_SQL_NOW ", ?, ?, nullif(?, 0))",
             {FindingId, E.Kind, E.Text, E.Campaign});
  });
}

} // namespace lanesmith
