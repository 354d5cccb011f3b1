#include "triage/Blame.h"

using llvm::StringRef;

namespace lanesmith {

using enum Blame::Basis;

namespace {
/// Compiles one case with passes left out.
class Inquiry {
public:
  Inquiry(const TriageWorkers &Workers, StringRef Case, const Symptom &Shown, Judgement Traced)
      : Workers(Workers), Case(Case), Shown(Shown), Traced(std::move(Traced)) {}

  llvm::Expected<Blame> run(const Needs &Needed) const;

private:
  struct Run {
    /// Among the runs of its pass, from 1, and among those of all passes.
    unsigned Occurrence;
    size_t Position;
  };

  const PassInfo *infoOf(StringRef Pass) const;
  /// The optional passes that changed the IR.
  std::vector<std::string> suspects() const;
  /// Whether the case was judged, and shows nothing but other symptoms that it had before.
  bool isCured(const Judgement &Seen) const;
  /// Those of the passes, or runs of passes, without each of which the failure goes away.
  llvm::Expected<std::vector<std::string>> curesAmong(llvm::ArrayRef<std::string> Skips) const;
  llvm::Expected<std::vector<std::string>> findCures() const;
  std::vector<Run> runsOf(StringRef Pass) const;
  /// Of a pass that cures, the last run that does so alone. If none does, its first, with no
  /// number.
  llvm::Expected<Run> runToBlame(const std::string &Pass) const;
  llvm::Error blameLastCure(Blame &Result) const;
  std::string originOf(const Needs &Needed) const;
  void addIr(Blame &Result) const;

