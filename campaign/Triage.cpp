#include "campaign/Triage.h"

namespace lanesmith {

static CaseRecord recordOf(const PendingFailure &Failure, const Reduction &Small,
                           const Judgement &Seen) {
  return {.Index = Failure.Index,
          .Origin = Failure.Origin,
          .Original = Failure.Text,
          .Reduced = Small.Text,
          .Kind = Seen.verdict(),
          .Ops = Small.Size.Ops,
          .Calls = Small.Size.Calls,
          .Evidence = Seen.evidence(),
          .Blame = Seen.Blame,
          .Problems = Seen.Problems};
}

llvm::Expected<std::optional<Judgement>> Triage::explain(const Bench &Workers,
                                                         llvm::StringRef Case) {
  auto Seen = Workers.judge(Workers.Judges, Case, {.Assemble = true, .Explain = true});
  if (!Seen || !*Seen || !Reference)
    return Seen;
  auto Control = Workers.judge(*Reference, Case, {});
  if (!Control || !*Control)
    return Control;
  if (Verdict Kind = (*Control)->verdict(); isFailure(Kind))
    (*Seen)->Blame = "The reference compiler fails on this case too, with " +
                     verdictName(Kind).str() + ", so lanesmith itself is suspect.";
  else if (Kind == Verdict::Pass)
    (*Seen)->Blame += " The reference compiler passes.";
  return Seen;
}

/// A fixed finding's case passes now, and one that is not met any more may pass too.
static bool needsCase(const Ledger &Book, const Finding *Known, const Reduction &Small) {
  return !Known || Known->State == Status::Fixed || !Book.hasMet(Known->Id) ||
         std::pair(Small.Size.Ops, Small.Text.size()) <
             std::pair(Known->Case.Ops, Known->Case.Reduced.size());
}

static Deposit unreduced(const Ledger &Book, const Suspicion &Case) {
  return {llvm::formatv("unreduced {0} {1}", Book.Record.Seed, Case.Failure.Index),
          Case.ToHold.str() + ", not yet reduced"};
}

llvm::Expected<std::optional<int64_t>>
Triage::reduceAndFile(Bench Workers, const Suspicion &Case,
                      llvm::function_ref<void()> BeforeFiling) {
  Workers.Baseline = Case.IsRegression ? Workers.Baseline : nullptr;
  Stopwatch Watch;
  Symptom Held = Case.ToHold;
  bool IsCutShort = false;
  Workers.HasHadEnough = [&] {
    return IsCutShort = Held.Kind == Verdict::Timeout && Watch.seconds() >= SecondsForTimeout;
  };
  llvm::Expected<Reduction> Small = shrinkFailure(Workers, Case.Failure.Text, Held);
  Book.Counts.Seconds[Stage::Reduce] += Watch.seconds() * Workers.Judges.size();
  if (!Small)
    return Small.takeError();
  if (Workers.ShouldStop())
    return std::nullopt;

  Deposit Filed{keyOf(Held, Small->Needs),
                titleOf(Held, Small->Needs),
                // It hides no other bug, so there is nothing to steer away from.
                Held.CountsOnLockstep ? "" : Small->Needs.essence().str(),
                {Case.ToHold.str(), Held.str()}};
  // Its traits say nothing yet. All such share one finding, so the next campaign goes on with one.
  if (IsCutShort) {
    Filed = unreduced(Book, Case);
    for (const Finding &Earlier : Book.findings())
      if (Earlier.Title == Filed.Title)
        Filed.Key = Earlier.Key;
  }
  Filed.Refines = Case.Refines;
  Filed.Sighting.Hits = Case.Hits;
  const Finding *Known = Book.withKey(Filed.Key);
  if (needsCase(Book, Known, *Small) || (Case.IsRegression && Known->Case.PassesOn.empty())) {
    llvm::Expected<std::optional<Judgement>> Seen = explain(Workers, Small->Text);
    if (!Seen)
      return Seen.takeError();
    if (!*Seen)
      return std::nullopt;
    Filed.Case = recordOf(Case.Failure, *Small, **Seen);
    Filed.Case->IsMinimal = !IsCutShort;
    Filed.Case->PassesOn = Case.IsRegression ? BaselineName : "";
    Filed.Files = std::move((*Seen)->Files);
    if (!isFailure(Filed.Case->Kind)) {
      Filed.Case->Kind = Case.ToHold.Kind;
      Filed.Case->Evidence = "It did not fail on its last run, so it fails only now and then.\n";
    }
  }
  BeforeFiling();
  return Book.deposit(std::move(Filed));
}

llvm::Expected<int64_t> Triage::fileUnreduced(const Suspicion &Case, const Judgement &Seen) {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  llvm::Expected<lane::OwnedProgram> Program =
      lane::parseCase(Case.Failure.Text, "case.mlir", *Context);
  if (!Program)
    return Program.takeError();
  Deposit Filed = unreduced(Book, Case);
  Filed.Case = recordOf(Case.Failure, {Case.Failure.Text, lane::sizeOf(**Program)}, Seen);
  Filed.Case->IsMinimal = false;
  Filed.Case->PassesOn = Case.IsRegression ? BaselineName : "";
  if (!Seen.Ptx.empty())
    Filed.Files.push_back({"kernel.ptx", Seen.Ptx});
  Filed.Sighting.Hits = Case.Hits;
  return Book.deposit(std::move(Filed));
}

} // namespace lanesmith
