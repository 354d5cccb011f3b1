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
    if (std::optional<Symptom> Shown = Sought.shownIn(R.Result.Problems))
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

llvm::Expected<Reduction> shrinkFailure(const Bench &Workers, llvm::StringRef Text, Symptom &Held,
                                        Predicate::Listener Improved) {
  return reduceCase(
      Text,
      {[&](llvm::ArrayRef<std::string> Cases) { return Workers.firstShowing(Held, Cases); },
       Workers.Judges.size(), Workers.ShouldStop, std::move(Improved)},
      Goal::FewestTraits);
}

} // namespace lanesmith
