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

llvm::Expected<std::optional<Judgement>> Triage::explain(const TriageWorkers &Workers,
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
    (*Seen)->Blame += " lanesmith's own reference compiler passes this case.";
  return Seen;
}

ReducedFailure Triage::unreduced(const FailingCase &Case) const {
  // By the build and the program: the same place in a campaign may hold another bug.
  const PendingFailure &Failure = Case.Failure;
  const int64_t Id =
      Failure.Id ? Failure.Id : failureId(Book.Record.buildId(), Failure.Text, Failure.Kind);
  ReducedFailure Filed{.Key = Case.Unreduced,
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

ReducedFailure Triage::reduced(const FailingCase &Case, const Diagnosis &Found) const {
  const Signature Own = Found.signature();
  ReducedFailure Filed{.Key = variantKey(Own, Found.Needed),
                       .SignatureKey = Own.key(),
                       .Symptoms = {Found.Shown.str()},
                       .Renews = Case.Renews};
  // After a detour, the reduced case may show another bug than the program did.
  if (Case.Skipped.empty())
    Filed.Symptoms.push_back(Case.ToHold.str());
  for (Feature Trait : Found.Needed.traits().members())
    Filed.Traits.push_back(featureName(Trait).str());
  if (!Case.Renews.empty() && Book.withKey(Filed.SignatureKey))
    Filed.Key += " | of " + Case.Renews;
  return Filed;
}

llvm::Expected<bool> Triage::addCase(const TriageWorkers &Workers, const FailingCase &Case,
                                     const Diagnosis &Found, ReducedFailure &Filed) {
  const Reduction &Small = Found.Small;
  llvm::Expected<std::optional<Judgement>> Seen = explain(Workers, Small.Text);
  if (!Seen)
    return Seen.takeError();
  if (!*Seen)
    return false;
  CaseRecord &Record = Filed.Case.emplace(recordOf(Case.Failure, Small, **Seen));
  Record.Arch = Found.Needed.Arch;
  Record.Form = std::move((*Seen)->Attached.Form);
  Filed.Files = std::move((*Seen)->Attached.Files);
  Record.IsMinimal = !Filed.SignatureKey.empty();
  if (const Blame &Guilty = Found.Guilty; Record.IsMinimal) {
    Filed.Title = titleOf(Found.Shown, Guilty, Found.Needed, **Seen);
    Record.Pass = Guilty.Pass;
    Record.Blame = Guilty.describe() + " " + Record.Blame;
    Record.Needs = Found.Needed.describe() +
                   (Found.Needed.Route.empty() ? "" : " by way of " + Found.Needed.Route);
    Record.Symptom = Found.Shown.str();
    for (auto [Name, Ir] : {std::pair(IrBeforeName, &Guilty.Before), {IrAfterName, &Guilty.After}})
      if (!Ir->empty())
        Filed.Files.push_back({Name, *Ir});
  }
  // lanesmith's own files come last, and keep their names.
  std::ranges::reverse(Filed.Files);
  makeNamesDistinct(Filed.Files);
  if (!isFailure(Record.Kind)) {
    Record.Evidence = isClean(Record.Kind)
                          ? "It did not fail on its last run, so it fails only now and then.\n"
                          : "Its last run could not be judged.\n" + Record.Evidence;
    Record.Kind = Case.ToHold.Kind;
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

llvm::Expected<std::optional<std::string>> Triage::reduceAndFile(TriageWorkers Workers,
                                                                 const FailingCase &Case) {
  Workers.Baseline = Case.isRegression() ? Workers.Baseline : nullptr;
  Workers.Skipped = Case.Skipped;
  Stopwatch Watch;
  bool IsCutShort = false;
  Workers.HasHadEnough = [&] {
    return IsCutShort =
               Case.ToHold.Kind == Verdict::Timeout && Watch.seconds() >= SecondsForTimeout;
  };
  llvm::Expected<Diagnosis> Found = diagnose(Workers, Case.Failure.Text, Case.ToHold);
  const double BlameSeconds = Found ? Found->BlameSeconds : 0;
  Book.Counts.Seconds[Stage::Reduce] += (Watch.seconds() - BlameSeconds) * Workers.Judges.size();
  Book.Counts.Seconds[Stage::Blame] += BlameSeconds * Workers.Judges.size();
  if (!Found)
    return Found.takeError();
  // Nothing says that two timeouts have one cause, so the second waits until the first is reduced.
  if (Workers.ShouldStop() || (IsCutShort && Case.Failure.Id && showsUnreduced(Case.ToHold)))
    return std::nullopt;

  ReducedFailure Filed = IsCutShort ? unreduced(Case) : reduced(Case, *Found);
  Filed.Refines = Case.Refines ? Case.Unreduced : "";
  const Finding *Known = Book.withKey(Filed.Key);
  const Variant *Same = Known ? Known->variantWithKey(Filed.Key) : nullptr;
  Known = Known ? Known : Book.withKey(Filed.SignatureKey);
  // The case of a finding that this campaign has not met did not show it on this build.
  Filed.Supersedes =
      !Filed.Renews.empty() ||
      (Known && (!Book.hasMet(*Known) || (Case.isRegression() && !Known->Case.isRegression())));
  const Reduction &Small = Found->Small;
  if (!Same || Filed.Supersedes ||
      std::pair(Small.Size.Ops, Small.Text.size()) < std::pair(Same->Ops, Same->Reduced.size())) {
    llvm::Expected<bool> IsAdded = addCase(Workers, Case, *Found, Filed);
    if (!IsAdded)
      return IsAdded.takeError();
    if (!*IsAdded)
      return std::nullopt;
  }
  std::string Key = Filed.Key;
  if (llvm::Error Failure = Book.file(std::move(Filed), Case.Failure.Id))
    return Failure;
  return Key;
}

llvm::Expected<std::string> Triage::fileUnreduced(const FailingCase &Case, const Judgement &Seen) {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  llvm::Expected<lane::OwnedProgram> Program =
      lane::parseCase(Case.Failure.Text, "case.mlir", *Context);
  if (!Program)
    return Program.takeError();
  ReducedFailure Filed = unreduced(Case);
  Filed.Case = recordOf(Case.Failure, {Case.Failure.Text, lane::sizeOf(**Program)}, Seen);
  Filed.Case->IsMinimal = false;
  Filed.Case->Baseline = Case.isRegression() ? BaselineName : "";
  Filed.Case->BaselineKind = Case.OnBaseline.value_or(Verdict::Pass);
  if (!Seen.Ptx.empty())
    Filed.Files.push_back({"kernel.ptx", Seen.Ptx});
  std::string Key = Filed.Key;
  if (llvm::Error Failure = Book.file(std::move(Filed), Case.Failure.Id))
    return Failure;
  return Key;
}

} // namespace lanesmith
