#include "corpus/Shrink.h"

namespace lanesmith {

llvm::Expected<Shrunk> shrinkFailure(JudgePool &Judges, llvm::StringRef Text, const Ruling &Failure,
                                     std::function<bool()> ShouldStop) {
  Verdict Kind = Failure.Result.verdict();
  Shrunk Result{.Last = Failure};
  auto FirstInteresting =
      [&](llvm::ArrayRef<std::string> Cases) -> llvm::Expected<std::optional<size_t>> {
    std::vector<Job> Jobs;
    for (const std::string &Case : Cases)
      Jobs.push_back(
          {Case, "case.mlir", std::nullopt, {.Assemble = Kind == Verdict::CompileError}});
    std::optional<size_t> First;
    if (llvm::Error Broken = Judges.judgeAll(Jobs, [&](size_t I, Ruling R) {
          if (!First && R.Result.verdict() == Kind) {
            First = I;
            Result.Last = std::move(R);
          }
        }))
      return Broken;
    return First;
  };
  if (llvm::Error Broken =
          reduceCase(Text, {FirstInteresting, Judges.size(), std::move(ShouldStop)})
              .moveInto(Result.Smallest))
    return Broken;
  // If nothing was kept, the evidence must still point into the text that is handed over.
  if (llvm::Error Broken = FirstInteresting(Result.Smallest.Text).takeError())
    return Broken;
  return Result;
}

} // namespace lanesmith
