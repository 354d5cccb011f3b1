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

/// After a heading, on as many indented lines as they need.
static void printNames(llvm::raw_ostream &Out, llvm::ArrayRef<std::string> Names) {
  constexpr size_t Width = 100;
  size_t Column = Width;
  for (const std::string &Name : Names) {
    if (Column + Name.size() + 1 > Width) {
      Out << "\n ";
      Column = 1;
    }
    Out << " " << forOneLine(Name);
    Column += Name.size() + 1;
  }
  Out << "\n";
}

void CampaignSummary::printReach(llvm::raw_ostream &Out) const {
  if (!Counts.Programs)
    return;
  std::vector<std::string> Absent, Idle;
  const llvm::SmallVector<Feature> Members = Counts.Allowed.members();
  for (Feature F : Members)
    if (!Counts.count(F, F))
      Absent.push_back(featureName(F).str());
  const size_t Pairs = Tally::possiblePairs(Counts.Allowed).size();
  Out << llvm::formatv("The programs had {0} of {1} features, and {2} of their {3} pairs.",
                       Members.size() - Absent.size(), Members.size(),
                       Pairs - Counts.missingPairs(Counts.Allowed).size(), Pairs)
      << (Absent.empty() ? "" : " None had:");
  printNames(Out, Absent);
  if (Counts.ChangedBy.empty())
    return;
  std::vector<std::string> Active;
  for (const auto &[Pass, Programs] : Counts.ChangedBy)
    Programs ? Active.push_back(llvm::formatv("{0}:{1}", Pass, Programs)) : Idle.push_back(Pass);
  Out << llvm::formatv("Of {0} whose passes were traced, these passes changed so many:",
                       counted(Counts.Traced, "program", "programs"));
  printNames(Out, Active);
  if (!Idle.empty()) {
    Out << counted(Idle.size(), "pass", "passes") << " never acted:";
    printNames(Out, Idle);
  }
}

static std::string describe(const FeatureSet &Features) {
  return llvm::join(llvm::split(Features.str(), ','), " with ");
}

void CampaignSummary::printSteering(llvm::raw_ostream &Out) const {
  if (!Counts.Steered.Avoided.empty())
    Out << "Steering: most of the later programs avoided each of these, since a bug spoils many "
           "that have it:\n";
  for (const FeatureSet &Traits : Counts.Steered.Avoided)
    Out << "  " << describe(Traits) << "\n";
  for (const auto &[Pass, Programs] : Counts.CompiledWithout) {
    Out << "Steering: " << counted(Programs, "program was", "programs were")
        << " compiled without the guilty pass " << forOneLine(Pass) << ", for having:\n";
    for (const Detour &D : Counts.Steered.Detours)
      if (D.Pass == Pass)
        Out << "  " << (D.Features.empty() ? "any features" : describe(D.Features)) << "\n";
  }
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
}

void CampaignSummary::printWhatToActOn(llvm::raw_ostream &Out) const {
  std::vector<Finding> Listed = Findings;
  const auto Excused = std::ranges::stable_partition(Listed, std::not_fn(&Finding::isExcused));
  const size_t Open = Listed.size() - Excused.size();
  if (Open)
    Out << counted(Open, "finding", "findings") << " to act on";
  else if (!Counts.judged())
    Out << "No program was judged, so this campaign shows nothing";
  else if (!Findings.empty())
    Out << "No new findings" << (status() == ExitStatus::Clean ? "" : " so far");
  else
    Out << "No findings" << (status() == ExitStatus::Clean ? "" : " so far");
  if (!Excused.empty())
    Out << "; " << Excused.size() << " known or ignored";
  if (!Fixed.empty())
    Out << "; " << Fixed.size() << " fixed";
  Out << ".";
  llvm::append_range(Listed, Fixed);
  if (Listed.empty() && Record.Target == "reference" && status() == ExitStatus::Clean &&
      !Counts.failures())
    Out << " To see what one looks like, add --inject callee-entry-ignored.";
  Out << "\n\n";
  if (Listed.empty())
    return;
  printFindings(Out, Listed, Record.Id);
  if (Open)
    Out << llvm::formatv("\nTo read one:   lanesmith findings {0}{1}\n"
                         "To report it:  lanesmith export {0} -o finding-{0}{1}\n"
                         "Once reported: lanesmith findings {0} --mark known{1}\n",
                         Listed.front().Id,
                         Database == DefaultDatabase ? "" : " --db " + forShell(Database));
  Out << "\n";
}

void CampaignSummary::print(llvm::raw_ostream &Out) const {
  printWhatToActOn(Out);
  Out << "Seed " << Record.Seed;
  if (Record.Shards > 1)
    Out << llvm::formatv(", shard {0}/{1}", Record.Shard, Record.Shards);
  Out << llvm::formatv(": {0} in {1:f1} s", counted(Counts.Programs, "program", "programs"),
                       Counts.WallSeconds);
  if (OnlyCompiles)
    Out << ". They were compiled and not run, so no value was checked.\n";
  else
    Out << llvm::formatv(" on {0}, {1} of them through ptxas.\n",
                         forOneLine(Place.describe(Counts.RanOnGpu, Counts.Programs)),
                         Counts.Assembled);
  if (Counts.Programs)
    Out << VerdictTally(Counts.Verdicts).describe() << ".\n";
  printGaps(Out);
  printFailures(Out);
  printSteering(Out);
  printReach(Out);
}

void CampaignSummary::printJson(llvm::raw_ostream &Out) const {
  llvm::json::Object Features, Reached, Seconds{{"wall", Counts.WallSeconds}};
  for (auto [Name, Spent] : llvm::zip_equal(StageNames, Counts.Seconds.Each))
    Seconds[Name] = Spent;
  for (auto [Name, Signals] : llvm::zip_equal(Reach::KindNames, Counts.Reached))
    Reached[Name] = Signals.size();
  for (Feature F : FeatureSet::all().members())
    Features[featureName(F)] = Counts.count(F, F);
  llvm::json::Array Missing, Avoided;
  for (const FeatureSet &Traits : Counts.Steered.Avoided)
    Avoided.push_back(llvm::json::Array(llvm::map_range(Traits.members(), featureName)));
  for (auto [A, B] : Counts.missingPairs(Counts.Allowed))
    Missing.push_back(llvm::json::Array{featureName(A), featureName(B)});
  Out << llvm::json::Value(llvm::json::Object{
             {"seed", Record.Seed},
             {"programs", Counts.Programs},
             {"resumed_from", ResumedFrom},
             {"finished", Record.IsFinished},
             {"on", OnlyCompiles ? "nothing" : runOnName(Place.of(Counts.RanOnGpu != 0))},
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
             {"compiled_without", jsonOf(Counts.CompiledWithout)},
             {"passes", jsonOf(Counts.ChangedBy)},
             {"traced", Counts.Traced},
             {"reached", std::move(Reached)},
             {"seconds", std::move(Seconds)},
             {"features", std::move(Features)},
             {"missing_pairs", std::move(Missing)}})
      << "\n";
}

} // namespace lanesmith
