#include "campaign/Campaign.h"

#include "corpus/Shrink.h"

namespace lanesmith {

llvm::Error Campaign::logFailure(uint64_t Index, const Ruling &Failure) {
  Verdict Kind = Failure.Result.verdict();
  std::optional<Grouping::Match> Known = Groups.match(Kind, Failure.Features);
  if (Known && !Known->IsSample)
    return Db.addHit(Id, Known->Finding, Index, Kind);

  const std::string *Original = &Failure.Text;
  auto ShouldStop = [&] { return Observer.shouldStop(Counts, true); };
  llvm::Expected<JudgePool &> Judges = Programs.idleWorkers(ShouldStop);
  if (!Judges)
    return Judges.takeError();
  Stopwatch Watch;
  llvm::Expected<Shrunk> Small = shrinkFailure(*Judges, *Original, Failure, ShouldStop);
  if (!Small)
    return Small.takeError();
  Counts.Seconds[Stage::Reduce] += Watch.seconds() * Judges->size();

  // What is left of a case that was cut short says nothing about the cause.
  if (Small->CutShort && Known)
    return Db.addHit(Id, Known->Finding, Index, Kind);
  std::string Title = Small->CutShort ? verdictName(Kind).str() + ", not fully reduced"
                                      : titleOf(Kind, Small->Last.Features);
  llvm::Expected<int64_t> Finding =
      Db.addCase(Id, Title,
                 {Index, Kind, *Original, Small->Smallest.Text, Small->Last.Result.evidence(),
                  Small->Last.Result.Ptx, Small->Smallest.Size.Ops, Small->Smallest.Size.Calls});
  if (!Finding)
    return Finding.takeError();
  Groups.addReduced(*Finding, Kind, Small->Last.Features);
  if (Announced.insert(*Finding).second)
    Observer.newFinding(*Finding, Title, Index);
  return llvm::Error::success();
}

llvm::Expected<Tally> Campaign::run() {
  while (!Programs.isDone() && !Observer.shouldStop(Counts, false)) {
    std::optional<JudgedProgram> Judged;
    if (llvm::Error Failure = Programs.next().moveInto(Judged))
      return Failure;
    if (!Judged)
      continue;
    uint64_t Index = Judged->Index;
    const Ruling *Next = &Judged->Result;
    Counts.add(*Next);
    if (Verdict Kind = Next->Result.verdict(); isFailure(Kind)) {
      if (llvm::Error Failure = logFailure(Index, *Next))
        return Failure;
    } else if (Kind != Verdict::Pass) {
      Observer.notJudged(Index, Next->Result);
    }
  }
  if (llvm::Error Failure = Db.recordVerdicts(Id, Counts.Verdicts))
    return Failure;
  return Counts;
}

} // namespace lanesmith
