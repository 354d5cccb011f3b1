#include "store/Writing.h"

#include "store/Derivation.h"
#include "store/ProblemJson.h"
#include "store/Tables.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ScopedPrinter.h"

#include <numeric>

using llvm::StringRef;

namespace lanesmith::record {

int64_t lastTurn(Sqlite &Db) { return Db.integer("SELECT max(turn) FROM runs"); }

void addRun(Sqlite &Db, const CampaignRecord &C) {
  Runs.unite(Db, {C.Id,
                  C.buildId(),
                  C.Turn,
                  C.Turn,
                  std::to_string(C.Seed),
                  C.Shard,
                  C.Shards,
                  C.Target,
                  C.CompilerVersion,
                  C.CompilerBuild,
                  C.TargetOptions,
                  C.Generator,
                  C.Placement,
                  C.Settings,
                  C.Version,
                  C.PtxasVersion,
                  C.Gpu,
                  C.Routes,
                  C.Started,
                  C.Updated,
                  C.IsFinished,
                  std::reduce(C.Verdicts.begin(), C.Verdicts.end()),
                  C.Seconds,
                  C.Tally});
}

int64_t addReduction(Sqlite &Db, int64_t Cause, int64_t Campaign, int64_t Generation,
                     StringRef Title, StringRef Traits, const CaseRecord &Case) {
  const int64_t Id = contentId({llvm::itostr(Cause), llvm::itostr(Campaign), Title, Case.Reduced,
                                Case.Original, Case.Baseline});
  Reductions.unite(Db, {Id,
                        Cause,
                        Campaign,
                        Generation,
                        Case.IsMinimal,
                        Case.Ops,
                        Case.Calls,
                        verdictName(Case.Kind),
                        Title,
                        Traits,
                        Case.Index,
                        Case.Origin,
                        Case.Reduced,
                        Case.Original,
                        Case.Evidence,
                        Case.Blame,
                        problemsToJson(Case.Problems),
                        Case.Baseline,
                        verdictName(Case.BaselineKind),
                        Case.RanOnGpu,
                        Case.Pass,
                        Case.Arch,
                        Case.Symptom,
                        Case.Needs,
                        llvm::to_string(toJSON(Case.Form))});
  return Id;
}

std::pair<int64_t, bool> addEvent(Sqlite &Db, int64_t Cause, const Event &E,
                                  std::vector<int64_t> Follows, StringRef Identity) {
  const std::string Earlier = formatFollows(std::move(Follows));
  const int64_t Id = contentId({llvm::itostr(Cause), eventName(E.Kind), Identity, Earlier});
  return {Id, Events.unite(
                  Db, {Cause, Id, Earlier, eventName(E.Kind), E.Text, E.Campaign, E.Turn, E.Time})};
}

void addFailure(Sqlite &Db, const PendingFailure &F, Fate Became) {
  Failures.unite(Db, {F.Id, F.Campaign, F.Index, verdictName(F.Kind), F.Symptom, F.Origin,
                      static_cast<int>(Became), F.Text});
}

void releaseFiledFailures(Sqlite &Db) {
  static_assert(static_cast<int>(Fate::Waiting) == 0, "the schema's index and view count on it");
  Db.run("UPDATE failures SET fate = ?, original = ''"
         " WHERE fate = 0 AND EXISTS (SELECT * FROM hits WHERE failure = failures.failure)",
         {static_cast<int>(Fate::Filed)});
}

void publishFindings(Sqlite &Db, StringRef Target) {
  Derivation Derived(Db);
  for (int64_t Id : Db.integers("SELECT id FROM findings WHERE ? IN ('', target)", {Target}))
    Derived.publish(Id);
}

} // namespace lanesmith::record
