#include "triage/Diagnosis.h"

using llvm::StringRef;

namespace lanesmith {

/// Reduces with the passes skipped, which keeps a known bug out of the way, and leaves the case and
/// the symptom to go on from with all passes.
static llvm::Error leaveDetour(TriageWorkers &Workers, std::string &Case, Symptom &Shown) {
  llvm::Expected<Shrunk> Detoured = shrinkFailure(Workers, Case, Shown);
  if (!Detoured)
    return Detoured.takeError();
  Workers.Skipped.clear();
  for (const std::string &Text : {Detoured->Small.Text, Case}) {
    auto Seen = Workers.judge(Workers.Judges, Text, {.Assemble = true});
    if (!Seen || !*Seen)
      return Seen.takeError();
    if (const std::vector<Symptom> All = Symptom::allOf(**Seen); !All.empty()) {
      Shown = Detoured->Shown.shownIn(**Seen).value_or(All.front());
      Case = Text;
      break;
    }
  }
  return llvm::Error::success();
}

static std::string onMainRoute(StringRef Case) {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  const lane::OwnedProgram Program = llvm::cantFail(lane::parseCase(Case, "case.mlir", *Context));
  setRoute(*Program, "");
  return lane::printCase(*Program);
}

llvm::Expected<Diagnosis> diagnose(TriageWorkers Workers, StringRef Case, Symptom Shown,
                                   const Predicate::Listener &Improved) {
  std::string Text = Case.str();
  if (!Workers.Skipped.empty())
    if (llvm::Error Failure = leaveDetour(Workers, Text, Shown))
      return Failure;
  llvm::Expected<Shrunk> Reduced = shrinkFailure(Workers, Text, std::move(Shown), Improved);
  if (!Reduced)
    return Reduced.takeError();
  Diagnosis Result{std::move(*Reduced)};
  if (Workers.ShouldStop() || Workers.HasHadEnough())
    return Result;
  const Stopwatch Watch;
  auto Guilty = findGuiltyPass(Workers, Result.Small.Text, Result.Needed, Result.Shown);
  if (!Guilty)
    return Guilty.takeError();
  Result.Guilty = Guilty->value_or(Blame());
  Result.BlameSeconds = Watch.seconds();
  if (Result.Guilty.Known != Blame::Basis::GoesAwayWithout || Result.Needed.Route.empty())
    return Result;
  // If the case fails on the main route too, the pass may only lead this one to the same bug.
  const std::string Direct = onMainRoute(Result.Small.Text);
  Symptom There = Result.Shown;
  llvm::Expected<std::optional<size_t>> Shows = Workers.firstShowing(There, Direct);
  if (!Shows)
    return Shows.takeError();
  if (!*Shows)
    return Result;
  llvm::Expected<Diagnosis> Again = diagnose(Workers, Direct, std::move(There), Improved);
  if (Again)
    Again->BlameSeconds += Result.BlameSeconds;
  return Again;
}

llvm::Expected<Blame> blameCase(const TriageWorkers &Workers, StringRef Case,
                                const Symptom &Shown) {
  if (Shown.Pass.empty() && !Workers.Judges.passes().empty()) {
    llvm::Expected<Diagnosis> Result = diagnose(Workers, Case, Shown);
    if (!Result)
      return Result.takeError();
    return std::move(Result->Guilty);
  }
  auto Guilty = findGuiltyPass(Workers, Case, {}, Shown);
  if (!Guilty)
    return Guilty.takeError();
  return Guilty->value_or(Blame());
}

} // namespace lanesmith
