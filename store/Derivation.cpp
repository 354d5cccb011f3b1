#include "store/Derivation.h"

#include "store/ProblemJson.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace lanesmith::record {

static constexpr StringRef RunsWithBuilds =
    "(SELECT *, (SELECT min(first_turn) FROM runs WHERE build = r.build) AS build_turn"
    " FROM runs AS r)";

static Verdict verdictIn(Sqlite::Row &R) {
  return parseVerdict(R.text()).value_or(Verdict::Unsupported);
}

std::string formatFollows(std::vector<int64_t> Ids) {
  llvm::sort(Ids);
  return llvm::join(llvm::map_range(Ids, llvm::itostr), " ");
}

std::vector<int64_t> parseFollows(StringRef Text) {
  std::vector<int64_t> Ids;
  for (StringRef Word : llvm::split(Text, ' '))
    if (int64_t Id = 0; llvm::to_integer(Word, Id))
      Ids.push_back(Id);
  return Ids;
}

std::vector<CampaignRecord> selectCampaigns(Sqlite &Db, StringRef Condition,
                                            llvm::ArrayRef<Sqlite::Value> Parameters) {
  std::vector<CampaignRecord> All;
  Db.run(("SELECT seed, id, shard, shards, target, compiler_version, compiler_build,"
          " target_options, generator, placement, settings, version, ptxas, gpu, routes, started,"
          " updated, turn, build_turn, finished, seconds, tally FROM " +
          RunsWithBuilds + " WHERE " + Condition + " ORDER BY turn, started, id")
             .str(),
         Parameters, [&](Sqlite::Row R) {
           CampaignRecord &C = All.emplace_back();
           llvm::to_integer(R.text(), C.Seed);
           R.into(C.Id, C.Shard, C.Shards, C.Target, C.CompilerVersion, C.CompilerBuild,
                  C.TargetOptions, C.Generator, C.Placement, C.Settings, C.Version, C.PtxasVersion,
                  C.Gpu, C.Routes, C.Started, C.Updated, C.Turn, C.BuildFirstTurn, C.IsFinished,
                  C.Seconds, C.Tally);
         });
  for (CampaignRecord &C : All)
    Db.run("SELECT verdict, sum(programs) FROM ranges WHERE campaign = ? GROUP BY verdict", {C.Id},
           [&](Sqlite::Row R) {
             auto Kind = static_cast<unsigned>(verdictIn(R));
             R.into(C.Verdicts[Kind]);
           });
  return All;
}

Derivation::Derivation(Sqlite &Db) : Db(Db) {
  Db.run(("SELECT id, build, compiler_version, build_turn, target,"
          " turn = max(turn) OVER (PARTITION BY target) FROM " +
          RunsWithBuilds)
             .str(),
         {}, [&](Sqlite::Row R) {
           const int64_t Campaign = R.integer();
           Build &Own = Builds[Campaign];
           std::string Version, Target;
           bool IsLast = false;
           R.into(Own.Id, Version, Own.FirstTurn, Target, IsLast);
           Own.Version = Release::parse(Version);
           if (IsLast)
             LastCampaigns[Target].push_back(Campaign);
         });
}

Build Derivation::buildOf(int64_t Campaign) const {
  auto Found = Builds.find(Campaign);
  return Found == Builds.end() ? Build() : Found->second;
}

History Derivation::historyOf(int64_t FindingId) const {
  std::vector<HistoryEntry> Stored;
  Db.run("SELECT kind, follows, id, text, time, campaign, turn"
         " FROM members JOIN history USING (cause) WHERE finding = ?",
         {FindingId}, [&](Sqlite::Row R) {
           const auto *Name = llvm::find(EventNames, R.text());
           if (Name == EventNames.end())
             return Db.fail("the table 'history' is damaged");
           HistoryEntry &E = Stored.emplace_back();
           E.Kind = static_cast<EventKind>(Name - EventNames.begin());
           E.Follows = parseFollows(R.text());
           R.into(E.Id, E.Text, E.Time, E.Campaign, E.Turn);
           E.On = buildOf(E.Campaign);
         });
  return History(std::move(Stored));
}

