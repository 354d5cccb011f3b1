#include "cli/CampaignSummary.h"

#include "cli/Findings.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"

namespace lanesmith {

void CampaignSummary::take(llvm::ArrayRef<Finding> All,
                           const std::map<int64_t, std::string> &KnownCases) {
  for (const Finding &F : All) {
    if (F.State == Status::Fixed) {
      if (llvm::is_contained(llvm::map_range(F.Events, [](const Event &E) { return E.Campaign; }),
                             Record.Id))
        Fixed.push_back(F);
    } else if (F.sightingIn(Record.Id)) {
      Findings.push_back(F);
      if (KnownCases.contains(F.Id) && !F.isExcused())
        Findings.back().State = Status::Known;
    }
  }
}

ExitStatus CampaignSummary::status() const {
  // A failure that waits, or found no room, is like some finding that was met, if there is any.
  bool HasUnexplained = Findings.empty() && Counts.failures() > Counts.FailedOnBaseline && Pending;
  if (HasUnexplained || !llvm::all_of(Findings, std::mem_fn(&Finding::isExcused)))
    return ExitStatus::Failures;
  bool JudgedNone = !Counts.count(Verdict::Pass) && !Counts.failures() && !Record.IsFinished;
  bool AllRefused = Counts.Programs && Counts.count(Verdict::Refused) == Counts.Programs;
  return hasTooManyUnsupported() || JudgedNone || AllRefused ||
                 (!Counts.Programs && Record.Shards == 1)
             ? ExitStatus::Unable
             : ExitStatus::Clean;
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

void CampaignSummary::printFailures(llvm::raw_ostream &Out) const {
  if (HasBaseline)
    Out << counted(Counts.FailedOnBaseline, "failure is", "failures are")
        << " the baseline's too, and no regression.\n";
  if (Pending)
    Out << counted(Pending, "failure is", "failures are")
        << " kept for the next campaign to reduce.\n";
  if (Counts.Unkept)
    Out << counted(Counts.Unkept, "more failure", "more failures")
        << " found no room to wait; a larger --reduce-share helps.\n";
  if (!Counts.Avoided.empty()) {
    Out << llvm::formatv("Steering: {0}% of the programs after a finding avoided its traits:\n",
                         100 - VisitPercentage);
    for (const FeatureSet &Traits : Counts.Avoided)
      Out << "  " << llvm::join(llvm::split(Traits.str(), ','), " with ") << "\n";
  }
  if (!Fixed.empty()) {
    Out << "\n";
    printFindings(Out, Fixed, Record.Id);
  }
}

void CampaignSummary::print(llvm::raw_ostream &Out) const {
  printFeatures(Out, Counts, Counts.Allowed);
  Out << "Seed " << Record.Seed;
  if (Record.Shards > 1)
    Out << llvm::formatv(", shard {0}/{1}", Record.Shard, Record.Shards);
  Out << llvm::formatv(": {0} in {1:f1} s on {2}, {3} of them through ptxas.\n",
                       counted(Counts.Programs, "program", "programs"), Counts.WallSeconds,
                       forOneLine(Place), Counts.Assembled);
  if (Counts.Programs)
    Out << VerdictTally(Counts.Verdicts).describe() << ".\n";
  if (hasTooManyUnsupported())
    Out << "Too many were unsupported for this campaign to count; the first are shown above.\n";
  printFailures(Out);
  if (Findings.empty()) {
    if (!Counts.count(Verdict::Pass) && !Counts.failures())
      Out << "No program was judged, so this campaign shows nothing.\n";
    else if (Record.Target == "reference" && Fixed.empty() && !Counts.failures())
      Out << "No findings. To see what one looks like, add --inject callee-entry-ignored.\n";
    else
      Out << "No findings.\n";
    return;
  }
  Out << "\n";
  printFindings(Out, Findings, Record.Id);
  auto First = llvm::find_if_not(Findings, std::mem_fn(&Finding::isExcused));
  if (First == Findings.end())
    return;
  Out << llvm::formatv("\nTo read one:   lanesmith findings {0}{1}\n"
                       "To report it:  lanesmith export {0} -o finding-{0}{1}\n"
                       "Once reported: lanesmith findings {0} --mark known{1}\n",
                       First->Id, Database == DefaultDatabase ? "" : " --db " + forShell(Database));
}

void CampaignSummary::printJson(llvm::raw_ostream &Out) const {
  llvm::json::Object Features, Seconds{{"wall", Counts.WallSeconds}};
  for (auto [Name, Spent] : llvm::zip_equal(StageNames, Counts.Seconds.Each))
    Seconds[Name] = Spent;
  for (Feature F : FeatureSet::all().members())
    Features[featureName(F)] = Counts.count(F, F);
  llvm::json::Array Missing, Avoided;
  for (const FeatureSet &Traits : Counts.Avoided)
    Avoided.push_back(llvm::json::Array(llvm::map_range(Traits.members(), featureName)));
  for (auto [A, B] : Counts.missingPairs(Counts.Allowed))
    Missing.push_back(llvm::json::Array{featureName(A), featureName(B)});
  Out << llvm::json::Value(llvm::json::Object{{"seed", Record.Seed},
                                              {"programs", Counts.Programs},
                                              {"resumed_from", ResumedFrom},
                                              {"finished", Record.IsFinished},
                                              {"on", On},
                                              {"assembled", Counts.Assembled},
                                              {"warp_instructions", Counts.WarpInstructions},
                                              {"verdicts", verdictsJson(Counts.Verdicts)},
                                              {"findings", findingsJson(Findings, Record.Id)},
                                              {"fixed", findingsJson(Fixed, Record.Id)},
                                              {"pending", Pending},
                                              {"unkept", Counts.Unkept},
                                              {"failed_on_baseline", Counts.FailedOnBaseline},
                                              {"avoided", std::move(Avoided)},
                                              {"seconds", std::move(Seconds)},
                                              {"features", std::move(Features)},
                                              {"missing_pairs", std::move(Missing)}})
      << "\n";
}

} // namespace lanesmith
