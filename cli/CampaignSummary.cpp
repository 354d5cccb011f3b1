#include "cli/CampaignSummary.h"

#include "cli/Findings.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"

namespace lanesmith {

std::string describeVerdicts(const Tally &Counts) {
  return VerdictTally(Counts.Verdicts).describe();
}

bool CampaignSummary::hasTooManyUnsupported() const {
  return MaxUnsupported.isExceededBy(Counts.count(Verdict::Unsupported), Counts.Programs);
}

static void printFeatures(llvm::raw_ostream &Out, const Tally &Counts, const FeatureSet &Allowed) {
  constexpr unsigned Columns = 4;
  llvm::SmallVector<Feature> Members = Allowed.members();
  size_t Rows = llvm::divideCeil(Members.size(), Columns);
  Out << "Programs with each feature:\n";
  for (size_t Row = 0; Row < Rows; ++Row) {
    for (size_t I = Row; I < Members.size(); I += Rows)
      Out << llvm::formatv("  {0,-18}{1,6}", featureName(Members[I]),
                           Counts.count(Members[I], Members[I]));
    Out << "\n";
  }
  size_t Pairs = Members.size() * (Members.size() - 1) / 2;
  Out << llvm::formatv("{0} of their {1} pairs occurred.\n\n",
                       Pairs - Counts.missingPairs(Allowed).size(), Pairs);
}

void CampaignSummary::print(llvm::raw_ostream &Out) const {
  printFeatures(Out, Counts, Allowed);
  Out << llvm::formatv("Seed {0}: {1} in {2:f1} s on {3}, {4} of them through ptxas.\n",
                       Record.Seed, counted(Counts.Programs, "program", "programs"), WallSeconds,
                       forOneLine(Place), Counts.Assembled);
  if (Counts.Programs)
    Out << describeVerdicts(Counts) << ".\n";
  if (hasTooManyUnsupported())
    Out << "Too many were unsupported for this campaign to count; the first are shown above.\n";
  if (Findings.empty()) {
    Out << (Counts.count(Verdict::Pass)
                ? "No findings. To see what one looks like, add --inject callee-entry-ignored.\n"
                : "No program was judged, so this campaign shows nothing.\n");
    return;
  }
  std::string Db = Database == DefaultDatabase ? "" : " --db " + forShell(Database);
  Out << "\n";
  printFindings(Out, Findings);
  Out << llvm::formatv("\nTo read one:   lanesmith findings {0}{1}\n"
                       "To report it:  lanesmith export {0} -o finding-{0}{1}\n",
                       Findings.front().Id, Db);
}

void CampaignSummary::printJson(llvm::raw_ostream &Out) const {
  llvm::json::Object Verdicts, Features, Seconds{{"wall", WallSeconds}};
  for (auto [Kind, Count] : llvm::enumerate(Counts.Verdicts))
    if (auto V = static_cast<Verdict>(Kind); Count || V == Verdict::Pass)
      Verdicts[verdictName(V)] = Count;
  for (auto [Name, Spent] : llvm::zip_equal(StageNames, Counts.Seconds.Each))
    Seconds[Name] = Spent;
  for (Feature F : FeatureSet::all().members())
    Features[featureName(F)] = Counts.count(F, F);
  llvm::json::Array Missing;
  for (auto [A, B] : Counts.missingPairs(Allowed))
    Missing.push_back(llvm::json::Array{featureName(A), featureName(B)});
  Out << llvm::json::Value(llvm::json::Object{{"seed", Record.Seed},
                                              {"programs", Counts.Programs},
                                              {"resumed_from", 0},
                                              {"on", On},
                                              {"assembled", Counts.Assembled},
                                              {"warp_instructions", Counts.WarpInstructions},
                                              {"verdicts", std::move(Verdicts)},
                                              {"findings", findingsJson(Findings)},
                                              {"seconds", std::move(Seconds)},
                                              {"features", std::move(Features)},
                                              {"missing_pairs", std::move(Missing)}})
      << "\n";
}

} // namespace lanesmith
