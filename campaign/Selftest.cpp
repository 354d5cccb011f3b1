#include "campaign/Selftest.h"

#include "targets/Reference.h"
#include "triage/Shrink.h"

namespace lanesmith {

static llvm::Error expectPassWithoutFault(llvm::StringRef Name, const std::string &Case) {
  JudgePool Sound(1, {llvm::cantFail(referenceTarget())});
  Judgement Result;
  if (llvm::Error Broken = Sound.judgeAll(
          Job{Case, "case.mlir"}, [&](size_t, JobResult R) { Result = std::move(R.Result); }))
    return Broken;
  if (Result.verdict() == Verdict::Pass)
    return llvm::Error::success();
  return llvm::createStringError("the case that shows " + Name +
                                 " fails without it too, so lanesmith itself is at fault:\n" +
                                 Case + Result.evidence());
}

llvm::Expected<FaultTrial> tryFault(llvm::StringRef Name, const StreamOptions &Options) {
  llvm::Expected<TargetChoice> Faulty = referenceTarget(Name.str());
  if (!Faulty)
    return Faulty.takeError();
  ProgramStream Programs(Options, {*Faulty});
  std::optional<JudgedProgram> Next;
  while (!Next || !isFailure(Next->Result.Result.verdict())) {
    if (Programs.isDone())
      return FaultTrial{std::nullopt, Options.Count};
    if (llvm::Error Failure = Programs.next().moveInto(Next))
      return Failure;
  }

  const JobResult *Hit = &Next->Result;
  auto Never = [] { return false; };
  llvm::Expected<JudgePool &> Judges = Programs.idleWorkers(Never);
  if (!Judges)
    return Judges.takeError();
  llvm::Expected<Shrunk> Reduced =
      shrinkFailure({*Judges}, Hit->Text, Symptom::allOf(Hit->Result).front());
  if (!Reduced)
    return Reduced.takeError();
  if (llvm::Error FalseAlarm = expectPassWithoutFault(Name, Reduced->Small.Text))
    return FalseAlarm;
  return FaultTrial{Hit->Result.verdict(), Next->Index + 1, Reduced->Small.Size.Ops};
}

} // namespace lanesmith
