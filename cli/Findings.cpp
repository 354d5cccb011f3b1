#include "cli/Findings.h"

#include "cli/Text.h"

#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

static uint64_t hitsOf(const Finding &F, int64_t Campaign) {
  const Sighting *Own = F.sightingIn(Campaign);
  return Own ? Own->Hits : Campaign ? 0 : F.Hits;
}

void printFindings(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings, int64_t Campaign) {
  constexpr const char *Row = "{0,4}  {1,-7} {2,7} {3,4} {4,5}  {5}{6}\n";
  Out << llvm::formatv(Row, "id", "status", "hits", "ops", "calls", "title", "");
  bool OneTarget = llvm::all_equal(llvm::map_range(Findings, [](auto &F) { return F.Target; }));
  for (const Finding &F : Findings) {
    Out << llvm::formatv(Row, F.Id, statusName(F.State), hitsOf(F, Campaign), F.Case.Ops,
                         F.Case.Calls, forOneLine((OneTarget ? "" : F.Target + ": ") + F.Title),
                         F.Case.isRegression() ? " (a regression)" : "");
    if (!F.KnownCase.empty())
      Out << llvm::formatv(Row, "", "", "", "", "", "the known case ", forOneLine(F.KnownCase));
  }
}

void printVariants(llvm::raw_ostream &Out, const Finding &F) {
  if (F.Variants.size() < 2)
    return;
  constexpr const char *Row = "{0,9} {1,7} {2,4}  {3}\n";
  Out << llvm::formatv(Row, "variant", "hits", "ops", "what its case needs");
  for (auto [Index, V] : llvm::enumerate(F.Variants))
    Out << llvm::formatv(Row, Index + 1, V.Hits, V.Ops, forOneLine(V.Needs));
}

static llvm::json::Array namesJson(llvm::ArrayRef<std::string> Names) {
  return llvm::json::Array(llvm::map_range(Names, forJson));
}

llvm::json::Array variantsJson(const Finding &F) {
  llvm::json::Array All;
  for (auto [Index, V] : llvm::enumerate(F.Variants))
    All.push_back(llvm::json::Object{{"variant", Index + 1},
                                     {"title", forJson(V.Title)},
                                     {"needs", forJson(V.Needs)},
                                     {"hits", V.Hits},
                                     {"ops", V.Ops},
                                     {"traits", namesJson(V.Traits)},
                                     {"case", forJson(V.Reduced)}});
  return All;
}

void printHistory(llvm::raw_ostream &Out, const Finding &F) {
  Out << llvm::formatv("Finding {0} is {1}: {2} in {3}, first seen {4} and last {5}.\n", F.Id,
                       F.State == Status::Back ? "back again" : statusName(F.State),
                       counted(F.Hits, "hit", "hits"),
                       counted(F.Sightings.size(), "campaign", "campaigns"),
                       forOneLine(F.firstSeen()), forOneLine(F.lastSeen()));
  if (!F.KnownCase.empty())
    Out << "The known case " << forOneLine(F.KnownCase) << " shows it.\n";
  for (const Event &E : F.Events)
    Out << "  " << forOneLine(E.Time) << "  " << eventName(E.Kind)
        << (E.Text.empty() ? "" : "  " + forOneLine(E.Text)) << "\n";
}

llvm::json::Object findingJson(const Finding &F, int64_t Campaign) {
  auto OrNull = [](const std::string &Text) {
    return Text.empty() ? llvm::json::Value(nullptr) : forJson(Text);
  };
  return llvm::json::Object{{"id", F.Id},
                            {"verdict", verdictName(F.Case.Kind)},
                            {"title", forJson(F.Title)},
                            {"hits", hitsOf(F, Campaign)},
                            {"ops", F.Case.Ops},
                            {"calls", F.Case.Calls},
                            {"target", forJson(F.Target)},
                            {"status", statusName(F.State)},
                            {"traits", namesJson(F.Traits)},
                            {"pass", OrNull(F.Case.Pass)},
                            {"variants", std::max<size_t>(F.Variants.size(), 1)},
                            {"reduced", F.Case.IsMinimal},
                            {"regression", F.Case.isRegression()},
                            {"first_seen", OrNull(F.firstSeen())},
                            {"last_seen", OrNull(F.lastSeen())},
                            {"note", OrNull(F.latest(EventKind::Note))},
                            {"link", OrNull(F.latest(EventKind::Link))},
                            {"known_case", OrNull(F.KnownCase)}};
}

llvm::json::Array findingsJson(llvm::ArrayRef<Finding> Findings, int64_t Campaign) {
  llvm::json::Array All;
  for (const Finding &F : Findings)
    All.push_back(findingJson(F, Campaign));
  return All;
}

std::string nameOf(const Backlog &Failures) {
  constexpr size_t Digits = 8;
  return llvm::utohexstr(Failures.Campaign.buildId(), /*LowerCase=*/true).substr(0, Digits);
}

void printBacklogs(llvm::raw_ostream &Out, llvm::ArrayRef<Backlog> Backlogs) {
  for (const Backlog &B : Backlogs)
    Out << llvm::formatv("{0} for the next campaign on build {1}: {2}, {3}\n",
                         counted(B.Failures, "failure waits", "failures wait"), nameOf(B),
                         forOneLine(B.Campaign.compiler()), forOneLine(B.Campaign.TargetOptions));
  if (!Backlogs.empty())
    Out << "If a build will not run again, 'lanesmith findings --dismiss BUILD' ends the wait.\n";
}

llvm::json::Array backlogsJson(llvm::ArrayRef<Backlog> Backlogs) {
  llvm::json::Array All;
  for (const Backlog &B : Backlogs)
    All.push_back(llvm::json::Object{{"build", nameOf(B)},
                                     {"compiler", forJson(B.Campaign.compiler())},
                                     {"options", forJson(B.Campaign.TargetOptions)},
                                     {"pending", B.Failures}});
  return All;
}

llvm::json::Object verdictsJson(llvm::ArrayRef<uint64_t> Counts) {
  llvm::json::Object Verdicts;
  for (auto [Kind, Count] : llvm::enumerate(Counts))
    if (auto V = static_cast<Verdict>(Kind); Count || V == Verdict::Pass)
      Verdicts[verdictName(V)] = Count;
  return Verdicts;
}

} // namespace lanesmith