/// Where the viewers tested several builds, the status that most needs attention holds.
void Derivation::chooseStatus(Finding &F, const History &Events, llvm::ArrayRef<int64_t> Viewers,
                              Build &On) const {
  constexpr std::array ByUrgency = {Status::Fixed, Status::Ignored, Status::Known, Status::New,
                                    Status::Back};
  std::map<int64_t, std::pair<Build, std::string>> KnownCases;
  for (int64_t Campaign : Viewers) {
    auto &[Tested, KnownCase] = KnownCases[buildOf(Campaign).Id];
    Tested = buildOf(Campaign);
    if (const Sighting *Met = F.sightingIn(Campaign))
      KnownCase = std::max(KnownCase, Met->KnownCase);
  }
  F.State = ByUrgency.front();
  for (const auto &[Tested, KnownCase] : llvm::make_second_range(KnownCases)) {
    Status Own = Events.statusOn(Tested);
    if (!KnownCase.empty() && (Own == Status::New || Own == Status::Back))
      Own = Status::Known;
    if (llvm::find(ByUrgency, Own) >= llvm::find(ByUrgency, F.State))
      std::tie(F.State, F.KnownCase, On) = std::tie(Own, KnownCase, Tested);
  }
}

/// The best is the likeliest to fail on this build, and then the smallest.
void Derivation::chooseCase(Finding &F, const History &Events, const Build &On) {
  std::vector<std::tuple<bool, bool, bool, int64_t, int64_t, int64_t, int64_t>> Ranked;
  Db.run("SELECT campaign, minimal, generation, ops, length(reduced), id"
         " FROM members JOIN reductions USING (cause) WHERE finding = ?",
         {F.Id}, [&](Sqlite::Row R) {
           int64_t Campaign = 0, Generation = 0, Ops = 0, Length = 0, Id = 0;
           bool IsMinimal = false;
           R.into(Campaign, IsMinimal, Generation, Ops, Length, Id);
           Ranked.emplace_back(!IsMinimal, Events.isOutdated(Campaign, On),
                               buildOf(Campaign).Id != On.Id, -Generation, Ops, Length, Id);
         });
  if (Ranked.empty())
    return Db.fail("finding " + llvm::Twine(F.Id) + " has no case, so the database is damaged");
  llvm::sort(Ranked);
  const auto Ids = llvm::map_to_vector(Ranked, [](const auto &Rank) { return std::get<6>(Rank); });
  F.OtherCases.assign(Ids.begin() + 1, Ids.end());
  loadCase(F, Ids.front());
  listVariants(F, Ids);
}

