#include "campaign/guided/CorpusStream.h"

namespace lanesmith::guided {

using namespace std::chrono_literals;

CorpusStream::CorpusStream(const StreamOptions &Options, const OracleOptions &Oracle,
                           SeedPrograms Seeds, std::optional<GuideOptions> Chosen)
    : Options(Options), Oracle(Oracle), Seeds(std::move(Seeds)),
      Judges(std::in_place, Options.Workers, Oracle, nullptr, Options.PerProgram),
      Submitted(Options.Done), Taken(Options.Done) {
  this->Options.TracesAll = Chosen && Chosen->FollowsTarget;
  if (Chosen)
    Guidance.emplace(std::move(*Chosen), Options);
}

uint64_t CorpusStream::room() const {
  // One slow program holds back the results after it, and they take memory.
  constexpr uint64_t MostAhead = 4096;
  return std::min<uint64_t>(std::min(Options.size(), Taken + MostAhead) - Submitted,
                            Options.Workers - InFlight.size());
}

llvm::Error CorpusStream::submit(std::string Text) {
  const uint64_t Position = Submitted++;
  Job Work = Options.jobAt(Position);
  Work.Name = "program " + std::to_string(Options.indexAt(Position));
  Work.Text = InFlight[Position] = std::move(Text);
  return Judges->submit(Position, Work);
}

llvm::Error CorpusStream::submitSeeds() {
  // Passing over those of other shards and of an earlier run must not hold up a Ctrl-C.
  for (Deadline Pause = deadlineAfter(JudgePool::Tick);
       !Seeds.isDone() && room() && !hasPassed(Pause);)
    if (std::optional<std::string> Text = Seeds.read();
        Text && Seeds.given() > Options.indexAt(Submitted))
      if (llvm::Error Failure = submit(std::move(*Text)))
        return Failure;
  return llvm::Error::success();
}

llvm::Error CorpusStream::submitGuided() {
  while (Guidance->owed() < room())
    if (llvm::Error Failure = Guidance->ask(Options.Generator.Avoided))
      return Failure;
  for (auto AtMost = InFlight.empty() ? JudgePool::Tick : 0ms; room(); AtMost = 0ms) {
    llvm::Expected<std::optional<std::string>> Text = Guidance->take(AtMost);
    if (!Text || !*Text)
      return Text.takeError();
    if (llvm::Error Failure = submit(std::move(**Text)))
      return Failure;
  }
  return llvm::Error::success();
}

llvm::Error CorpusStream::collect(std::chrono::milliseconds AtMost) {
  auto Done = Judges->wait(AtMost);
  if (!Done || !*Done)
    return Done.takeError();
  auto &[Position, Given] = **Done;
  Given.Text = std::move(InFlight.extract(Position).mapped());
  if (Given.BadProgram)
    Given.Result.Problems = {{Verdict::Unsupported, "it is no valid case: " + *Given.BadProgram}};
  else if (Guidance)
    Guidance->report(Given);
  Early.emplace(Position, std::move(Given));
  return llvm::Error::success();
}

llvm::Expected<std::optional<JudgedProgram>> CorpusStream::next() {
  if (!Rest && !Guidance && Seeds.isDone() && Taken == Submitted) {
    Judges.reset();
    Options.Done = Taken;
    Rest.emplace(Options, Oracle);
  }
  if (Rest)
    return Rest->next();

  if (llvm::Error Failure = Guidance && Seeds.isDone() ? submitGuided() : submitSeeds())
    return Failure;
  // There is no waiting for workers and guides at once, so look at each in turn.
  if (!Early.contains(Taken))
    if (llvm::Error Failure = collect(Guidance && Guidance->owed() ? 2ms : JudgePool::Tick))
      return Failure;
  auto Ready = Early.extract(Taken);
  if (!Ready)
    return std::nullopt;
  return JudgedProgram{Options.indexAt(Taken++), std::move(Ready.mapped()), /*IsGenerated=*/false};
}

void CorpusStream::steer(const Steering &Chosen) {
  if (Rest)
    return Rest->steer(Chosen);
  Options.Generator.Avoided = Chosen.Avoided;
  Options.Detours = Chosen.Detours;
}

llvm::Expected<JudgePool &> CorpusStream::idleWorkers(llvm::function_ref<bool()> ShouldStop) {
  if (Rest)
    return Rest->idleWorkers(ShouldStop);
  while (!InFlight.empty()) {
    if (ShouldStop()) {
      Judges->cancelAll();
      InFlight.clear();
      Early.clear();
      Submitted = Taken;
    } else if (llvm::Error Failure = collect(JudgePool::Tick)) {
      return Failure;
    }
  }
  return *Judges;
}

} // namespace lanesmith::guided
