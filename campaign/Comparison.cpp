#include "campaign/Comparison.h"

namespace lanesmith {

llvm::Error Comparison::submitNext() {
  llvm::Expected<std::optional<JudgedProgram>> Next = Programs.next();
  if (!Next || !*Next)
    return Next.takeError();
  const JudgedProgram &Program = Held.emplace_back(std::move(**Next));
  const Judgement &Seen = Program.Result.Result;
  Job Work{.Extra = {.Assemble = Seen.Assembled || Seen.verdict() == Verdict::CompileError}};
  if (Program.IsGenerated)
    Work.Index = Program.Index;
  else
    std::tie(Work.Text, Work.Name) = std::pair(Program.Result.Text, "case.mlir");
  return Baseline.submit(Given + Held.size() - 1, Work);
}

llvm::Error Comparison::collect(std::chrono::milliseconds AtMost) {
  auto Done = Baseline.wait(AtMost);
  if (!Done || !*Done)
    return Done.takeError();
  const auto &[Ticket, R] = **Done;
  Held[Ticket - Given].OnBaseline = R.BadProgram ? Verdict::Unsupported : R.Result.verdict();
  return llvm::Error::success();
}

llvm::Expected<std::optional<JudgedProgram>> Comparison::next() {
  // One slow program holds back the results after it, and they take memory.
  constexpr size_t MostHeld = 1024;
  auto IsReady = [&] { return !Held.empty() && Held.front().OnBaseline; };
  if (!IsReady()) {
    const bool WantsMore = !Programs.isDone() && Baseline.hasIdle() && Held.size() < MostHeld;
    if (llvm::Error Failure = WantsMore ? submitNext() : llvm::Error::success())
      return Failure;
    if (Baseline.hasBusy())
      if (llvm::Error Failure = collect(WantsMore ? std::chrono::milliseconds() : JudgePool::Tick))
        return Failure;
  }
  if (!IsReady())
    return std::nullopt;
  JudgedProgram First = std::move(Held.front());
  Held.pop_front();
  ++Given;
  return First;
}

llvm::Expected<JudgePool &> Comparison::idleWorkers(llvm::function_ref<bool()> ShouldStop) {
  while (Baseline.hasBusy()) {
    if (ShouldStop())
      Baseline.cancelAll();
    else if (llvm::Error Failure = collect(JudgePool::Tick))
      return Failure;
  }
  return Programs.idleWorkers(ShouldStop);
}

} // namespace lanesmith
