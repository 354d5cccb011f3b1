#include "campaign/ProgramStream.h"

namespace lanesmith {

ProgramStream::ProgramStream(const StreamOptions &Options, const OracleOptions &Oracle)
    : Options(Options), Judges(
                            Options.Workers, Oracle,
                            [Options](mlir::MLIRContext &Context, uint64_t Index) {
                              return generate(Context, Options.Seed, Index, Options.Generator);
                            },
                            Options.PerProgram) {}

llvm::Error ProgramStream::collect() {
  auto Done = Judges.wait(JudgePool::Tick);
  if (Done && *Done)
    Early.insert(std::move(**Done));
  return Done.takeError();
}

llvm::Expected<std::optional<Ruling>> ProgramStream::next() {
  // One slow program holds back the rulings after it, and they take memory.
  constexpr uint64_t MostAhead = 4096;
  for (; Submitted < std::min(Options.Count, Taken + MostAhead) && Judges.hasIdle(); ++Submitted) {
    bool Assemble = Options.AssembleEvery && Submitted % Options.AssembleEvery == 0;
    if (llvm::Error Failure = Judges.submit(Submitted, {.Index = Submitted, .Extra = {Assemble}}))
      return Failure;
  }
  if (llvm::Error Failure = Early.contains(Taken) ? llvm::Error::success() : collect())
    return Failure;
  auto Ready = Early.extract(Taken);
  if (!Ready)
    return std::nullopt;
  if (Ready.mapped().BadProgram)
    return llvm::createStringError("cannot generate program " + llvm::Twine(Taken) + ": " +
                                   *Ready.mapped().BadProgram);
  ++Taken;
  return std::move(Ready.mapped());
}

llvm::Expected<std::string> ProgramStream::textOf(uint64_t Index) const {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  llvm::Expected<lane::OwnedProgram> Program =
      generate(*Context, Options.Seed, Index, Options.Generator);
  if (!Program)
    return Program.takeError();
  return lane::printCase(**Program);
}

llvm::Expected<JudgePool &> ProgramStream::idleWorkers(llvm::function_ref<bool()> ShouldStop) {
  while (Judges.hasBusy()) {
    if (ShouldStop()) {
      Judges.cancelAll();
      Early.clear();
      Submitted = Taken;
    } else if (llvm::Error Failure = collect()) {
      return Failure;
    }
  }
  return Judges;
}

} // namespace lanesmith
