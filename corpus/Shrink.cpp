#include "corpus/Shrink.h"

namespace lanesmith {

llvm::Expected<Shrunk> shrinkFailure(JudgePool &Judges, llvm::StringRef Text, const Ruling &Failure,
                                     llvm::function_ref<bool()> ShouldStop) {
  Verdict Kind = Failure.Result.verdict();
  Shrunk Result{.Last = Failure};
  auto Stop = [&] { return Result.CutShort = Result.CutShort || ShouldStop(); };
  auto FirstInteresting =
      [&](llvm::ArrayRef<std::string> Cases) -> llvm::Expected<std::optional<size_t>> {
    std::vector<Job> Jobs;
    for (const std::string &Case : Cases)
      Jobs.push_back({.Text = Case,
                      .Name = "case.mlir",
                      .Extra = {.Assemble = Kind == Verdict::CompileError}});
    std::optional<size_t> First;
    auto Take = [&](size_t I, Ruling R) {
      if (!First && R.Result.verdict() == Kind) {
        First = I;
        Result.Last = std::move(R);
      }
    };
    if (llvm::Error Broken = Judges.judgeAll(Jobs, Take, Stop))
      return Broken;
    return First;
  };
  if (llvm::Error Broken =
          reduceCase(Text, {FirstInteresting, Judges.size(), Stop}).moveInto(Result.Smallest))
    return Broken;
  // If nothing was kept, the evidence must still point into the text that is handed over.
  if (Result.Smallest.Text == Text)
    if (llvm::Error Broken = FirstInteresting(Result.Smallest.Text).takeError())
      return Broken;
  return Result;
}

} // namespace lanesmith