  const TriageWorkers &Workers;
  StringRef Case;
  const Symptom &Shown;
  Judgement Traced;
};
} // namespace

const PassInfo *Inquiry::infoOf(StringRef Pass) const {
  const llvm::ArrayRef<PassInfo> All = Workers.Judges.passes();
  const PassInfo *Found = std::ranges::find(All, Pass, &PassInfo::Name);
  return Found == All.end() ? nullptr : Found;
}

std::vector<std::string> Inquiry::suspects() const {
  std::vector<std::string> Names;
  for (const PassRun &Each : Traced.Passes)
    if (const PassInfo *Info = infoOf(Each.Name);
        Each.Changed && Info && Info->IsOptional && !llvm::is_contained(Names, Each.Name))
      Names.push_back(Each.Name);
  return Names;
}

bool Inquiry::isCured(const Judgement &Seen) const {
  const auto Before = llvm::map_to_vector(Symptom::allOf(Traced), std::mem_fn(&Symptom::str));
  return (isClean(Seen.verdict()) || isFailure(Seen.verdict())) && !Shown.shownIn(Seen) &&
         llvm::all_of(Symptom::allOf(Seen),
                      [&](const Symptom &S) { return llvm::is_contained(Before, S.str()); });
}

llvm::Expected<std::vector<std::string>>
Inquiry::curesAmong(llvm::ArrayRef<std::string> Skips) const {
  std::vector<Job> Jobs(Skips.size(), Workers.jobFor(Case, Shown.Kind));
  for (auto [Work, Skip] : llvm::zip_equal(Jobs, Skips))
    Work.Extra.Passes.Skipped.push_back(Skip);
  std::vector<std::string> Cures;
  auto Take = [&](size_t I, const JobResult &R) {
    if (isCured(R.Result))
      Cures.push_back(Skips[I]);
  };
  if (llvm::Error Broken = Workers.Judges.judgeAll(Jobs, Take, Workers.ShouldStop))
    return Broken;
  return Cures;
}

llvm::Expected<std::vector<std::string>> Inquiry::findCures() const {
  const std::vector<std::string> Suspects = suspects();
  if (Suspects.size() > 2) {
    // One run clears them all, if the failure survives it.
    Extras Bare = Workers.jobFor(Case, Shown.Kind).Extra;
    Bare.Passes.Skipped = Suspects;
    auto Seen = Workers.judge(Workers.Judges, Case, Bare);
    if (!Seen)
      return Seen.takeError();
    if (!*Seen || Shown.shownIn(**Seen))
      return std::vector<std::string>();
  }
  return curesAmong(Suspects);
}

std::vector<Inquiry::Run> Inquiry::runsOf(StringRef Pass) const {
  std::vector<Run> Runs;
  for (auto [Position, Each] : llvm::enumerate(Traced.Passes))
    if (Each.Name == Pass)
      Runs.push_back({static_cast<unsigned>(Runs.size() + 1), Position});
  return Runs;
}

llvm::Expected<Inquiry::Run> Inquiry::runToBlame(const std::string &Pass) const {
  std::vector<Run> Runs = runsOf(Pass);
  std::erase_if(Runs, [&](Run R) { return !Traced.Passes[R.Position].Changed; });
  if (Runs.size() == 1)
    return Runs.front();
  const auto Names =
      llvm::map_to_vector(Runs, [&](Run R) { return nameOfRun(Pass, R.Occurrence); });
  llvm::Expected<std::vector<std::string>> Cures = curesAmong(Names);
  if (!Cures)
    return Cures.takeError();
  if (Cures->empty())
    return Run{0, Runs.front().Position};
  return Runs[llvm::find(Names, Cures->back()) - Names.begin()];
}

/// An earlier pass may only make the input that a later one mistreats.
llvm::Error Inquiry::blameLastCure(Blame &Result) const {
  size_t Latest = 0;
  for (const std::string &Pass : Result.OtherCures) {
    llvm::Expected<Run> Own = runToBlame(Pass);
    if (!Own)
      return Own.takeError();
    if (Own->Position >= Latest)
      std::tie(Result.Known, Result.Pass, Result.Occurrence, Latest) =
          std::tuple(GoesAwayWithout, Pass, Own->Occurrence, Own->Position);
  }
  return llvm::Error::success();
}

/// The pass that makes the instructions of all that the case needs, if there is one.
std::string Inquiry::originOf(const Needs &Needed) const {
  const bool IsHazard = Shown.Race || Shown.Kind == Verdict::BadAccess;
  std::set<std::string> Ops = Needed.Ops;
  if (IsHazard)
    Ops.insert(PassInfo::Barrier);
  for (const PassInfo &Pass : Workers.Judges.passes()) {
    auto Lowers = [&](const std::string &Op) {
      return llvm::is_contained(Pass.Lowers, Op) ||
             (Needed.Arithmetic.contains(Op) &&
              llvm::is_contained(Pass.Lowers, PassInfo::Elementwise));
    };
    auto ChangedIt = [&](const PassRun &Each) { return Each.Name == Pass.Name && Each.Changed; };
    if (!Ops.empty() && llvm::all_of(Ops, Lowers) && llvm::any_of(Traced.Passes, ChangedIt))
      return Pass.Name;
  }
  return "";
}

/// With no one run to blame, from before the first that changed the IR to after the last.
void Inquiry::addIr(Blame &Result) const {
  unsigned Number = 0;
  for (const PassRun &Each : Traced.Passes) {
    Number += Each.Name == Result.Pass;
    if (Each.Name != Result.Pass ||
        !(Result.Occurrence ? Number == Result.Occurrence : Each.Changed))
      continue;
    Result.Before = Result.Before.empty() ? Each.Before : Result.Before;
    Result.After = Each.After;
  }
}

static std::string ruleOf(const Symptom &Shown, const Judgement &Seen) {
  const std::string Rule = Shown.Pass + " " + Shown.rule();
  for (const Violation &V : Seen.Violations)
    if (V.Rule == Shown.Message && V.Circumstances == Shown.Circumstances && !V.Where.empty())
      return Rule + " (" + V.Where + " of the case)";
  return Rule;
}

llvm::Expected<Blame> Inquiry::run(const Needs &Needed) const {
  Blame Result{.HasPasses = true};
  if (!Shown.Pass.empty())
    std::tie(Result.Known, Result.Pass) =
        std::pair(Shown.IsViolation ? BreaksRule : FailsIn, Shown.Pass);
  if (Shown.IsViolation)
    Result.Rule = ruleOf(Shown, Traced);
  // Each try of a hang on a GPU costs minutes, and a failure that does not recur would seem cured.
  const bool IsCostly = Shown.Kind == Verdict::Timeout && Traced.RanOnGpu;
  const bool MayAsk = !IsCostly && !Shown.IsViolation && Shown.shownIn(Traced);
  Result.TriedSkipping = MayAsk;
  if (MayAsk)
    if (llvm::Error Broken = findCures().moveInto(Result.OtherCures))
      return Broken;
  if (Result.Known == Unknown)
    if (llvm::Error Broken = blameLastCure(Result))
      return Broken;
  std::erase(Result.OtherCures, Result.Pass);
  // What the GPU alone shows may be the work of ptxas.
  const bool IsOfPtx =
      Shown.Kind > Verdict::CompileError && isFailure(Traced.SimulatorSaid.value_or(Verdict::Pass));
  if (Result.Known == Unknown && MayAsk && IsOfPtx) {
    Result.Pass = originOf(Needed);
    Result.Known = Result.Pass.empty() ? Unknown : MadeTheInstructions;
  }
  Result.Runs = runsOf(Result.Pass).size();
  if (Result.Known == FailsIn || Result.Runs == 1)
    Result.Occurrence = Result.Runs;
  addIr(Result);
  return Result;
}

llvm::Expected<std::optional<Blame>> findGuiltyPass(const TriageWorkers &Workers, StringRef Case,
                                                    const Needs &Needed, const Symptom &Shown) {
  if (Workers.Judges.passes().empty())
    return Blame();
  Extras Extra = Workers.jobFor(Case, Shown.Kind).Extra;
  Extra.Passes.Trace = Tracing::Ir;
  auto Traced = Workers.judge(Workers.Judges, Case, Extra);
  if (!Traced)
    return Traced.takeError();
  if (!*Traced)
    return std::nullopt;
  llvm::Expected<Blame> Result = Inquiry(Workers, Case, Shown, std::move(**Traced)).run(Needed);
  if (!Result)
    return Result.takeError();
  return Workers.ShouldStop() ? std::nullopt : std::optional(std::move(*Result));
}

std::string Blame::describe() const {
  const std::string Run = Occurrence && Runs > 1
                              ? llvm::formatv("run {0} of the pass {1}", Occurrence, Pass).str()
                              : "the pass " + Pass;
  const std::string Others =
      OtherCures.empty()
          ? ""
          : llvm::formatv(" It {0}goes away without {1}.", Known == FailsIn ? "" : "also ",
                          llvm::join(OtherCures, ", or without "))
                .str();
  switch (Known) {
  case FailsIn:
    return "The compiler fails in " + Run + "." + Others;
  case BreaksRule:
    return "The pass " + Rule + ".";
  case GoesAwayWithout:
    return "The failure goes away without " + Run + "." + Others;
  case MadeTheInstructions:
    return "The faulty instructions come from " + Run +
           ". Skipping an optional pass does not help.";
  case Unknown:
    if (HasPasses && !TriedSkipping)
      return "lanesmith does not look for the guilty pass of a hang on a GPU, or of a failure that "
             "does not recur.";
    return HasPasses ? "lanesmith cannot name the guilty pass: skipping no single optional pass "
                       "helps, and no one pass is known to make all the faulty instructions."
                     : "lanesmith cannot name the guilty pass, since the target lists no passes.";
  }
  llvm_unreachable("unknown basis");
}

} // namespace lanesmith
