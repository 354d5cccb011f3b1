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
  const PassInfo *infoOf(StringRef Pass) const;
  /// The optional passes that changed the IR, in the order of their last changes.
  std::vector<std::string> suspects() const;
  /// Whether the case was judged, and shows nothing but other symptoms that it had before.
  bool isCured(const Judgement &Seen) const;
  /// Those of the passes, or runs of passes, without each of which the failure goes away.
  llvm::Expected<std::vector<std::string>> curesAmong(llvm::ArrayRef<std::string> Skips) const;
  llvm::Expected<std::vector<std::string>> findCures() const;
  llvm::Error findOccurrence(Blame &Result) const;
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
  for (const PassRun &Run : Traced.Passes)
    if (const PassInfo *Info = infoOf(Run.Name); Run.Changed && Info && Info->IsOptional) {
      std::erase(Names, Run.Name);
      Names.push_back(Run.Name);
    }
  return Names;
}

bool Inquiry::isCured(const Judgement &Seen) const {
  const auto Before = llvm::map_to_vector(Symptom::allOf(Traced), std::mem_fn(&Symptom::str));
  return (Seen.verdict() == Verdict::Pass || isFailure(Seen.verdict())) && !Shown.shownIn(Seen) &&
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

llvm::Error Inquiry::findOccurrence(Blame &Result) const {
  std::vector<std::string> Runs;
  std::vector<unsigned> Numbers;
  for (const PassRun &Run : Traced.Passes) {
    if (Run.Name != Result.Pass)
      continue;
    ++Result.Runs;
    if (Result.Known == FailsIn ? Run.Failed : Run.Changed) {
      Runs.push_back(nameOfRun(Run.Name, Result.Runs));
      Numbers.push_back(Result.Runs);
    }
  }
  if (Numbers.size() == 1)
    Result.Occurrence = Numbers.front();
  if (Numbers.size() <= 1 || Result.Known != GoesAwayWithout)
    return llvm::Error::success();
  llvm::Expected<std::vector<std::string>> Cures = curesAmong(Runs);
  if (Cures && !Cures->empty())
    Result.Occurrence = Numbers[llvm::find(Runs, Cures->back()) - Runs.begin()];
  return Cures.takeError();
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
    auto ChangedIt = [&](const PassRun &Run) { return Run.Name == Pass.Name && Run.Changed; };
    if (!Ops.empty() && llvm::all_of(Ops, Lowers) && llvm::any_of(Traced.Passes, ChangedIt))
      return Pass.Name;
  }
  return "";
}

/// With no one run to blame, from before the first that changed the IR to after the last.
void Inquiry::addIr(Blame &Result) const {
  unsigned Number = 0;
  for (const PassRun &Run : Traced.Passes) {
    Number += Run.Name == Result.Pass;
    if (Run.Name != Result.Pass || !(Result.Occurrence ? Number == Result.Occurrence : Run.Changed))
      continue;
    Result.Before = Result.Before.empty() ? Run.Before : Result.Before;
    Result.After = Run.After;
  }
}

static std::string ruleOf(const Symptom &Shown, const Judgement &Seen) {
  const std::string Rule = Shown.Pass + " " + Shown.rule();
  for (const Violation &V : Seen.Violations)
    if (V.Rule == Shown.Message && V.Circumstances == Shown.Circumstances && !V.Where.empty())
      return Rule + " (" + V.Where + " of case.mlir)";
  return Rule;
}

llvm::Expected<Blame> Inquiry::run(const Needs &Needed) const {
  Blame Result{.HasPasses = true};
  if (!Shown.Pass.empty())
    std::tie(Result.Known, Result.Pass) =
        std::pair(Shown.IsViolation ? BreaksRule : FailsIn, Shown.Pass);
  if (Shown.IsViolation)
    Result.Rule = ruleOf(Shown, Traced);
  // Each try of a hang costs minutes, and a failure that does not recur would seem cured.
  const bool MayAsk = Shown.Kind != Verdict::Timeout && !Shown.IsViolation && Shown.shownIn(Traced);
  if (MayAsk)
    if (llvm::Error Broken = findCures().moveInto(Result.OtherCures))
      return Broken;
  // A pass before the guilty one may only make the input that it mistreats.
  if (Result.Known == Unknown && !Result.OtherCures.empty())
    std::tie(Result.Known, Result.Pass) = std::pair(GoesAwayWithout, Result.OtherCures.back());
  std::erase(Result.OtherCures, Result.Pass);
  // What the GPU alone shows may be the work of ptxas.
  const bool IsOfPtx =
      Shown.Kind > Verdict::CompileError && isFailure(Traced.SimulatorSaid.value_or(Verdict::Pass));
  if (Result.Known == Unknown && MayAsk && IsOfPtx) {
    Result.Pass = originOf(Needed);
    Result.Known = Result.Pass.empty() ? Unknown : MadeTheInstructions;
  }
  if (llvm::Error Broken = findOccurrence(Result))
    return Broken;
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
    return HasPasses ? "lanesmith cannot name the guilty pass: skipping no single optional pass "
                       "helps, and no one pass is known to make all the faulty instructions."
                     : "lanesmith cannot name the guilty pass, since the target lists no passes.";
  }
  llvm_unreachable("unknown basis");
}

} // namespace lanesmith
