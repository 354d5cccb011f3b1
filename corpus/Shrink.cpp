#include "corpus/Shrink.h"

#include "corpus/Regression.h"

#include "llvm/Support/xxhash.h"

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

llvm::Expected<std::optional<Verdict>> Bench::onBaseline(llvm::StringRef Case, Verdict Kind) const {
  auto Before = judge(*Baseline, Case, {.Assemble = Kind == Verdict::CompileError});
  if (!Before)
    return Before.takeError();
  return *Before ? std::optional((*Before)->verdict()) : std::nullopt;
}

llvm::Expected<std::optional<size_t>> Bench::firstShowing(Symptom &Sought,
                                                          llvm::ArrayRef<std::string> Cases) const {
  const Extras Extra{.Assemble = Sought.Kind == Verdict::CompileError};
  std::vector<Job> Jobs;
  std::vector<size_t> Positions;
  for (auto [I, Case] : llvm::enumerate(Cases))
    if (!Passed || !Passed->contains(llvm::xxh3_64bits(Case))) {
      Jobs.push_back(jobFor(Case, Extra));
      Positions.push_back(I);
    }
  std::vector<std::pair<size_t, Symptom>> Showing;
  auto Take = [&](size_t I, const Ruling &R) {
    if (std::optional<Symptom> Shown = Sought.shownIn(R.Result.Problems, R.Result.Ptx))
      Showing.emplace_back(Positions[I], std::move(*Shown));
    else if (Passed && R.Result.verdict() == Verdict::Pass)
      Passed->insert(llvm::xxh3_64bits(Jobs[I].Text));
  };
  if (llvm::Error Broken = Judges.judgeAll(Jobs, Take, ShouldStop))
    return Broken;
  for (auto &[I, Shown] : Showing) {
    std::optional<Verdict> Before = Verdict::Pass;
    if (Baseline)
      if (llvm::Error Broken = onBaseline(Cases[I], Shown.Kind).moveInto(Before))
        return Broken;
    if (Before && isWorse(Shown.Kind, *Before)) {
      Sought = std::move(Shown);
      return I;
    }
  }
  return std::nullopt;
}

llvm::Expected<Reduction> shrinkFailure(Bench Workers, llvm::StringRef Text, Symptom &Held,
                                        Predicate::Listener Improved) {
  llvm::DenseSet<uint64_t> Passed;
  Workers.Passed = &Passed;
  if (llvm::Error Failure = Workers.firstShowing(Held, Text.str()).takeError())
    return Failure;
  // Not every candidate that fails is kept, and only one that is may change the symptom.
  llvm::DenseMap<uint64_t, Symptom> ShownBy;
  auto Ask = [&](llvm::ArrayRef<std::string> Cases) {
    Symptom Shown = Held;
    llvm::Expected<std::optional<size_t>> First = Workers.firstShowing(Shown, Cases);
    if (First && *First)
      ShownBy[llvm::xxh3_64bits(Cases[**First])] = std::move(Shown);
    return First;
  };
  auto Keep = [&](const Reduction &Better, llvm::StringRef Pass) {
    Held = ShownBy.at(llvm::xxh3_64bits(Better.Text));
    ShownBy.clear();
    return Improved ? Improved(Better, Pass) : llvm::Error::success();
  };
  auto ShouldEnd = [&] { return Workers.ShouldStop() || Workers.HasHadEnough(); };
  const Predicate Test{Ask, Workers.Judges.size(), ShouldEnd, Keep};
  Reduction Small;
  auto Shrink = [&](const std::string &Case, const FeatureSet &Kept) {
    unsigned Earlier = Small.Candidates;
    llvm::Error Failure = reduceCase(Case, Test, Goal::FewestTraits, Kept).moveInto(Small);
    Small.Candidates += Earlier;
    return Failure;
  };
  if (llvm::Error Failure = Shrink(Text.str(), {}))
    return Failure;

  // A stray access spoils data if a buffer happens to lie there, and an overlap does if a barrier
  // happens to order it. Now that every op is needed, a simpler case with a worse verdict shows the
  // same bug more directly. Without its live buffer, though, a call's trigger is another bug's.
  Held.MayWorsen = Held.isOfData();
  if (Held.MayWorsen)
    if (llvm::Error Failure = Shrink(std::string(Small.Text), {Feature::LiveAcrossCall}))
      return Failure;
  Held.MayWorsen = false;
  return Small;
}

} // namespace lanesmith
