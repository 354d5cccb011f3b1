#include "campaign/ProgramStream.h"

namespace lanesmith {

JudgePool::Source generatorOf(uint64_t Seed, const GeneratorOptions &Options) {
  return [Seed, Wanted = Options](mlir::MLIRContext &Context, const Job &Work) mutable {
    Wanted.Avoided = Work.Avoided;
    return generate(Context, Seed, *Work.Index, Wanted);
  };
}

ProgramStream::ProgramStream(const StreamOptions &Options, const OracleOptions &Oracle)
    : Options(Options), Judges(Options.Workers, Oracle,
                               generatorOf(Options.Seed, Options.Generator), Options.PerProgram),
      Submitted(Options.Done), Taken(Options.Done) {}

llvm::Error ProgramStream::collect() {
  auto Done = Judges.wait(JudgePool::Tick);
  if (Done && *Done)
    Early.insert(std::move(**Done));
  return Done.takeError();
}

void ProgramStream::rewind() {
  Judges.cancelAll();
  Early.clear();
  Submitted = Taken;
}

llvm::Expected<std::optional<JudgedProgram>> ProgramStream::next() {
  // One slow program holds back the results after it, and they take memory.
  constexpr uint64_t MostAhead = 4096;
  for (; Submitted < std::min(Options.size(), Taken + MostAhead) && Judges.hasIdle(); ++Submitted) {
    Job Work = Options.jobAt(Submitted);
    Work.Index = Options.indexAt(Submitted);
    Work.Avoided = Options.Generator.Avoided;
    if (llvm::Error Failure = Judges.submit(Submitted, Work))
      return Failure;
  }
  if (llvm::Error Failure = Early.contains(Taken) ? llvm::Error::success() : collect())
    return Failure;
  auto Ready = Early.extract(Taken);
  if (!Ready)
    return std::nullopt;
  uint64_t Index = Options.indexAt(Taken);
  if (Ready.mapped().BadProgram)
    return llvm::createStringError("cannot generate program " + llvm::Twine(Index) + ": " +
                                   *Ready.mapped().BadProgram);
  ++Taken;
  return JudgedProgram{Index, std::move(Ready.mapped())};
}

void ProgramStream::steer(const Steering &Chosen) {
  if (Chosen == Steering{Options.Generator.Avoided, Options.Detours})
    return;
  Options.Generator.Avoided = Chosen.Avoided;
  Options.Detours = Chosen.Detours;
  rewind();
}

llvm::Expected<JudgePool &> ProgramStream::idleWorkers(llvm::function_ref<bool()> ShouldStop) {
  while (Judges.hasBusy()) {
    if (ShouldStop())
      rewind();
    else if (llvm::Error Failure = collect())
      return Failure;
  }
  return Judges;
}

} // namespace lanesmith