static std::vector<std::string> namesIn(StringRef List) {
  llvm::SmallVector<StringRef> Names;
  List.split(Names, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return {Names.begin(), Names.end()};
}

void Derivation::listVariants(Finding &F, llvm::ArrayRef<int64_t> BestFirst) const {
  // A cause with no home is from schema 2, and stands for a variant until it has a signature.
  const bool HasPlaced = Db.integer(
      "SELECT TRUE FROM members JOIN placements USING (cause) WHERE finding = ?", {F.Id});
  const std::vector<int64_t> Causes = Db.integers(
      "SELECT cause FROM members JOIN reductions USING (cause) JOIN runs ON runs.id = campaign"
      " JOIN causes ON causes.id = cause"
      " WHERE finding = ? AND minimal AND (NOT ? OR cause IN (SELECT cause FROM placements))"
      " GROUP BY cause ORDER BY min(first_turn), min(program), key",
      {F.Id, HasPlaced});
  for (int64_t Cause : Causes) {
    Variant &V = F.Variants.emplace_back();
    V.CaseId = *std::ranges::find_first_of(
        BestFirst, Db.integers("SELECT id FROM reductions WHERE cause = ?", {Cause}));
    Db.run("SELECT traits, key, title, needs, ops, reduced"
           " FROM reductions JOIN causes ON causes.id = cause WHERE reductions.id = ?",
           {V.CaseId}, [&](Sqlite::Row R) {
             V.Traits = namesIn(R.text());
             R.into(V.Key, V.Title, V.Needs, V.Ops, V.Reduced);
           });
    Db.run("SELECT symptom FROM cause_symptoms WHERE cause = ?", {Cause},
           [&](Sqlite::Row R) { V.Symptoms.push_back(R.text()); });
    V.Hits = Db.integer("SELECT (SELECT total(unnamed_hits) FROM meetings WHERE cause = ?1)"
                        " + count(DISTINCT failure) FROM hits WHERE cause = ?1",
                        {Cause});
  }
}

static ReportForm formFromJson(StringRef Text) {
  return llvm::expectedToOptional(llvm::json::parse<ReportForm>(Text)).value_or(ReportForm());
}

void Derivation::loadCase(Finding &F, int64_t CaseId) {
  CaseRecord &Case = F.Case;
  int64_t Campaign = 0;
  F.CaseId = CaseId;
  Db.run("SELECT verdict, baseline_verdict, problems, form, traits, key, title, campaign, program,"
         " origin, original, reduced, minimal, ops, calls, evidence, blame, baseline, on_gpu, pass,"
         " arch, symptom, needs FROM reductions JOIN causes ON causes.id = cause WHERE "
         "reductions.id = ?",
         {CaseId}, [&](Sqlite::Row R) {
           Case.Kind = verdictIn(R);
           Case.BaselineKind = verdictIn(R);
           Case.Problems = problemsFromJson(R.text()).value_or(std::vector<Problem>());
           Case.Form = formFromJson(R.text());
           F.Traits = namesIn(R.text());
           R.into(F.Key, F.Title, Campaign, Case.Index, Case.Origin, Case.Original, Case.Reduced,
                  Case.IsMinimal, Case.Ops, Case.Calls, Case.Evidence, Case.Blame, Case.Baseline,
                  Case.RanOnGpu, Case.Pass, Case.Arch, Case.Symptom, Case.Needs);
         });
  if (!Loaded.contains(Campaign))
    for (CampaignRecord &Record : selectCampaigns(Db, "id = ?", {Campaign}))
      Loaded[Campaign] = std::move(Record);
  F.Campaign = Loaded[Campaign];
}

Finding Derivation::finding(int64_t Id, int64_t Campaign) {
  Finding F{.Id = Id};
  Db.run("SELECT target, key FROM keys WHERE finding = ? ORDER BY key", {Id},
         [&](Sqlite::Row R) { R.into(F.Target, F.Keys.emplace_back()); });
  Db.run("SELECT symptom FROM symptoms WHERE finding = ? ORDER BY symptom", {Id},
         [&](Sqlite::Row R) { F.Symptoms.push_back(R.text()); });
  Db.run("SELECT id, hits, first_second, first_seen, last_seen, known_case FROM sightings AS s"
         " JOIN campaign_numbers AS n ON number = s.campaign JOIN runs ON id = n.campaign"
         " WHERE finding = ? ORDER BY first_turn, first_seen, id",
         {Id}, [&](Sqlite::Row R) {
           Sighting &S = F.Sightings.emplace_back();
           R.into(S.Campaign, S.Hits, S.FirstSecond, S.FirstSeen, S.LastSeen, S.KnownCase);
         });
  F.Hits = Db.integer("SELECT hits FROM finding_list WHERE id = ?", {Id});

  const History Events = historyOf(Id);
  F.Events = Events.changes();
  Build On;
  chooseStatus(F, Events, Campaign ? std::vector{Campaign} : LastCampaigns[F.Target], On);
  chooseCase(F, Events, On);
  return F;
}

void Derivation::publish(int64_t FindingId) {
  // Splits that were made apart can take all its variants, and it is not listed until it has one.
  if (!Db.integer("SELECT TRUE FROM members JOIN reductions USING (cause) WHERE finding = ?",
                  {FindingId}))
    return Db.run("UPDATE findings SET reduction = NULL WHERE id = ?", {FindingId});
  const Finding F = finding(FindingId);
  Db.run("UPDATE findings SET key = ?, title = ?, traits = ?, status = ?, reduction = ?,"
         " note = nullif(?, ''), link = nullif(?, ''), pass = nullif(?, '') WHERE id = ?",
         {F.Key, F.Title, llvm::join(F.Traits, ","), statusName(F.State), F.CaseId,
          F.latest(EventKind::Note), F.latest(EventKind::Link), F.Case.Pass, F.Id});
  Db.run("DELETE FROM events WHERE finding = ?", {F.Id});
  for (const Event &E : F.Events)
    Db.run("INSERT INTO events VALUES (?, ?, ?, ?,"
           " (SELECT number FROM campaign_numbers WHERE campaign = ?))",
           {F.Id, E.Time, eventName(E.Kind), E.Text, E.Campaign});
}

} // namespace lanesmith::record
