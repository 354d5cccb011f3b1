#include "triage/Workers.h"

#include "triage/Regression.h"

using llvm::StringRef;

namespace lanesmith {

static constexpr const char *CaseName = "case.mlir";

Job TriageWorkers::jobFor(StringRef Case, Verdict Kind) const {
  // A compiler that fails untraced is asked again, for the pass.
  const bool Hangs = Kind == Verdict::Timeout;
  const bool IsTraced = (Kind <= Verdict::CompileError || Hangs) && !Judges.passes().empty();
  return {.Text = Case.str(),
          .Name = CaseName,
          .Extra = {.Assemble = Kind == Verdict::CompileError,
                    .Passes = {Skipped, IsTraced ? Tracing::Changes : Tracing::None, Hangs}}};
}

llvm::Expected<std::optional<Judgement>> TriageWorkers::judge(JudgePool &Pool, StringRef Case,
                                                              const Extras &Extra) const {
  std::optional<Judgement> Result;
  auto Take = [&](size_t, JobResult R) {
    Result =
        R.BadProgram ? Judgement{{{Verdict::Unsupported, *R.BadProgram}}} : std::move(R.Result);
  };
  if (llvm::Error Broken = Pool.judgeAll(Job{.Text = Case.str(), .Name = CaseName, .Extra = Extra},
                                         Take, ShouldStop))
    return Broken;
  return Result;
}

llvm::Expected<std::optional<Verdict>> TriageWorkers::onBaseline(StringRef Case,
                                                                 Verdict Kind) const {
  auto Before = judge(*Baseline, Case, {.Assemble = Kind == Verdict::CompileError});
  if (!Before)
    return Before.takeError();
  return *Before ? std::optional((*Before)->verdict()) : std::nullopt;
}

llvm::Expected<std::optional<size_t>>
TriageWorkers::firstShowing(Symptom &Sought, llvm::ArrayRef<std::string> Cases) const {
  std::vector<std::pair<size_t, Symptom>> Showing;
  auto Take = [&](size_t I, const JobResult &R) {
    if (std::optional<Symptom> Shown = Sought.shownIn(R.Result))
      Showing.emplace_back(I, std::move(*Shown));
  };
  const auto Jobs =
      llvm::map_to_vector<0>(Cases, [&](StringRef Case) { return jobFor(Case, Sought.Kind); });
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

bool TriageWorkers::ignoresLayoutsOf(lane::ProgramOp Program) const {
  return llvm::any_of(Judges.routes(), [&](const Route &Way) {
    return Way.Name == routeOf(Program) && Way.IgnoresLayouts;
  });
}

} // namespace lanesmith
