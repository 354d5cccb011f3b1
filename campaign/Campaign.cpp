#include "campaign/Campaign.h"

#include "corpus/Shrink.h"

namespace lanesmith {

llvm::Error Campaign::logFailure(uint64_t Index, const Ruling &Failure) {
  Verdict Kind = Failure.Result.verdict();
  if (std::optional<int64_t> Known = Groups.match(Kind, Failure.Features))
    return Db.addHit(Id, *Known, Index, Kind);

  llvm::Expected<std::string> Original = Programs.textOf(Index);
  if (!Original)
    return Original.takeError();
  llvm::Expected<JudgePool &> Judges = Programs.idleWorkers();
  if (!Judges)
    return Judges.takeError();
  Stopwatch Watch;
  llvm::Expected<Shrunk> Small =
      shrinkFailure(*Judges, *Original, Failure, [&] { return Observer.shouldStop(Counts, true); });
  if (!Small)
    return Small.takeError();
  Counts.Seconds[Stage::Reduce] += Watch.seconds() * Judges->size();

  std::string Title = titleOf(Kind, Small->Last.Features);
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
    uint64_t Index = Programs.position();
    std::optional<Ruling> Next;
    if (llvm::Error Failure = Programs.next().moveInto(Next))
      return Failure;
    if (!Next)
      continue;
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
