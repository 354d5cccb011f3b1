#include "cli/CampaignSummary.h"

#include "cli/Findings.h"
#include "cli/Judged.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"

namespace lanesmith {

void CampaignSummary::take(llvm::ArrayRef<Finding> All) {
  for (const Finding &F : All) {
    if (F.wasFixedBy(Record.Id))
      Fixed.push_back(F);
    else if (F.State != Status::Fixed && F.sightingIn(Record.Id))
      Findings.push_back(F);
  }
}

ExitStatus CampaignSummary::status() const {
  if (Unexplained || !llvm::all_of(Findings, std::mem_fn(&Finding::isExcused)))
    return ExitStatus::Failures;
  // A shard is empty where there are more shards than programs.
  const bool IsEmptyShard = !Counts.Programs && Record.Shards > 1 && Record.IsFinished;
  return (!Counts.judged() && !IsEmptyShard) || hasTooManyUnsupported() ||
                 VerdictTally(Counts.Verdicts).isMostlyRefused()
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

void CampaignSummary::printGaps(llvm::raw_ostream &Out) const {
  printReasons(Out,
               hasTooManyUnsupported() ? "Too many were unsupported for this campaign to count:"
                                       : "Unsupported:",
               Counts.Unsupported);
  printReasons(Out,
               VerdictTally(Counts.Verdicts).isMostlyRefused()
                   ? "Too many were refused for this campaign to count:"
                   : "Refused:",
               Counts.Refusals);
  for (const auto &[Text, Programs] : Counts.Notes)
    Out << "For " << counted(Programs, "program", "programs") << ", " << forOneLine(Text) << ".\n";
}

void CampaignSummary::printFailures(llvm::raw_ostream &Out) const {
  printBaselineTable(Out, Counts);
  printReasons(Out, "Newly refused, where the baseline passes:", Counts.NewlyRefused, GenCommand);
  if (Counts.FailedOnBaseline)
    Out << counted(Counts.FailedOnBaseline, "failure is", "failures are")
        << " only counted, since the baseline fails there too, and no more loudly.\n";
  if (Pending)
    Out << counted(Pending, "failure is", "failures are")
        << " kept for the next campaign on this build to reduce"
        << (Unexplained ? llvm::formatv(", {0} of them like no finding", Unexplained).str() : "")
        << ".\n";
  if (Counts.Unkept)
    Out << counted(Counts.Unkept, "more failure", "more failures")
        << " with the same symptoms found no room to wait; a larger --reduce-share helps.\n";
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
                       forOneLine(Place.describe(Counts.RanOnGpu, Counts.Programs)),
                       Counts.Assembled);
  if (Counts.Programs)
    Out << VerdictTally(Counts.Verdicts).describe() << ".\n";
  printGaps(Out);
  printFailures(Out);
  if (Findings.empty()) {
    if (!Counts.judged())
      Out << "No program was judged, so this campaign shows nothing.\n";
    else if (status() != ExitStatus::Clean)
      Out << "No findings so far.\n";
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
                                              {"on", runOnName(Place.of(Counts.RanOnGpu != 0))},
                                              {"ran_on_gpu", Counts.RanOnGpu},
                                              {"notes", jsonOf(Counts.Notes)},
                                              {"refusals", reasonsJson(Counts.Refusals)},
                                              {"unsupported", reasonsJson(Counts.Unsupported)},
                                              {"baseline", jsonOf(Counts.AgainstBaseline)},
                                              {"newly_refused", reasonsJson(Counts.NewlyRefused)},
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
