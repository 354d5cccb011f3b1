#include "campaign/Triage.h"

#include "corpus/Files.h"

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
          .Problems = Seen.Problems,
          .RanOnGpu = Seen.RanOnGpu};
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

Deposit Triage::unreduced(const Suspicion &Case) const {
  // By the build and the program: the same place in a campaign may hold another bug.
  const PendingFailure &Failure = Case.Failure;
  const int64_t Id =
      Failure.Id ? Failure.Id : failureId(Book.Record.buildId(), Failure.Text, Failure.Kind);
  Deposit Filed{.Key = Case.Unreduced,
                .Title = Case.ToHold.str() + ", not yet reduced",
                .Symptoms = {Case.ToHold.str()}};
  if (Filed.Key.empty())
    std::tie(Filed.Key, Filed.Unreduced) = std::pair("unreduced " + std::to_string(Id), Id);
  return Filed;
}

bool Triage::showsUnreduced(const Symptom &Shown) const {
  return llvm::any_of(Book.findings(), [&](const Finding &F) {
    return !F.Case.IsMinimal && !F.isExcused() && Book.hasMet(F) &&
           llvm::is_contained(F.Symptoms, Shown.str());
  });
}

llvm::Expected<bool> Triage::addCase(const Bench &Workers, const Suspicion &Case,
                                     const Reduction &Small, Deposit &Filed) {
  llvm::Expected<std::optional<Judgement>> Seen = explain(Workers, Small.Text);
  if (!Seen)
    return Seen.takeError();
  if (!*Seen)
    return false;
  CaseRecord &Record = Filed.Case.emplace(recordOf(Case.Failure, Small, **Seen));
  Filed.Files = std::move((*Seen)->Files);
  // lanesmith's own files come last, and keep their names.
  std::ranges::reverse(Filed.Files);
  makeNamesDistinct(Filed.Files);
  if (!isFailure(Record.Kind)) {
    Record.Kind = Case.ToHold.Kind;
    Record.Evidence = "It did not fail on its last run, so it fails only now and then.\n";
  }
  if (!Workers.Baseline)
    return true;
  llvm::Expected<std::optional<Verdict>> Before = Workers.onBaseline(Small.Text, Record.Kind);
  if (!Before)
    return Before.takeError();
  Record.Baseline = BaselineName;
  Record.BaselineKind = Before->value_or(Verdict::Pass);
  return Before->has_value();
}

llvm::Expected<std::optional<std::string>> Triage::reduceAndFile(Bench Workers,
                                                                 const Suspicion &Case) {
  Workers.Baseline = Case.isRegression() ? Workers.Baseline : nullptr;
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
  // Nothing says that two timeouts have one cause, so the second waits until the first is reduced.
  if (Workers.ShouldStop() || (IsCutShort && Case.Failure.Id && showsUnreduced(Case.ToHold)))
    return std::nullopt;

  Deposit Filed = IsCutShort
                      ? unreduced(Case)
                      : Deposit{keyOf(Held, Small->Needs),
                                titleOf(Held, Small->Needs),
                                // It hides no other bug, so there is nothing to steer away from.
                                Held.CountsOnLockstep ? "" : Small->Needs.essence().str(),
                                {Case.ToHold.str(), Held.str()}};
  Filed.Refines = Case.Refines ? Case.Unreduced : "";
  const Finding *Known = Book.withKey(Filed.Key);
  // The case of a finding that this campaign has not met did not show it on this build.
  Filed.Supersedes =
      Known && (!Book.hasMet(*Known) || (Case.isRegression() && !Known->Case.isRegression()));
  if (!Known || Filed.Supersedes ||
      std::pair(Small->Size.Ops, Small->Text.size()) <
          std::pair(Known->Case.Ops, Known->Case.Reduced.size())) {
    llvm::Expected<bool> IsAdded = addCase(Workers, Case, *Small, Filed);
    if (!IsAdded)
      return IsAdded.takeError();
    if (!*IsAdded)
      return std::nullopt;
    Filed.Case->IsMinimal = !IsCutShort;
  }
  std::string Key = Filed.Key;
  if (llvm::Error Failure = Book.deposit(std::move(Filed), Case.Failure.Id))
    return Failure;
  return Key;
}

llvm::Expected<std::string> Triage::fileUnreduced(const Suspicion &Case, const Judgement &Seen) {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  llvm::Expected<lane::OwnedProgram> Program =
      lane::parseCase(Case.Failure.Text, "case.mlir", *Context);
  if (!Program)
    return Program.takeError();
  Deposit Filed = unreduced(Case);
  Filed.Case = recordOf(Case.Failure, {Case.Failure.Text, lane::sizeOf(**Program)}, Seen);
  Filed.Case->IsMinimal = false;
  Filed.Case->Baseline = Case.isRegression() ? BaselineName : "";
  Filed.Case->BaselineKind = Case.OnBaseline.value_or(Verdict::Pass);
  if (!Seen.Ptx.empty())
    Filed.Files.push_back({"kernel.ptx", Seen.Ptx});
  std::string Key = Filed.Key;
  if (llvm::Error Failure = Book.deposit(std::move(Filed), Case.Failure.Id))
    return Failure;
  return Key;
}

} // namespace lanesmith
