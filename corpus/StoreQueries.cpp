#include "corpus/ProblemJson.h"
#include "corpus/Store.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace lanesmith {

static Verdict verdictIn(Sqlite::Row &R) {
  return parseVerdict(R.text()).value_or(Verdict::Unsupported);
}

/// Runs a query at one moment of the database.
template <typename Query>
static auto snapshot(Sqlite &Db, Query Ask) -> llvm::Expected<decltype(Ask())> {
  decltype(Ask()) Answer;
  if (llvm::Error Failure = Db.read([&] { Answer = Ask(); }))
    return Failure;
  return Answer;
}

template <typename T>
static std::optional<T> lastOf(std::vector<T> All) {
  return All.empty() ? std::nullopt : std::optional(std::move(All.back()));
}

std::vector<CampaignRecord> Store::selectCampaigns(StringRef Condition,
                                                   llvm::ArrayRef<Sqlite::Value> Parameters) {
  std::vector<CampaignRecord> All;
  Db.run(
      ("SELECT seed, id, shard, shards, target, compiler_version, compiler_build, target_options,"
       " generator, placement, settings, version, ptxas, gpu, routes, started, updated, finished,"
       " revision, tally FROM campaigns WHERE " +
       Condition + " ORDER BY started, id")
          .str(),
      Parameters, [&](Sqlite::Row R) {
        CampaignRecord &C = All.emplace_back();
        llvm::to_integer(R.text(), C.Seed);
        R.into(C.Id, C.Shard, C.Shards, C.Target, C.CompilerVersion, C.CompilerBuild,
               C.TargetOptions, C.Generator, C.Placement, C.Settings, C.Version, C.PtxasVersion,
               C.Gpu, C.Routes, C.Started, C.Updated, C.IsFinished, C.Revision, C.Tally);
      });
  for (CampaignRecord &C : All)
    Db.run("SELECT verdict, programs FROM verdicts WHERE campaign = ?", {C.Id}, [&](Sqlite::Row R) {
      auto Kind = static_cast<unsigned>(verdictIn(R));
      R.into(C.Verdicts[Kind]);
    });
  return All;
}

llvm::Expected<std::vector<CampaignRecord>> Store::campaigns() {
  return snapshot(Db, [&] { return selectCampaigns("TRUE"); });
}

llvm::Expected<std::optional<CampaignRecord>> Store::lastCampaign() {
  return snapshot(Db, [&] {
    return lastOf(selectCampaigns("id = (SELECT max(id) FROM campaigns WHERE NOT merged)"));
  });
}

std::vector<Finding> Store::selectFindings(int64_t Id, StringRef Target) {
  std::vector<Finding> All;
  Db.run("SELECT verdict, id, target, key, title, traits, campaign, program, origin, original,"
         " reduced, minimal, ops, calls, evidence, blame, passes_on, problems"
         " FROM findings JOIN cases ON finding = id"
         " WHERE id BETWEEN ?1 AND ?2 AND ?3 IN ('', target) ORDER BY id",
         {Id, Id ? Id : INT64_MAX, Target}, [&](Sqlite::Row R) {
           Finding &F = All.emplace_back();
           CaseRecord &Case = F.Case;
           Case.Kind = verdictIn(R);
           R.into(F.Id, F.Target, F.Key, F.Title, F.Traits, F.Campaign.Id, Case.Index, Case.Origin,
                  Case.Original, Case.Reduced, Case.IsMinimal, Case.Ops, Case.Calls, Case.Evidence,
                  Case.Blame, Case.PassesOn);
           Case.Problems = problemsFromJson(R.text()).value_or(std::vector<Problem>());
         });
  for (Finding &F : All) {
    F.Campaign = lastOf(selectCampaigns("id = ?", {F.Campaign.Id})).value_or(F.Campaign);
    Db.run("SELECT symptom FROM symptoms WHERE finding = ? ORDER BY 1", {F.Id},
           [&](Sqlite::Row R) { F.Symptoms.push_back(R.text()); });
    Db.run("SELECT campaign, hits, first_second, first_seen, last_seen FROM sightings"
           " WHERE finding = ? ORDER BY first_seen, campaign",
           {F.Id}, [&](Sqlite::Row R) {
             Sighting &S = F.Sightings.emplace_back();
             R.into(S.Campaign, S.Hits, S.FirstSecond, S.FirstSeen, S.LastSeen);
           });
    Db.run("SELECT time, kind, text, campaign FROM events WHERE finding = ? ORDER BY time, rowid",
           {F.Id}, [&](Sqlite::Row R) {
             Event &E = F.Events.emplace_back();
             R.into(E.Time, E.Kind, E.Text, E.Campaign);
             if (const auto *Name = llvm::find(StatusNames, E.Kind); Name != StatusNames.end())
               F.State = static_cast<Status>(Name - StatusNames.begin());
           });
  }
  return All;
}

llvm::Expected<std::vector<Finding>> Store::findings(StringRef Target) {
  return snapshot(Db, [&] { return selectFindings(0, Target); });
}

llvm::Expected<std::optional<Finding>> Store::finding(int64_t Id) {
  return snapshot(Db, [&] { return lastOf(selectFindings(Id, "")); });
}

llvm::Expected<std::vector<NamedFile>> Store::filesOf(int64_t FindingId) {
  return snapshot(Db, [&] {
    std::vector<NamedFile> Files;
    Db.run("SELECT name, contents, executable FROM files WHERE finding = ? ORDER BY name",
           {FindingId}, [&](Sqlite::Row R) {
             NamedFile &File = Files.emplace_back();
             R.into(File.Name, File.Contents, File.IsExecutable);
           });
    return Files;
  });
}

llvm::Expected<std::vector<PendingFailure>> Store::pending(StringRef Target) {
  return snapshot(Db, [&] {
    std::vector<PendingFailure> All;
    Db.run("SELECT verdict, campaign, program, origin, original FROM pending"
           " JOIN campaigns ON id = campaign WHERE original IS NOT NULL AND ? IN ('', target)"
           " ORDER BY campaign, program",
           {Target}, [&](Sqlite::Row R) {
             PendingFailure &F = All.emplace_back();
             F.Kind = verdictIn(R);
             R.into(F.Campaign, F.Index, F.Origin, F.Text);
           });
    return All;
  });
}

} // namespace lanesmith
