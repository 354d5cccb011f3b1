#include "corpus/Shrink.h"

namespace lanesmith {

static Job jobFor(llvm::StringRef Case, Extras Extra) {
  return {.Text = Case.str(), .Name = "case.mlir", .Extra = Extra};
}

llvm::Expected<std::optional<Judgement>> Bench::judge(JudgePool &Pool, llvm::StringRef Case,
                                                      Extras Extra) const {
  std::optional<Judgement> Result;
  auto Take = [&](size_t, Ruling R) {
    Result =
        R.BadProgram ? Judgement{{{Verdict::Unsupported, *R.BadProgram}}} : std::move(R.Result);
  };
  if (llvm::Error Broken = Pool.judgeAll(jobFor(Case, Extra), Take, ShouldStop))
    return Broken;
  return Result;
}

llvm::Expected<std::optional<size_t>> Bench::firstShowing(Symptom &Sought,
                                                          llvm::ArrayRef<std::string> Cases) const {
  const Extras Extra{.Assemble = Sought.Kind == Verdict::CompileError};
  std::vector<Job> Jobs;
  for (const std::string &Case : Cases)
    Jobs.push_back(jobFor(Case, Extra));
  std::vector<std::pair<size_t, Symptom>> Showing;
  auto Take = [&](size_t I, const Ruling &R) {
    if (std::optional<Symptom> Shown = Sought.shownIn(R.Result.Problems, R.Result.Ptx))
      Showing.emplace_back(I, std::move(*Shown));
  };
  if (llvm::Error Broken = Judges.judgeAll(Jobs, Take, ShouldStop))
    return Broken;
  for (auto &[I, Shown] : Showing) {
    std::optional<Judgement> Before = Judgement();
    if (llvm::Error Broken =
            Baseline ? judge(*Baseline, Cases[I], Extra).moveInto(Before) : llvm::Error::success())
      return Broken;
    if (Before && Before->verdict() == Verdict::Pass) {
      Sought = std::move(Shown);
      return I;
    }
  }
  return std::nullopt;
}

/// The first of `Cases` that shows one of the symptoms, which then takes the place of `Held`.
static llvm::Expected<std::optional<std::string>>
firstOf(const Bench &Workers, llvm::Expected<std::vector<std::string>> Cases,
        llvm::ArrayRef<Symptom> Sought, Symptom &Held) {
  if (!Cases)
    return Cases.takeError();
  for (Symptom S : Sought) {
    llvm::Expected<std::optional<size_t>> First = Workers.firstShowing(S, *Cases);
    if (!First)
      return First.takeError();
    if (*First) {
      Held = std::move(S);
      return (*Cases)[**First];
    }
  }
  return std::nullopt;
}

/// A reduction holds its symptom so as not to slide to another bug. Once every op is needed, a
/// simpler case that fails in a related way shows the same bug, and more directly.
static llvm::Expected<std::optional<std::string>>
goDeeper(const Bench &Workers, const Reduction &Minimal, Symptom &Held) {
  if (!Held.isOfData())
    return std::nullopt;
  const Symptom Stray{Verdict::BadAccess},
      Race{.Kind = Verdict::Race, .Crossing = Symptom::Calls::Any, .IsWithinWarp = true};
  // A stray access spoils data if a buffer happens to lie there, and an overlap does if a barrier
  // happens to order it. Around a call, though, one bug's trigger often holds another's.
  std::vector<Symptom> InParts = {Stray};
  if (Held.Kind != Verdict::Race && !Minimal.Size.Calls)
    InParts.push_back(Race);
  const std::pair<decltype(&partsOf), std::vector<Symptom>> Ways[] = {
      {flatteningsOf, {Race}}, {partsOf, InParts}, {standInsOf, {Race, {Verdict::WrongResult}}}};
  for (const auto &[CasesOf, Sought] : Ways)
    if (auto Simpler = firstOf(Workers, CasesOf(Minimal.Text), Sought, Held); !Simpler || *Simpler)
      return Simpler;
  return std::nullopt;
}

llvm::Expected<Reduction> shrinkFailure(const Bench &Workers, llvm::StringRef Text, Symptom &Held,
                                        Predicate::Listener Improved) {
  const Predicate Test{
      [&](llvm::ArrayRef<std::string> Cases) { return Workers.firstShowing(Held, Cases); },
      Workers.Judges.size(), Workers.ShouldStop, std::move(Improved)};
  Reduction Small;
  for (std::optional<std::string> Next = Text.str(); Next;) {
    unsigned Earlier = Small.Candidates;
    if (llvm::Error Failure = reduceCase(*Next, Test, Goal::FewestTraits).moveInto(Small);
        Failure || (Failure = goDeeper(Workers, Small, Held).moveInto(Next)))
      return Failure;
    Small.Candidates += Earlier;
  }
  // The symptom is now that of the last candidate to fail, which need not be the one that was kept.
  if (llvm::Error Failure = Workers.firstShowing(Held, Small.Text).takeError())
    return Failure;
  return Small;
}

} // namespace lanesmith
