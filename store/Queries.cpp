#include "store/Derivation.h"
#include "store/Store.h"

#include "llvm/ADT/STLExtras.h"

namespace lanesmith {

using namespace record;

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

llvm::Expected<std::vector<CampaignRecord>> Store::campaigns() {
  return snapshot(Db, [&] { return selectCampaigns(Db, "TRUE"); });
}

llvm::Expected<std::optional<CampaignRecord>> Store::campaign(int64_t Id) {
  return snapshot(Db, [&] { return lastOf(selectCampaigns(Db, "id = ?", {Id})); });
}

llvm::Expected<std::optional<CampaignRecord>> Store::lastCampaign() {
  return snapshot(Db, [&] {
    return lastOf(selectCampaigns(Db, "id = (SELECT campaign FROM campaign_numbers"
                                      " WHERE turn_here ORDER BY turn_here DESC LIMIT 1)"));
  });
}

static std::vector<Finding> derive(Sqlite &Db, llvm::ArrayRef<int64_t> Ids, int64_t Campaign = 0) {
  Derivation Derived(Db);
  std::vector<Finding> All;
  for (int64_t Id : Ids)
    All.push_back(Derived.finding(Id, Campaign));
  return All;
}

llvm::Expected<std::vector<Finding>> Store::findings() {
  return snapshot(Db, [&] {
    return derive(Db, Db.integers("SELECT id FROM findings WHERE reduction ORDER BY id"));
  });
}

llvm::Expected<std::vector<Finding>> Store::findingsFor(const CampaignRecord &C) {
  return snapshot(Db, [&] {
    return derive(Db,
                  Db.integers("SELECT id FROM findings WHERE target = ? AND reduction ORDER BY id",
                              {C.Target}),
                  C.Id);
  });
}

llvm::Expected<std::optional<Finding>> Store::finding(int64_t Id, int64_t CaseId) {
  return snapshot(Db, [&]() -> std::optional<Finding> {
    const int64_t Now = Db.integer(
        "SELECT id FROM findings WHERE reduction AND id IN"
        " (?1, (SELECT finding FROM former_findings JOIN members USING (cause) WHERE id = ?1))",
        {Id});
    if (!Now)
      return std::nullopt;
    Derivation Derived(Db);
    Finding F = Derived.finding(Now);
    if (CaseId)
      Derived.loadCase(F, CaseId);
    return F;
  });
}

llvm::Expected<std::vector<NamedFile>> Store::filesOf(int64_t CaseId) {
  return snapshot(Db, [&] {
    std::vector<NamedFile> Files;
    Db.run(
        "SELECT name, contents, executable FROM reduction_files WHERE reduction = ? ORDER BY name",
        {CaseId}, [&](Sqlite::Row R) {
          NamedFile &File = Files.emplace_back();
          R.into(File.Name, File.Contents, File.IsExecutable);
        });
    return Files;
  });
}

llvm::Expected<std::string> Store::reducedText(int64_t CaseId) {
  return snapshot(Db, [&] {
    std::string Text;
    Db.run("SELECT reduced FROM reductions WHERE id = ?", {CaseId},
           [&](Sqlite::Row R) { R.into(Text); });
    return Text;
  });
}

llvm::Expected<std::vector<PendingFailure>> Store::pending(int64_t BuildId) {
  return snapshot(Db, [&] {
    std::vector<PendingFailure> All;
    Db.run("SELECT verdict, failure, campaign, program, origin, original, symptom"
           " FROM failures JOIN runs ON id = campaign WHERE fate = 0 AND build = ?"
           " ORDER BY first_turn, campaign, program",
           {BuildId}, [&](Sqlite::Row R) {
             PendingFailure &F = All.emplace_back();
             F.Kind = parseVerdict(R.text()).value_or(Verdict::Unsupported);
             R.into(F.Id, F.Campaign, F.Index, F.Origin, F.Text, F.Symptom);
           });
    return All;
  });
}

llvm::Expected<std::vector<Backlog>> Store::backlogs() {
  return snapshot(Db, [&] {
    std::vector<Backlog> All;
    // SQLite takes the id from the row that has the maximum.
    Db.run("SELECT id, count(DISTINCT failure), max(turn) FROM failures JOIN runs ON id = campaign"
           " WHERE fate = 0 GROUP BY build ORDER BY 3, build",
           {}, [&](Sqlite::Row R) {
             for (CampaignRecord &Last : selectCampaigns(Db, "id = ?", {R.integer()}))
               All.push_back({std::move(Last), static_cast<uint64_t>(R.integer())});
           });
    return All;
  });
}

uint64_t totalWaiting(llvm::ArrayRef<Backlog> Backlogs) {
  uint64_t Total = 0;
  for (const Backlog &B : Backlogs)
    Total += B.Failures;
  return Total;
}

} // namespace lanesmith
