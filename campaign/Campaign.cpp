#include "campaign/Campaign.h"

#include "campaign/Steering.h"

#include <set>

namespace lanesmith {

static std::optional<JudgePool> poolFor(const std::optional<OracleOptions> &Oracle) {
  return Oracle ? std::optional<JudgePool>(std::in_place, 1, *Oracle) : std::nullopt;
}

static std::string nameOf(const std::optional<OracleOptions> &Oracle) {
  return Oracle ? Oracle->Compiler.Name + " " + Oracle->Compiler.Version : "";
}

Campaign::Campaign(ProgramSource &Programs, Ledger &Book, CampaignOptions Chosen,
                   CampaignObserver &Observer)
    : Programs(Programs), Book(Book), Options(std::move(Chosen)), Observer(Observer),
      Baseline(poolFor(Options.Baseline)), Reference(poolFor(Options.Reference)),
      Filing(Book, nameOf(Options.Baseline), Reference ? &*Reference : nullptr,
             Options.SecondsForTimeout) {}

llvm::Expected<Bench> Campaign::bench() {
  auto ShouldStop = [this] { return Observer.shouldStop(Book.Counts, true); };
  llvm::Expected<JudgePool &> Judges = Programs.idleWorkers(ShouldStop);
  if (!Judges)
    return Judges.takeError();
  return Bench{*Judges, ShouldStop, Baseline ? &*Baseline : nullptr};
}

void Campaign::announce(int64_t FindingId, llvm::StringRef Where) {
  if (Announced.insert(FindingId).second)
    Observer.met(Book.withId(FindingId), Where);
}

void Campaign::noteTraits(const Finding &Met, const Waiting &Hit) {
  if (Hit.Features && !Hit.Features->includes(FeatureSet::parseKnown(Met.Traits)))
    ++Book.Counts.HitsWithoutTraits[Met.Key];
}

void Campaign::steer() {
  std::vector<FeatureSet> &Avoided = Book.Counts.Avoided;
  Avoided.clear();
  for (const Finding &F : Book.findings())
    if (FeatureSet Traits = FeatureSet::parseKnown(F.Traits);
        Options.Steer && Book.hasMet(F.Id) &&
        isWorthAvoiding(Traits, Book.hitsOf(F.Id), Book.Counts.HitsWithoutTraits[F.Key],
                        Book.Counts) &&
        !llvm::is_contained(Avoided, Traits))
      Avoided.push_back(Traits);
  Programs.avoid(Avoided);
}

llvm::Expected<bool> Campaign::compareWithBaseline(const Bench &Workers, Suspicion &Case) {
  if (!Baseline)
    return true;
  auto Before = Workers.judge(*Baseline, Case.Failure.Text,
                              {.Assemble = Case.Failure.Kind == Verdict::CompileError});
  if (!Before)
    return Before.takeError();
  Case.IsRegression = *Before && (*Before)->verdict() == Verdict::Pass;
  return !*Before || !isFailure((*Before)->verdict());
}

llvm::Expected<bool> Campaign::judgeAgain(const Bench &Workers, Waiting &Next) {
  auto Again = Workers.judge(Workers.Judges, Next.Case.Failure.Text, {.Assemble = true});
  if (!Again)
    return Again.takeError();
  if (!*Again)
    return false;
  Next.Seen = std::move(*Again);
  if (!isFailure(Next.Seen->verdict()))
    return false;
  Next.Case.Failure.Kind = Next.Seen->verdict();
  return compareWithBaseline(Workers, Next.Case);
}

static std::string describe(const PendingFailure &Failure) {
  return "program " + std::to_string(Failure.Index);
}

llvm::Expected<bool> Campaign::tryToJoin(const Bench &Workers, Waiting &Next) {
  Suspicion &Case = Next.Case;
  Bench Alone{Workers.Judges, Workers.ShouldStop};
  llvm::Expected<Kinship> Kin = findKin(Case.IsRegression ? Workers : Alone, Book.findings(),
                                        Case.Failure.Text, Symptom::allOf(Next.Seen->Problems));
  if (!Kin)
    return Kin.takeError();
  Case.ToHold = Kin->ToHold;
  Next.TriedAt = Reductions;
  // A finding that this campaign has not met has a case that no longer fails, and needs another.
  if (!Kin->Member || !Book.hasMet(Kin->Member->Id) ||
      (Case.Hits && isSample(Book.hitsOf(Kin->Member->Id) + 1) && mayReduce()))
    return false;
  Book.meet(Kin->Member->Id, Case.Hits);
  noteTraits(*Kin->Member, Next);
  return true;
}

static bool hasMetAny(const Ledger &Book, llvm::ArrayRef<const Finding *> Findings) {
  return llvm::any_of(Findings, [&](const Finding *F) { return Book.hasMet(F->Id); });
}

llvm::Error Campaign::admit(const JudgedProgram &Program) {
  const Judgement &Seen = Program.Result.Result;
  Waiting Next{{{Book.Record.Id, Program.Index, "", Program.Result.Text, Seen.verdict()}},
               Seen,
               Program.Result.Features};
  if (Program.IsGenerated) {
    Next.Case.Failure.Origin = Options.GenCommand + " --index " + std::to_string(Program.Index);
    for (const FeatureSet &Traits : Book.Counts.Avoided)
      Next.Case.Failure.Origin += " --avoid " + Traits.str();
  }
  llvm::Expected<Bench> Workers = bench();
  if (!Workers)
    return Workers.takeError();
  bool IsNews = false, Joined = false;
  if (llvm::Error Failure = compareWithBaseline(*Workers, Next.Case).moveInto(IsNews))
    return Failure;
  if (IsNews)
    if (llvm::Error Failure = tryToJoin(*Workers, Next).moveInto(Joined))
      return Failure;
  // Only now: after an error above, the program is as if it had not run.
  Book.Counts.add(Program.Result);
  Book.Counts.FailedOnBaseline += !IsNews;
  if (!IsNews || Joined)
    return llvm::Error::success();
  if (Queue.size() >= CampaignOptions::MostWaiting) {
    ++Book.Counts.Unkept;
    return llvm::Error::success();
  }
  Book.keep(Next.Case.Failure);
  std::vector<const Finding *> Alike =
      lookalikes(Book.findings(), Next.Case.Failure.Text, Next.Case.ToHold);
  // A thousand judgements would take much memory, and only the first few can need their PTX.
  if (Queue.size() >= NumVerdicts && hasMetAny(Book, Alike))
    Next.Seen.reset();
  else if (Queue.size() >= NumVerdicts)
    std::string().swap(Next.Seen->Ptx);
  // What is like no finding goes first.
  Queue.insert(Alike.empty() ? Queue.begin() : Queue.end(), std::move(Next));
  return llvm::Error::success();
}

bool Campaign::mayReduce() const {
  return Programs.isDone() || ReducingSeconds <= Options.ReduceShare * ThisRun.seconds();
}

llvm::Error Campaign::reduceNext() {
  Waiting &Next = Queue.front();
  Suspicion &Case = Next.Case;
  auto Settle = [&] { Book.release(Case.Failure); };
  llvm::Expected<Bench> Workers = bench();
  if (!Workers)
    return Workers.takeError();
  if (llvm::Error Failure = Book.save())
    return Failure;

  bool IsNews = true, Joined = false;
  // A tool that is killed once looks like a rejection.
  if (!Next.Seen || Case.Failure.Kind == Verdict::CompileError) {
    if (llvm::Error Failure = judgeAgain(*Workers, Next).moveInto(IsNews);
        Failure || Workers->ShouldStop())
      return Failure;
    Next.TriedAt.reset();
  }
  // A finding may have been made while it waited.
  if (IsNews && Next.TriedAt != Reductions)
    if (llvm::Error Failure = tryToJoin(*Workers, Next).moveInto(Joined))
      return Failure;
  if (!IsNews || Joined) {
    Settle();
    Queue.pop_front();
    return llvm::Error::success();
  }

  llvm::Expected<std::optional<int64_t>> Filed = Filing.reduceAndFile(*Workers, Case, Settle);
  if (!Filed || !*Filed)
    return Filed.takeError();
  announce(**Filed, describe(Case.Failure));
  noteTraits(Book.withId(**Filed), Next);
  Queue.pop_front();
  ++Reductions;
  steer();
  return llvm::Error::success();
}

llvm::Error Campaign::step() {
  if (!Queue.empty() && mayReduce()) {
    Stopwatch Watch;
    llvm::Error Failure = reduceNext();
    ReducingSeconds += Watch.seconds();
    return Failure;
  }
  llvm::Expected<std::optional<JudgedProgram>> Next = Programs.next();
  if (!Next || !*Next)
    return Next.takeError();
  const Ruling &R = (*Next)->Result;
  if (!isFailure(R.Result.verdict())) {
    Book.Counts.add(R);
    if (R.Result.verdict() != Verdict::Pass)
      Observer.notJudged((*Next)->Index, R.Result);
  } else if (llvm::Error Failure = admit(**Next)) {
    return Failure;
  }
  constexpr uint64_t ProgramsPerSteering = 100;
  if (Book.Counts.Programs % ProgramsPerSteering == 0)
    steer();
  return llvm::Error::success();
}

llvm::Error Campaign::showWhatWaits() {
  std::set<Verdict> Shown;
  for (auto Next = Queue.begin(); Next != Queue.end();) {
    const Suspicion &Case = Next->Case;
    if (!Next->Seen || !isFailure(Next->Seen->verdict()) || Shown.contains(Case.Failure.Kind)) {
      ++Next;
      continue;
    }
    if (hasMetAny(Book, lookalikes(Book.findings(), Case.Failure.Text, Case.ToHold))) {
      ++Next;
      continue;
    }
    Shown.insert(Case.Failure.Kind);
    Book.release(Case.Failure);
    llvm::Expected<int64_t> Filed = Filing.fileUnreduced(Case, *Next->Seen);
    if (!Filed)
      return Filed.takeError();
    announce(*Filed, describe(Case.Failure));
    Next = Queue.erase(Next);
  }
  return llvm::Error::success();
}

llvm::Error Campaign::copyIfDue() {
  constexpr double Interval = 60;
  if (!Options.CopyPath || SinceCopy.seconds() < Interval)
    return llvm::Error::success();
  SinceCopy = {};
  return Book.Db.copyTo(*Options.CopyPath);
}

llvm::Error Campaign::close() {
  if (Book.isBroken())
    return llvm::Error::success();
  if (llvm::Error Failure = llvm::joinErrors(Book.save(), Book.reload()))
    return Failure;
  return Options.CopyPath ? Book.Db.copyTo(*Options.CopyPath) : llvm::Error::success();
}

llvm::Error Campaign::run() {
  if (llvm::Error Failure = review())
    return Failure;
  steer();
  while (!(Programs.isDone() && Queue.empty()) && !Observer.shouldStop(Book.Counts, false)) {
    if (llvm::Error Failure = step())
      return Failure;
    if (llvm::Error Failure = Book.saveIfDue())
      return Failure;
    if (llvm::Error Failure = copyIfDue())
      return Failure;
  }
  return showWhatWaits();
}

} // namespace lanesmith
