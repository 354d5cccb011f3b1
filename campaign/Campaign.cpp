#include "campaign/Campaign.h"

#include "campaign/ProgramStream.h"

#include <set>

namespace lanesmith {

static std::optional<JudgePool> poolFor(const std::optional<OracleOptions> &Oracle,
                                        unsigned Workers = 1,
                                        const JudgePool::Source &Programs = nullptr) {
  return Oracle ? std::optional<JudgePool>(std::in_place, Workers, *Oracle, Programs)
                : std::nullopt;
}

static std::string nameOf(const std::optional<OracleOptions> &Oracle) {
  return Oracle ? Oracle->Compiler.Name + " " + Oracle->Compiler.Version : "";
}

Campaign::Campaign(ProgramSource &Source, Ledger &Book, CampaignOptions Chosen,
                   CampaignObserver &Observer)
    : Book(Book), Options(std::move(Chosen)), Observer(Observer),
      Baseline(poolFor(Options.Baseline, Options.BaselineWorkers,
                       generatorOf(Book.Record.Seed, Options.Generator))),
      Reference(poolFor(Options.Reference)),
      Programs(Baseline ? Compared.emplace(Source, *Baseline) : Source),
      Filing(Book, nameOf(Options.Baseline), Reference ? &*Reference : nullptr,
             Options.SecondsForTimeout),
      Queue(Options.MostWaiting) {
  Book.ShouldStop = [&Observer, &Book] { return Observer.shouldStop(Book.Counts, false); };
}

llvm::Expected<TriageWorkers> Campaign::triageWorkers() {
  auto ShouldStop = [this] { return Observer.shouldStop(Book.Counts, true); };
  llvm::Expected<JudgePool &> Judges = Programs.idleWorkers(ShouldStop);
  if (!Judges)
    return Judges.takeError();
  return TriageWorkers{*Judges, ShouldStop, Baseline ? &*Baseline : nullptr};
}

void Campaign::announce(llvm::StringRef Key, llvm::StringRef Where) {
  if (const Finding &F = *Book.withKey(Key); Announced.insert(F.Id).second)
    Observer.met(F, Where);
}

void Campaign::noteTraits(llvm::StringRef Key, const Waiting &Hit) {
  // Steering gives up reach so that other bugs can show, which they do beside this one anyway.
  if (Hit.Case.ToHold.HidesNothing)
    return;
  // A program may have the traits of several variants.
  for (const Variant &V : Book.withKey(Key)->Variants)
    if (Hit.Features && Hit.Features->includes(traitsOf(V)))
      ++Book.Counts.HitsWithTraits[V.Key];
}

void Campaign::steer() {
  Book.Counts.Steered = Options.Steer ? chooseSteering(Book, Options.Passes) : Steering();
  Programs.steer(Book.Counts.Steered);
}

llvm::Expected<Campaign::Recheck> Campaign::judgeAgain(Waiting &Next) {
  FailingCase &Case = Next.Case;
  llvm::Expected<TriageWorkers> Workers = triageWorkers();
  auto Again = Workers ? Workers->judge(Workers->Judges, Case.Failure.Text, {.Assemble = true})
                       : Workers.takeError();
  if (!Again)
    return Again.takeError();
  if (!*Again)
    return Recheck::Stopped;
  const Verdict Kind = (*Again)->verdict();
  if (!isFailure(Kind)) {
    Next.Seen = std::move(*Again);
    return isClean(Kind) ? Recheck::Passes : Recheck::NotJudged;
  }
  if (Baseline) {
    if (llvm::Error Failure =
            Workers->onBaseline(Case.Failure.Text, Kind).moveInto(Case.OnBaseline))
      return Failure;
    if (!Case.OnBaseline)
      return Recheck::Stopped;
  }
  Next.Seen = std::move(*Again);
  Next.TriedAt.reset();
  Case.Skipped.clear();
  Case.Failure.Kind = Kind;
  const std::vector<Symptom> Shown = Symptom::allOf(*Next.Seen);
  auto Same = std::ranges::find(Shown, Case.Failure.Symptom, &Symptom::str);
  Case.ToHold = Same == Shown.end() ? Shown.front() : *Same;
  return Case.isBaselinesToo() ? Recheck::BaselinesToo : Recheck::Fails;
}

static std::string describe(const PendingFailure &Failure) {
  return "program " + std::to_string(Failure.Index);
}

llvm::Expected<bool> Campaign::tryToJoin(const TriageWorkers &Workers, Waiting &Next) {
  FailingCase &Case = Next.Case;
  const TriageWorkers Own{Workers.Judges, Workers.ShouldStop,
                          Case.isRegression() ? Workers.Baseline : nullptr, Case.Skipped};
  llvm::Expected<Match> Found =
      matchFailure(Own, Book.findings(), Case.Failure.Text, Symptom::allOf(*Next.Seen));
  if (!Found)
    return Found.takeError();
  Case.ToHold = Found->ToHold;
  Case.Failure.Symptom = Case.ToHold.str();
  Next.TriedAt = Reductions;
  // A finding that this campaign has not met has a case that no longer fails, and needs another.
  if (!Found->Member || !Book.hasMet(*Found->Member) ||
      (Case.Failure.Id && isSample(Book.hitsOf(*Found->Member) + 1) && mayReduce()))
    return false;
  Book.meet(Found->As->Key, Case.Failure.Id);
  noteTraits(Found->As->Key, Next);
  return true;
}

static bool isLikeAFinding(const Ledger &Book, const FailingCase &Case) {
  return llvm::any_of(lookalikes(Book.findings(), Case.Failure.Text, Case.ToHold),
                      [&](const Finding *F) { return Book.hasMet(*F); });
}

void Campaign::count(const JudgedProgram &Program) {
  Book.count(Program.Result, Program.Index, Options.Gpu);
  if (Program.OnBaseline)
    Book.Counts.compare(*Program.OnBaseline, Program.Result.Result, Program.Index);
}

llvm::Error Campaign::admit(const JudgedProgram &Program) {
  const Judgement &Seen = Program.Result.Result;
  const std::string &Text = Program.Result.Text;
  Waiting Next{{.Failure = {failureId(Book.Record.buildId(), Text, Seen.verdict()), Book.Record.Id,
                            Program.Index, "", Text, Seen.verdict()},
                .OnBaseline = Program.OnBaseline,
                .Skipped = Program.Result.Skipped},
               Seen,
               Program.Result.Features};
  if (Next.Case.isBaselinesToo()) {
    count(Program);
    ++Book.Counts.FailedOnBaseline;
    return llvm::Error::success();
  }
  if (Program.IsGenerated) {
    Next.Case.Failure.Origin = Options.GenCommand + " --index " + std::to_string(Program.Index);
    for (const FeatureSet &Traits : Book.Counts.Steered.Avoided)
      Next.Case.Failure.Origin += " --avoid " + Traits.str();
  }
  llvm::Expected<TriageWorkers> Workers = triageWorkers();
  llvm::Expected<bool> Joined = Workers ? tryToJoin(*Workers, Next) : Workers.takeError();
  if (!Joined)
    return Joined.takeError();
  // Only now: after an error above, the program is as if it had not run.
  count(Program);
  if (*Joined)
    return llvm::Error::success();
  Next.IsLikeAFinding = isLikeAFinding(Book, Next.Case);
  if (!Queue.hasRoomFor(Next)) {
    ++Book.Counts.Unkept;
    return llvm::Error::success();
  }
  Book.keep(Next.Case.Failure);
  Queue.add(std::move(Next));
  return llvm::Error::success();
}

bool Campaign::mayReduce() const {
  return Options.ReduceShare > 0 &&
         (Programs.isDone() || ReducingSeconds < Options.ReduceShare * ThisRun.seconds());
}

llvm::Error Campaign::reduceNext() {
  Waiting &Next = Queue.Failures.front();
  FailingCase &Case = Next.Case;
  auto Leave = [&] {
    Queue.Failures.pop_front();
    return llvm::Error::success();
  };
  // A tool that is killed once looks like a rejection.
  if (!Next.Seen || (Case.Failure.Kind == Verdict::CompileError && Case.Skipped.empty())) {
    llvm::Expected<Recheck> Again = judgeAgain(Next);
    if (!Again || *Again == Recheck::Stopped)
      return Again.takeError();
    if (*Again == Recheck::BaselinesToo)
      Book.settle(Case.Failure, Fate::FailsOnBaseline);
    if (*Again == Recheck::Passes && !Next.FailedElsewhere)
      Book.settle(Case.Failure, Fate::NotReproduced);
    // Unless it is settled, it goes on waiting in the database.
    if (*Again != Recheck::Fails)
      return Leave();
  }
  llvm::Expected<TriageWorkers> Workers = triageWorkers();
  if (!Workers)
    return Workers.takeError();
  // A finding may have been made while it waited.
  if (Next.TriedAt != Reductions)
    if (llvm::Expected<bool> Joined = tryToJoin(*Workers, Next); !Joined || *Joined)
      return Joined ? Leave() : Joined.takeError();

  if (llvm::Error Failure = Book.save())
    return Failure;
  llvm::Expected<std::optional<std::string>> Key = Filing.reduceAndFile(*Workers, Case);
  if (!Key)
    return Key.takeError();
  if (!*Key)
    return Workers->ShouldStop() ? llvm::Error::success() : Leave();
  announce(**Key, describe(Case.Failure));
  noteTraits(**Key, Next);
  ++Reductions;
  steer();
  return Leave();
}

llvm::Error Campaign::step() {
  if (!Queue.Failures.empty() && mayReduce()) {
    Stopwatch Watch;
    llvm::Error Failure = reduceNext();
    ReducingSeconds += Watch.seconds();
    return Failure;
  }
  llvm::Expected<std::optional<JudgedProgram>> Next = Programs.next();
  if (!Next || !*Next)
    return Next.takeError();
  const Judgement &Seen = (*Next)->Result.Result;
  if (!isFailure(Seen.verdict())) {
    count(**Next);
    if (!isClean(Seen.verdict()))
      Observer.notJudged((*Next)->Index, Seen);
  } else if (llvm::Error Failure = admit(**Next)) {
    return Failure;
  }
  constexpr uint64_t ProgramsPerSteering = 100;
  if (Book.Counts.Programs % ProgramsPerSteering == 0)
    steer();
  return llvm::Error::success();
}

bool Campaign::hasMetSymptom(llvm::StringRef Shown) const {
  return llvm::any_of(Book.findings(), [&](const Finding &F) {
    return Book.hasMet(F) && llvm::is_contained(F.Symptoms, Shown);
  });
}

size_t Campaign::unexplained() const {
  return llvm::count_if(Queue.Failures, [&](const Waiting &Next) {
    return !hasMetSymptom(Next.Case.Failure.Symptom);
  });
}

llvm::Error Campaign::showWhatWaits() {
  std::set<std::string> Shown;
  // From the back, where the first of each symptom is, with its whole judgement.
  for (size_t I = Queue.Failures.size(); I--;) {
    const FailingCase &Case = Queue.Failures[I].Case;
    const std::optional<Judgement> &Seen = Queue.Failures[I].Seen;
    if (!Seen || Shown.contains(Case.Failure.Symptom) || isLikeAFinding(Book, Case))
      continue;
    Shown.insert(Case.Failure.Symptom);
    llvm::Expected<std::string> Key = Filing.fileUnreduced(Case, *Seen);
    if (!Key)
      return Key.takeError();
    announce(*Key, describe(Case.Failure));
    Queue.Failures.erase(Queue.Failures.begin() + static_cast<ptrdiff_t>(I));
  }
  return llvm::Error::success();
}

llvm::Error Campaign::close() {
  if (Book.isBroken())
    return llvm::Error::success();
  if (llvm::Error Failure = Book.save())
    return Failure;
  return llvm::joinErrors(Book.reload(),
                          Options.Saved ? Options.Saved->update(Book.Db) : llvm::Error::success());
}

llvm::Error Campaign::run() {
  auto CheckpointIfDue = [&] {
    return Options.Saved ? Options.Saved->updateIfDue(Book.Db, Book.findings().size())
                         : llvm::Error::success();
  };
  if (llvm::Error Failure = CheckpointIfDue())
    return Failure;
  if (llvm::Error Failure = review())
    return Failure;
  steer();
  while (!isDone() && !Observer.shouldStop(Book.Counts, false)) {
    if (llvm::Error Failure = step())
      return Failure;
    if (llvm::Error Failure = Book.saveIfDue())
      return Failure;
    if (llvm::Error Failure = CheckpointIfDue())
      return Failure;
  }
  return showWhatWaits();
}

} // namespace lanesmith
